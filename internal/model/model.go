// Package model is the one gateway to servers that speak the OpenAI API, such
// as llama.cpp's llama-server and Ollama.
//
// A client reaches only loopback addresses unless it is told otherwise, gives
// every request a deadline, and evens out the ways in which servers differ.
// Its errors are written for the user, and wrap one of the causes below or the
// context's error.
package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"goshawk/internal/terms"
)

// The causes of a failed request.
var (
	ErrRemote      = errors.New("not a loopback address, and allow_remote is off")
	ErrUnreachable = errors.New("the model server cannot be reached")
	ErrStalled     = errors.New("the model server did not answer in time")
	ErrRefused     = errors.New("the model server refused the request")
	ErrNotReady    = errors.New("the model server is not ready")
	ErrTooLong     = errors.New("the request does not fit the model's context")
	ErrMalformed   = errors.New("the model's reply is malformed")
)

const (
	defaultTimeout = 2 * time.Minute
	// maxReplyBytes holds a thousand vectors of the widest encoders.
	maxReplyBytes = 128 << 20
)

// Options say where a server is and how it may be reached.
type Options struct {
	// BaseURL is such as http://127.0.0.1:8080/v1. One without a path gets /v1.
	BaseURL string
	// Key, if set, is sent as a bearer token.
	Key string
	// AllowRemote permits addresses other than loopback, and the proxy that the environment names.
	AllowRemote bool
	// Timeout bounds each request, from dialling to the last byte. Zero means two minutes.
	Timeout time.Duration
	// Network is the system's if left out.
	Network Network
}

// Client talks to one server. It is safe for concurrent use.
type Client struct {
	base    *url.URL
	key     string
	timeout time.Duration
	http    *http.Client
}

// New checks the options and connects to nothing yet.
func New(o Options) (*Client, error) {
	base, err := ParseBase(o.BaseURL)
	if err != nil {
		return nil, err
	}
	return &Client{base: base, key: o.Key, timeout: cmp.Or(o.Timeout, defaultTimeout), http: newHTTPClient(o)}, nil
}

// ParseBase reads a server's address.
func ParseBase(address string) (*url.URL, error) {
	base, err := url.Parse(address)
	switch {
	case err != nil || base.Hostname() == "" || base.Scheme != "http" && base.Scheme != "https":
		return nil, errors.New("expected an address such as http://127.0.0.1:8080/v1")
	case base.User != nil:
		return nil, errors.New("the address may not hold a user name or password")
	case strings.Trim(base.Path, "/") == "":
		base.Path = "/v1"
	}
	return base, nil
}

// Sparing returns a context that ends some time before another's deadline, which leaves time to answer without a model.
func Sparing(ctx context.Context, spare time.Duration) (context.Context, context.CancelFunc) {
	if deadline, set := ctx.Deadline(); set {
		return context.WithDeadline(ctx, deadline.Add(-spare))
	}
	return context.WithCancel(ctx)
}

// Close ends the connections that are kept for later requests.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Models lists the names that the server offers.
func (c *Client) Models(ctx context.Context) ([]string, error) {
	var reply struct{ Data []struct{ ID string } }
	err := c.exchange(ctx, http.MethodGet, "models", nil, &reply)
	names := make([]string, len(reply.Data))
	for i, offered := range reply.Data {
		names[i] = offered.ID
	}
	return names, err
}

func (c *Client) post(ctx context.Context, path string, request, reply any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	return c.exchange(ctx, http.MethodPost, path, body, reply)
}

func (c *Client) exchange(ctx context.Context, method, path string, body []byte, reply any) error {
	timed, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	status, text, err := c.send(timed, method, path, body)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return ctx.Err()
	case timed.Err() != nil:
		return fmt.Errorf("%w (%v)", ErrStalled, c.timeout)
	default:
		if failed, ok := errors.AsType[*url.Error](err); ok {
			err = failed.Err
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			err = errors.New("it hung up before it had answered")
		}
		return fmt.Errorf("%w at %s: %w", ErrUnreachable, c.base.Host, err)
	}
	if status != http.StatusOK {
		return c.refusal(status, text)
	}
	if err := json.Unmarshal(text, reply); err != nil {
		return fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	return nil
}

func (c *Client) send(ctx context.Context, method, path string, body []byte) (status int, text []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, method, c.base.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	text, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	return response.StatusCode, text, err
}

// refusal explains a status other than 200 in the server's own words.
func (c *Client) refusal(status int, body []byte) error {
	message := string(body)
	var described struct{ Error struct{ Message string } }
	if json.Unmarshal(body, &described) == nil && described.Error.Message != "" {
		message = described.Error.Message
	}
	if c.key != "" {
		message = strings.ReplaceAll(message, c.key, "(key)")
	}
	if status/100 == 3 {
		message = "redirects are not followed"
	}
	cause := ErrRefused
	if status == http.StatusServiceUnavailable {
		cause = ErrNotReady
	}
	for _, sign := range []string{"exceed_context_size", "context_length_exceeded", "context length", "too large to process"} {
		if bytes.Contains(body, []byte(sign)) {
			cause = ErrTooLong
		}
	}
	return fmt.Errorf("%w (%d: %s)", cause, status, terms.Clip(strings.Join(strings.Fields(message), " "), 200))
}
