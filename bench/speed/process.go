//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// program is Goshawk or a peer, cut off from the user's environment.
type program struct {
	path, home string
	env        []string
	// launcher, if set, is a command that runs it under some limit.
	launcher []string
}

func (p program) command(dir string, args ...string) *exec.Cmd {
	words := slices.Concat(p.launcher, []string{p.path}, args)
	command := exec.Command(words[0], words[1:]...)
	command.Dir = dir
	command.Env = append([]string{"HOME=" + p.home, "PATH=" + os.Getenv("PATH")}, p.env...)
	return command
}

func (p program) output(dir string, args ...string) ([]byte, error) {
	out, err := p.command(dir, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s %s: %w: %s", filepath.Base(p.path), strings.Join(args, " "), err, exit.Stderr)
	}
	return out, err
}

// caller runs tools through Goshawk's command line.
func (p program) caller(dir string) caller {
	return func(tool string, arguments object) (string, error) {
		encoded, err := json.Marshal(arguments)
		if err != nil {
			return "", err
		}
		out, err := p.output(dir, "call", "--repo", dir, tool, string(encoded))
		return string(out), err
	}
}

// cost is what a whole tree of processes used, in seconds and bytes.
type cost struct {
	cpu, wall float64
	// peak sums resident sizes; peakShared counts a page that several processes map once.
	peak, peakShared float64
}

// costs are those of several runs.
type costs []cost

func (runs *costs) add(run cost, err error) error {
	*runs = append(*runs, run)
	return err
}

// median takes the middle of each measure by itself.
func (runs costs) median() cost {
	var cpu, wall, peak, peakShared []float64
	for _, run := range runs {
		cpu, wall = append(cpu, run.cpu), append(wall, run.wall)
		peak, peakShared = append(peak, run.peak), append(peakShared, run.peakShared)
	}
	return cost{middle(cpu), middle(wall), middle(peak), middle(peakShared)}
}

const sampleInterval = 20 * time.Millisecond

// measure runs a program while the harness has no other child.
func (p program) measure(dir string, args ...string) (cost, error) {
	before, err := childrenCPU()
	if err != nil {
		return cost{}, err
	}
	var c cost
	command, start := p.command(dir, args...), time.Now()
	var complaints bytes.Buffer
	command.Stderr = &complaints
	ended := make(chan error)
	go func() { ended <- command.Run() }()
	for running := true; running; {
		select {
		case err = <-ended:
			running = false
		case <-time.After(sampleInterval):
			resident, shared := descendantMemory()
			c.peak, c.peakShared = max(c.peak, resident), max(c.peakShared, shared)
		}
	}
	c.wall = time.Since(start).Seconds()
	if err = errors.Join(err, reapOrphans()); err != nil {
		return cost{}, fmt.Errorf("%s: %w: %s", command, err, &complaints)
	}
	// The kernel's own figure covers a peak that falls between samples.
	c.peak = max(c.peak, float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)*1024)
	after, err := childrenCPU()
	c.cpu = after - before
	return c, err
}

func childrenCPU() (float64, error) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds(), err
}

// reapOrphans waits for the processes that a program left behind, which adds their time to ours.
func reapOrphans() error {
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(sampleInterval) {
		if _, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil); errors.Is(err, syscall.ECHILD) {
			return nil
		}
	}
	return errors.New("a process was left running, so its time cannot be counted")
}

// descendantMemory sums the resident and the proportional sizes of every process below this one.
func descendantMemory() (resident, proportional float64) {
	const parentField, pagesField = 1, 21 // of /proc/PID/stat, after the command's name
	children, pages := map[string][]string{}, map[string]float64{}
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		stat, _ := os.ReadFile(file) // a process may end at any moment
		if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > pagesField {
			pid := filepath.Base(filepath.Dir(file))
			children[fields[parentField]] = append(children[fields[parentField]], pid)
			pages[pid], _ = strconv.ParseFloat(fields[pagesField], 64)
		}
	}
	for queue := children[strconv.Itoa(os.Getpid())]; len(queue) > 0; queue = append(queue[1:], children[queue[0]]...) {
		resident += pages[queue[0]] * float64(os.Getpagesize())
		proportional += procBytes("/proc/"+queue[0]+"/smaps_rollup", "Pss:")
	}
	return resident, proportional
}

// procBytes reads a size from one of the kernel's tables, or gives zero if its process has ended.
func procBytes(file, label string) (size float64) {
	table, _ := os.ReadFile(file)
	_, rest, _ := strings.Cut(string(table), label)
	_, _ = fmt.Sscan(rest, &size)
	return size * 1024
}
