//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
)

// exchange is a request to the model server, its reply, and the seconds that it took.
type exchange struct {
	Request, Reply string
	Status         int
	Wall, CPU      float64
}

// replay stands between Goshawk and the model server. It keeps each exchange in a file and
// never repeats one, so a run can be resumed, and modes share the requests that they have in common.
type replay struct {
	server, file string
	pid          int

	mu    sync.Mutex
	known map[string]exchange
	// skipped is the wall time of the exchanges that were replayed, and cpu the server's time for all.
	skipped, cpu float64
}

func newReplay(server, file string, pid int) (*replay, error) {
	r := &replay{server: server, file: file, pid: pid, known: map[string]exchange{}}
	exchanges, err := readLines[exchange](file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, e := range exchanges {
		r.known[e.Request] = e
	}
	return r, nil
}

func (r *replay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	body, err := io.ReadAll(request.Body)
	e, known := r.known[string(body)]
	if known {
		r.skipped += e.Wall
	} else if err == nil {
		e, err = r.record(body)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	r.cpu += e.CPU
	w.WriteHeader(e.Status)
	fmt.Fprint(w, e.Reply)
}

func (r *replay) record(body []byte) (exchange, error) {
	start, cpu := time.Now(), processSeconds(strconv.Itoa(r.pid))
	response, err := http.Post(r.server+"/chat/completions", "application/json", bytes.NewReader(body))
	if err != nil {
		return exchange{}, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err != nil {
		return exchange{}, err
	}
	e := exchange{string(body), string(reply), response.StatusCode, time.Since(start).Seconds(), processSeconds(strconv.Itoa(r.pid)) - cpu}
	r.known[e.Request] = e
	file, err := os.OpenFile(r.file, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return e, err
	}
	return e, errors.Join(json.NewEncoder(file).Encode(e), file.Close())
}

// take returns the sums since it was last called.
func (r *replay) take() (skipped, cpu float64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	skipped, cpu, r.skipped, r.cpu = r.skipped, r.cpu, 0, 0
	return skipped, cpu
}

// processSeconds returns the CPU time of a process and its children, or zero if there is none such.
func processSeconds(pid string) (seconds float64) {
	const ticks = 100
	stats, _ := filepath.Glob("/proc/[0-9]*/stat") // the pattern is valid
	for _, name := range stats {
		stat, _ := os.ReadFile(name) // a process may have ended
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) > 12 && pid != "0" && (fields[1] == pid || name == "/proc/"+pid+"/stat") {
			user, _ := strconv.ParseFloat(fields[11], 64)
			system, _ := strconv.ParseFloat(fields[12], 64)
			seconds += (user + system) / ticks
		}
	}
	return seconds
}
