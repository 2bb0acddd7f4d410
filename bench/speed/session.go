//go:build linux

package main

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"time"
)

// session is an MCP client. It is the same bare one for every server.
type session struct {
	server *exec.Cmd
	// send delivers a message, and returns where its answer will be. hangUp asks the server to end.
	send   func(message object) (*json.Decoder, error)
	hangUp func() error
	lastID int
	// handshake is the seconds from starting the process to its answer to initialize.
	handshake float64
}

type object = map[string]any

// serve talks to a server on its standard input and output.
func (p program) serve(dir string, args ...string) (*session, error) {
	s := &session{server: p.command(dir, args...)}
	in, err := s.server.StdinPipe()
	if err != nil {
		return nil, err
	}
	s.hangUp = in.Close
	return s.start(func(out io.Reader) error {
		responses := json.NewDecoder(out)
		s.send = func(message object) (*json.Decoder, error) { return responses, json.NewEncoder(in).Encode(message) }
		return nil
	})
}

// serveHTTP talks to Goshawk at the address that it prints.
func (p program) serveHTTP(dir string, args ...string) (*session, error) {
	token := rand.Text()
	s := &session{server: p.command(dir, append(args, "--http", "--port", "0")...)}
	s.server.Env = append(s.server.Env, "GOSHAWK_HTTP_TOKEN="+token)
	s.hangUp = func() error { return s.server.Process.Signal(os.Interrupt) }
	return s.start(func(out io.Reader) error {
		var address string
		s.send = func(message object) (*json.Decoder, error) { return post(address, token, message) }
		_, err := fmt.Fscan(out, &address)
		return err
	})
}

func post(address, token string, message object) (*json.Decoder, error) {
	body, _ := json.Marshal(message)
	request, err := http.NewRequest(http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if _, data, isStream := bytes.Cut(reply, []byte("\ndata: ")); isStream {
		reply = data
	}
	return json.NewDecoder(bytes.NewReader(reply)), err
}

func (s *session) start(connect func(out io.Reader) error) (*session, error) {
	out, err := s.server.StdoutPipe()
	if err != nil {
		return nil, err
	}
	start := time.Now()
	if err := s.server.Start(); err != nil {
		return nil, err
	}
	if err = connect(out); err == nil {
		_, err = s.request("initialize", object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "speed", "version": "1"}})
	}
	if s.handshake = time.Since(start).Seconds(); err == nil {
		_, err = s.send(object{"jsonrpc": "2.0", "method": "notifications/initialized"})
	}
	if err != nil {
		s.kill()
		return nil, err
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
	responses, err := s.send(object{"jsonrpc": "2.0", "id": s.lastID, "method": method, "params": params})
	if err != nil {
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
		switch err := responses.Decode(&response); {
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
	return errors.Join(s.hangUp(), s.server.Wait(), reapOrphans())
}

func (s *session) kill() { _, _ = s.server.Process.Kill(), s.server.Wait() }
