package daemon

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"goshawk/internal/index"
	"goshawk/internal/settings"
	"goshawk/internal/tools"
)

// ErrAbsent means that no daemon answered, so the caller is to do the work.
var ErrAbsent = errors.New("no daemon is running")

const (
	// A daemon that has not begun its reply by now is taken to be stuck.
	replyPatience = time.Second
	// startPatience is also how long a daemon has to stop.
	startPatience = 10 * time.Second
	pollInterval  = 5 * time.Millisecond
)

func send(ctx context.Context, socket, method, path string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://daemon"+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	transport := http.Transport{
		DisableKeepAlives: true, ResponseHeaderTimeout: replyPatience,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", socket)
		},
	}
	return transport.RoundTrip(request)
}

// Serves reports whether a daemon may run a tool for the caller. It runs only those that a server could
// offer: the other verbs use the caller's files and standard input.
func Serves(config settings.Settings, tool *tools.Tool) bool {
	if !slices.Contains(tools.All(), tool) || tool.UsesModels && config.NamesKey() {
		return false
	}
	_, err := os.Stat(folder(config))
	return err == nil
}

// Ask has the daemon run a call.
func Ask(ctx context.Context, config settings.Settings, call Call, progress func(index.Progress)) (*tools.Rendered, error) {
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(call); err != nil {
		return nil, err
	}
	response, err := send(ctx, socketPath(config), http.MethodPost, "/call", body.Bytes())
	if err != nil {
		return nil, ErrAbsent
	}
	defer response.Body.Close()
	for events := gob.NewDecoder(response.Body); ; {
		var e event
		switch err := events.Decode(&e); {
		case err != nil:
			return nil, ErrAbsent
		case e.BadUsage:
			return nil, tools.Usagef("%s", e.Failure)
		case e.Failure != "":
			return nil, errors.New(e.Failure)
		case e.Answer != nil:
			return e.Answer, nil
		case e.Progress != nil && progress != nil:
			progress(*e.Progress)
		}
	}
}

func statusAt(ctx context.Context, socket string) (status Status, err error) {
	response, err := send(ctx, socket, http.MethodGet, "/status", nil)
	if err != nil {
		return status, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&status)
	return status, err
}

// Running describes the user's daemons, those of other versions too.
func Running(ctx context.Context, config settings.Settings) []Status {
	running, own := []Status{}, socketPath(config)
	entries, _ := os.ReadDir(folder(config))
	for _, entry := range entries {
		socket := filepath.Join(folder(config), entry.Name())
		if filepath.Ext(socket) != socketSuffix {
			continue
		}
		status, err := statusAt(ctx, socket)
		if status.Stuck = os.IsTimeout(err); err == nil || status.Stuck {
			status.Socket, status.Ours = socket, socket == own
			running = append(running, status)
		}
	}
	return running
}

// Start runs this program with some arguments, which must lead to [Serve], unless its daemon is running.
func Start(ctx context.Context, config settings.Settings, args ...string) error {
	socket := socketPath(config)
	if _, err := statusAt(ctx, socket); err == nil || os.IsTimeout(err) {
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := makeFolder(config); err != nil {
		return err
	}
	log, err := os.OpenFile(filepath.Join(folder(config), "log"), os.O_CREATE|os.O_TRUNC|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	process := exec.Command(self, args...)
	process.Dir, process.Stderr, process.SysProcAttr = folder(config), log, detached()
	process.Env = slices.Concat(environment(config), variables("PATH=", "PATHEXT=", "SYSTEMROOT=", "TMPDIR=", "TEMP=", "GOMEMLIMIT="))
	if err := process.Start(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	go func() {
		// One that loses a race to start ends well, and the winner will answer.
		if process.Wait() != nil {
			cancel()
		}
	}()
	if !await(ctx, func() bool { _, err := statusAt(ctx, socket); return err == nil }) {
		said, _ := os.ReadFile(log.Name())
		return fmt.Errorf("the daemon did not start: %s", bytes.TrimSpace(bytes.TrimPrefix(said, []byte("goshawk:"))))
	}
	return nil
}

// Stop ends a daemon, and waits until its socket is gone.
func Stop(ctx context.Context, daemon Status) error {
	ctx, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	if response, err := send(ctx, daemon.Socket, http.MethodPost, "/stop", nil); err == nil {
		_ = response.Body.Close()
	}
	if !await(ctx, func() bool { _, err := os.Stat(daemon.Socket); return err != nil }) {
		if daemon.Stuck {
			return fmt.Errorf("the daemon at %s does not answer, so it was not stopped; end its process", daemon.Socket)
		}
		return fmt.Errorf("the daemon with process ID %d did not stop", daemon.PID)
	}
	return nil
}

func await(ctx context.Context, done func() bool) bool {
	for !done() {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(pollInterval):
		}
	}
	return true
}
