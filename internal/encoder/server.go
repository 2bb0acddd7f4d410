package encoder

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"goshawk/internal/model"
)

// Launch says how to start a llama-server.
type Launch struct {
	// Program is a path, or a name to find on PATH.
	Program string
	Weights string
	// Threads is left to the server if it is zero.
	Threads int
	// Timeout bounds the start, and each request.
	Timeout time.Duration
}

// contextTokens holds a passage of usual code. Attention's memory grows with its square.
const contextTokens = "2048"

// server is a llama-server under a keeper.
type server struct {
	client *model.Client
	// alias is a name that no other server offers.
	alias   string
	timeout time.Duration
	ready   atomic.Bool
	// leash is the keeper's input. Closing it ends both.
	leash io.Closer
	ended chan struct{}
	// log may be read once ended is closed.
	log tail
}

// Find returns the program's path, or says how to get it.
func (l Launch) Find() (string, error) {
	path, err := exec.LookPath(l.Program)
	if err != nil {
		return "", fmt.Errorf("%s was not found; install llama.cpp, or set llama_server to its path", l.Program)
	}
	return path, nil
}

func start(launch Launch) (*server, error) {
	program, err := launch.Find()
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	s, key := &server{alias: rand.Text(), timeout: launch.Timeout, ended: make(chan struct{})}, rand.Text()
	if s.client, err = model.New(model.Options{BaseURL: "http://127.0.0.1:" + port, Key: key, Timeout: launch.Timeout}); err != nil {
		return nil, err
	}
	keeper := exec.Command(self, program, "--model", launch.Weights, "--embeddings", "--alias", s.alias,
		"--host", "127.0.0.1", "--port", port, "--no-webui", "--n-gpu-layers", "999", "--parallel", "1", "--cache-ram", "0",
		"--ctx-size", contextTokens, "--batch-size", contextTokens, "--ubatch-size", contextTokens)
	if launch.Threads > 0 {
		keeper.Args = append(keeper.Args, "--threads", strconv.Itoa(launch.Threads))
	}
	// The user's own options for llama.cpp are meant for another server.
	keeper.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "LLAMA_") })
	keeper.Env = append(keeper.Env, keeperVariable+"=1", "LLAMA_API_KEY="+key)
	keeper.Stderr, keeper.WaitDelay = &s.log, time.Second
	if s.leash, err = keeper.StdinPipe(); err != nil {
		return nil, err
	}
	if err := keeper.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = keeper.Wait() // its log says more than its status
		close(s.ended)
	}()
	return s, nil
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}

// await returns once the port is answered by this server, and not by one that took it first.
func (s *server) await(ctx context.Context) error {
	late := time.After(s.timeout)
	for !s.ready.Load() {
		if offered, _ := s.client.Models(ctx); slices.Contains(offered, s.alias) {
			s.ready.Store(true)
			break
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-late:
			return fmt.Errorf("llama-server did not start in %v", s.timeout)
		case <-s.ended:
			return fmt.Errorf("llama-server ended (%s); it must be recent enough to load ModernBERT", s.log.lastLines())
		case <-time.After(20 * time.Millisecond):
		}
	}
	return nil
}

func (s *server) hasEnded() bool {
	select {
	case <-s.ended:
		return true
	default:
		return false
	}
}

func (s *server) stop() {
	s.client.Close()
	_ = s.leash.Close() // it is closed already if the keeper has ended
	<-s.ended
}

// tail keeps the end of what is written to it.
type tail struct{ text []byte }

func (t *tail) Write(data []byte) (int, error) {
	const kept = 1024
	t.text = append(t.text, data...)
	t.text = t.text[max(0, len(t.text)-kept):]
	return len(data), nil
}

func (t *tail) lastLines() string {
	lines := strings.Split(strings.TrimSpace(string(t.text)), "\n")
	return strings.Join(strings.Fields(strings.Join(lines[max(0, len(lines)-5):], "; ")), " ")
}
