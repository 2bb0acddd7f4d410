//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"
)

// session is an MCP client on a server's standard input and output. It is the same bare one for every server.
type session struct {
	server    *exec.Cmd
	requests  io.WriteCloser
	responses *json.Decoder
	lastID    int
	// handshake is the seconds from starting the process to its answer to initialize.
	handshake float64
}

type object = map[string]any

func (p program) serve(dir string, args ...string) (*session, error) {
	s := &session{server: p.command(dir, args...)}
	var err error
	if s.requests, err = s.server.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := s.server.StdoutPipe()
	if err != nil {
		return nil, err
	}
	s.responses = json.NewDecoder(out)
	start := time.Now()
	if err := s.server.Start(); err != nil {
		return nil, err
	}
	_, err = s.request("initialize", object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "speed", "version": "1"}})
	s.handshake = time.Since(start).Seconds()
	if err == nil {
		err = json.NewEncoder(s.requests).Encode(object{"jsonrpc": "2.0", "method": "notifications/initialized"})
	}
	if err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

// errRefused marks a tool's own error, as opposed to a broken session.
var errRefused = errors.New("the tool failed")

func (s *session) call(tool string, arguments object) (string, error) {
	return s.request("tools/call", object{"name": tool, "arguments": arguments})
}

func (s *session) request(method string, params object) (string, error) {
	s.lastID++
	if err := json.NewEncoder(s.requests).Encode(object{"jsonrpc": "2.0", "id": s.lastID, "method": method, "params": params}); err != nil {
		return "", err
	}
	for {
		var response struct {
			ID     any
			Error  *struct{ Message string }
			Result struct {
				IsError bool
				Content []struct{ Text string }
			}
		}
		switch err := s.responses.Decode(&response); {
		case err != nil:
			return "", fmt.Errorf("%s: %w", s.server, err)
		case response.ID != float64(s.lastID):
		case response.Error != nil:
			return "", fmt.Errorf("%v: %s", params, response.Error.Message)
		case response.Result.IsError:
			return "", fmt.Errorf("%v: %w: %v", params, errRefused, response.Result.Content)
		case len(response.Result.Content) == 0:
			return "", nil
		default:
			return response.Result.Content[0].Text, nil
		}
	}
}

// close returns once the server and all that it started have ended.
func (s *session) close() error {
	defer time.AfterFunc(10*time.Second, func() { _ = s.server.Process.Kill() }).Stop()
	return errors.Join(s.requests.Close(), s.server.Wait(), reapOrphans())
}
