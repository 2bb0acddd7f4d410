//go:build linux

package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// server is the process that is measured.
type server struct {
	binary, dir, url string
	command          *exec.Cmd
}

func (s *server) database() string {
	return cmp.Or(os.Getenv("GOSHAWK_TEAM_DATABASE"), filepath.Join(s.dir, "data", "team", "team.db"))
}

func (s *server) start() error {
	s.command = exec.Command(s.binary, "serve", "--http", "--team", "--port", "0")
	s.command.Env = []string{"HOME=" + s.dir, "GOSHAWK_CACHE_DIR=" + filepath.Join(s.dir, "cache"),
		"GOSHAWK_DATA_DIR=" + filepath.Join(s.dir, "data"), "GOSHAWK_TEAM_RATE=100000"}
	for _, variable := range os.Environ() {
		if strings.HasPrefix(variable, "GOSHAWK_TEAM_") {
			s.command.Env = append(s.command.Env, variable)
		}
	}
	log, err := os.Create(filepath.Join(s.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	s.command.Stderr = log
	out, err := s.command.StdoutPipe()
	if err == nil {
		err = s.command.Start()
	}
	if err != nil {
		return err
	}
	line, err := bufio.NewReader(out).ReadString('\n')
	if s.url = strings.TrimSuffix(line, "/mcp\n"); err != nil {
		return fmt.Errorf("the server did not start: %s", s.lastWords())
	}
	return nil
}

func (s *server) stop() {
	_ = s.command.Process.Signal(syscall.SIGTERM)
	_ = s.command.Wait()
}

func (s *server) restartEmpty() error {
	s.stop()
	if err := os.RemoveAll(filepath.Join(s.dir, "cache")); err != nil {
		return err
	}
	return s.start()
}

func (s *server) lastWords() string {
	log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
	return string(log[max(0, len(log)-1000):])
}

func (s *server) proc(name string) string {
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", s.command.Process.Pid, name))
	return string(content)
}

// cpu returns the seconds that the server and its finished children have used.
func (s *server) cpu() (seconds float64) {
	const firstTime, times, ticksPerSecond = 11, 4, 100
	_, rest, _ := strings.Cut(s.proc("stat"), ") ")
	for _, field := range strings.Fields(rest)[firstTime:][:times] {
		ticks, _ := strconv.ParseFloat(field, 64)
		seconds += ticks / ticksPerSecond
	}
	return seconds
}

// memory returns a line of the process's status, in MB.
func (s *server) memory(name string) float64 {
	_, rest, _ := strings.Cut(s.proc("status"), name+":")
	kilobytes, _ := strconv.Atoi(strings.Fields(rest)[0])
	return megabytes(kilobytes << 10)
}

func (s *server) size(path string) (bytes int64) {
	_ = filepath.Walk(filepath.Join(s.dir, path), func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			bytes += info.Size()
		}
		return nil
	})
	return bytes
}
