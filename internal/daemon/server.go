package daemon

import (
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"goshawk/internal/index"
	"goshawk/internal/project"
	"goshawk/internal/settings"
	"goshawk/internal/tools"
)

const (
	// maxSocketPath is the shortest limit among the systems.
	maxSocketPath = 103
	// checkInterval is how often a daemon makes sure that it can still be of use.
	checkInterval = 10 * time.Second
)

type server struct {
	pool   *project.Pool
	status Status
	calls  atomic.Int64
}

func makeFolder(config settings.Settings) error {
	if err := os.MkdirAll(folder(config), 0o700); err != nil {
		return err
	}
	return os.Chmod(folder(config), 0o700) // the folder is what keeps others from the socket
}

// Serve is the daemon. It returns at once if there is one already, and else when
// it is stopped, its socket is removed or the program is replaced.
func Serve(ctx context.Context, config settings.Settings, version string) error {
	socket := socketPath(config)
	if len(socket) > maxSocketPath {
		return fmt.Errorf("the socket's path %s is over %d bytes; set a shorter data_dir", socket, maxSocketPath)
	}
	if err := makeFolder(config); err != nil {
		return err
	}
	lock := flock.New(strings.TrimSuffix(socket, socketSuffix) + ".lock")
	if alone, err := lock.TryLock(); !alone {
		return err
	}
	defer lock.Close()
	_ = os.Remove(socket) // that of a killed daemon
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	s := &server{pool: project.NewPool(project.Options{Watch: true, Neighbours: true}),
		status: Status{PID: os.Getpid(), Version: version, Started: time.Now(), KeyPolicy: keyPolicy}}
	defer s.pool.Close()

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	routes := http.NewServeMux()
	routes.HandleFunc("GET /status", s.describe)
	routes.HandleFunc("POST /call", s.call)
	routes.HandleFunc("POST /stop", func(http.ResponseWriter, *http.Request) { stop() })
	httpServer := &http.Server{Handler: routes, ReadHeaderTimeout: startPatience}
	self, _ := os.Executable()
	go func() {
		awaitChange(ctx, socket, self)
		_ = lock.Close()       // first, so that a new daemon can start as soon as the socket has gone
		_ = httpServer.Close() // callers that are cut off do the work themselves
	}()
	if err := httpServer.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// awaitChange returns when one of some files is removed or replaced.
func awaitChange(ctx context.Context, files ...string) {
	first := map[string]os.FileInfo{}
	changed := func(file string) bool {
		now, err := os.Stat(file)
		if first[file] == nil {
			first[file] = now
		}
		return err != nil || !os.SameFile(now, first[file])
	}
	for !slices.ContainsFunc(files, changed) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(checkInterval):
		}
	}
}

func (s *server) describe(w http.ResponseWriter, _ *http.Request) {
	status := s.status
	status.Calls, status.Projects = s.calls.Load(), s.pool.Roots()
	_ = json.NewEncoder(w).Encode(status)
}

func (s *server) call(w http.ResponseWriter, r *http.Request) {
	var call Call
	if err := gob.NewDecoder(r.Body).Decode(&call); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.calls.Add(1)
	var mu sync.Mutex
	events, reply := gob.NewEncoder(w), http.NewResponseController(w)
	emit := func(e event) {
		mu.Lock()
		defer mu.Unlock()
		_, _ = events.Encode(e), reply.Flush() // a caller that has gone cancels the context
	}
	_ = reply.Flush()
	answer, err := s.run(r.Context(), call, func(p index.Progress) { emit(event{Progress: &p}) })
	if err != nil {
		_, badUsage := errors.AsType[tools.UsageError](err)
		emit(event{Failure: err.Error(), BadUsage: badUsage})
		return
	}
	emit(event{Answer: answer})
}

func (s *server) run(ctx context.Context, call Call, progress func(index.Progress)) (*tools.Rendered, error) {
	tool, err := tools.Find(call.Tool)
	if err != nil {
		return nil, err
	}
	host, err := tools.NewGuest(s.pool, call.WorkDir, call.Repo)
	if err != nil {
		return nil, err
	}
	defer host.Close()
	answer, err := host.Run(ctx, tools.Request{ID: call.ID, Tool: tool, Arguments: call.Arguments, Progress: progress, Form: call.Form})
	if err != nil {
		return nil, err
	}
	return answer.Render(call.Form)
}
