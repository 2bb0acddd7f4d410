// Package client is the near side of a team server. It passes tool calls on,
// each after pushing the edits that were saved before it, and uploads nothing
// from a folder that setup_workspace has not been run in. Its state is in the user's data folder.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"goshawk/internal/loopback"
	"goshawk/internal/settings"
	"goshawk/internal/team/telemetry"
	"goshawk/internal/team/wire"
)

// Client is safe for concurrent use, and any number of processes may share its folder.
type Client struct {
	url, dir, version string
	// token is the remote_token setting.
	token string
	watch bool
	http  *http.Client

	telemetry *telemetry.Recorder
	// exports is set while the server says that it forwards telemetry.
	exports atomic.Bool

	// life ends with Close. Uploads outlive the calls that start them.
	life    context.Context
	end     context.CancelFunc
	workers sync.WaitGroup

	mu        sync.Mutex
	checkouts map[string]*checkout // by root
	signedIn  credentials
}

// New returns the client of the server at an address. With watch, it pushes edits as they are saved.
func New(address string, config settings.Settings, watch bool, version string) (*Client, error) {
	address = baseAddress(address)
	if err := loopback.OrEncrypted(address); err != nil {
		return nil, err
	}
	if config.Team.Remote != "" && baseAddress(config.Team.Remote) != address {
		config.Team.RemoteToken = "" // it is another server's
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout = answerTimeout
	c := &Client{
		url: address, dir: filepath.Join(config.DataDir, "remotes", wire.Hash([]byte(address))[:16]),
		token: config.Team.RemoteToken, watch: watch, version: version, checkouts: map[string]*checkout{},
		// A redirect would take source to a place that the user did not name.
		http: &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}
	c.life, c.end = context.WithCancel(context.Background())
	c.telemetry = telemetry.New("goshawk-client", version, func(ctx context.Context, signal string, body []byte) error {
		if !c.exports.Load() {
			return nil
		}
		return c.do(ctx, exchange{method: http.MethodPost, path: "/otel/" + signal, body: body})
	})
	return c, nil
}

func baseAddress(address string) string {
	return strings.TrimSuffix(strings.TrimSuffix(address, "/"), "/mcp")
}

// Close stops pushing. What is left is pushed before the next question.
func (c *Client) Close() {
	c.mu.Lock()
	c.end()
	c.mu.Unlock()
	c.workers.Wait()
	c.telemetry.Close()
	for _, k := range c.checkouts {
		k.close()
	}
}

// exchange is one request of the API.
type exchange struct {
	// operation names it in telemetry. One without a name is not recorded.
	operation    string
	method, path string
	// body is sent as it is if it is bytes, and else as JSON.
	body, answer any
	public       bool
	// repeatable requests do no harm if they arrive twice.
	repeatable bool
}

const (
	maxAttempts = 6
	// answerTimeout is well past the server's own limit on a call.
	answerTimeout = 2 * time.Minute
)

// do sends a request. It renews a refused token, and waits out a busy or restarting server for a few seconds.
func (c *Client) do(ctx context.Context, e exchange) (err error) {
	body, raw := e.body.([]byte)
	if !raw && e.body != nil {
		if body, err = json.Marshal(e.body); err != nil {
			return err
		}
	}
	var token, refused string
	for attempt := range maxAttempts {
		if !e.public {
			if token, err = c.accessToken(ctx, refused); err != nil {
				return err
			}
		}
		err = c.send(ctx, e, token, body)
		status := statusOf(err)
		switch {
		case status == http.StatusUnauthorized && !e.public && refused == "":
			refused = token
			continue
		case status == http.StatusTooManyRequests:
		case e.repeatable && err != nil && (status == 0 || status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout):
		default:
			return err
		}
		if attempt+1 < maxAttempts && !sleep(ctx, 100*time.Millisecond<<attempt) {
			break
		}
	}
	return err
}

func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}

// statusOf returns the status with which the server refused, or zero.
func statusOf(err error) int {
	if refusal, ok := errors.AsType[*wire.Error](err); ok {
		return refusal.Status
	}
	return 0
}

func (c *Client) send(ctx context.Context, e exchange, token string, body []byte) (err error) {
	ctx, span := c.telemetry.Start(ctx, telemetry.Client)
	if e.operation != "" {
		defer func() { span.End(telemetry.Outcome{Operation: e.operation, Status: statusOf(err), Failed: err != nil}) }()
	}
	request, err := http.NewRequestWithContext(ctx, e.method, c.url+wire.API+e.path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	span.Inject(request.Header)
	request.Header.Set("Content-Type", "application/json")
	if strings.HasSuffix(e.path, "/packs") {
		request.Header.Set("Content-Type", "application/zstd")
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return fmt.Errorf("cannot reach the team server: %w", err)
	}
	defer response.Body.Close()
	c.exports.Store(response.Header.Get(wire.TelemetryHeader) != "")
	content, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return fmt.Errorf("the team server's answer was cut short: %w", err)
	case response.StatusCode != http.StatusOK:
		refusal := &wire.Error{Status: response.StatusCode, Message: c.url + " answered " + response.Status}
		_ = json.Unmarshal(content, refusal) // a proxy's page leaves the message as it is
		return refusal
	case e.answer != nil:
		return json.Unmarshal(content, e.answer)
	}
	return nil
}
