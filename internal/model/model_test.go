package model_test

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"goshawk/internal/model"
	"goshawk/internal/model/modeltest"
)

func connect(t *testing.T, o model.Options, answers ...http.HandlerFunc) (*model.Client, *modeltest.Server) {
	t.Helper()
	server := modeltest.Start(t, modeltest.InTurn(answers...))
	o.BaseURL = strings.TrimSuffix(server.URL, "/v1")
	client, err := model.New(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client, server
}

var withTool = model.Request{Tools: []model.Tool{{Name: "grep", Parameters: json.RawMessage(`{}`)}}}

func TestNothingIsLeftToTheServersDefaults(t *testing.T) {
	client, server := connect(t, model.Options{Key: "k1"}, modeltest.Say("<think>hm</think>\nhello"))
	reply, err := client.Chat(t.Context(), model.Request{})
	if err != nil || reply.Content != "hello" || reply.Usage != (model.Usage{Requests: 1, PromptTokens: 100, CompletionTokens: 10}) {
		t.Fatalf("got %+v, %v", reply, err)
	}
	sent := server.Requests()[0]
	for _, want := range []string{`"temperature":0`, `"max_tokens":512`, `"reasoning_effort":"none"`, `"enable_thinking":false`} {
		if !strings.Contains(sent.Body, want) {
			t.Errorf("%s lacks %s", sent.Body, want)
		}
	}
	if sent.Path != "/v1/chat/completions" || sent.Header.Get("Authorization") != "Bearer k1" {
		t.Errorf("sent to %s with %v", sent.Path, sent.Header)
	}
}

func TestEachFormOfToolCall(t *testing.T) {
	message := func(arguments any) map[string]any {
		return map[string]any{"tool_calls": []any{map[string]any{"function": map[string]any{"name": "grep", "arguments": arguments}}}}
	}
	const one = `{"name":"grep","arguments":{"a":1}}`
	for name, c := range map[string]struct {
		answer http.HandlerFunc
		want   []string
	}{
		"string":     {modeltest.Call("grep", `{"a":1}`), []string{`{"a":1}`}},
		"object":     {modeltest.Finish("stop", message(map[string]int{"a": 1})), []string{`{"a":1}`}},
		"malformed":  {modeltest.Call("grep", `{"a":`, "grep", `[1]`, "grep", ``), []string{"", "", ""}},
		"cut off":    {modeltest.Finish("length", message(`{"a":1}`)), nil},
		"tagged":     {modeltest.Say("So: <tool_call>" + one + "</tool_call><tool_call>\n" + one), []string{`{"a":1}`, `{"a":1}`}},
		"list":       {modeltest.Say("<tool_call>[" + one + "]</tool_call>"), []string{`{"a":1}`}},
		"plain text": {modeltest.Say("1. It is in grep.go"), nil},
	} {
		client, server := connect(t, model.Options{}, c.answer)
		reply, err := client.Chat(t.Context(), withTool)
		var got []string
		for _, call := range reply.Calls {
			if got = append(got, string(call.Arguments)); call.ID == "" || call.Name != "grep" {
				t.Errorf("%s: got %+v", name, call)
			}
		}
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
		if _, err := client.Chat(t.Context(), model.Request{Messages: []model.Message{reply.Message}}); err != nil {
			t.Fatal(err)
		}
		for _, echoed := range server.Requests()[1].Messages[0].Calls {
			if echoed.Arguments == nil {
				t.Errorf("%s: malformed arguments were sent back", name)
			}
		}
	}
}

func TestEachFailureHasItsCause(t *testing.T) {
	redirect := func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/moved", http.StatusTemporaryRedirect)
	}
	for _, c := range []struct {
		answer http.HandlerFunc
		want   error
		text   string
	}{
		{modeltest.Raw(400, `{"error":{"message":"too much","type":"exceed_context_size_error"}}`), model.ErrTooLong, "too much"},
		{modeltest.Raw(500, `{"error":{"message":"input is too large to process"}}`), model.ErrTooLong, "500"},
		{modeltest.Raw(401, `bad key s3cret`), model.ErrRefused, "bad key (key)"},
		{modeltest.Raw(200, `<html>`), model.ErrMalformed, ""},
		{modeltest.Raw(200, `{}`), model.ErrMalformed, "no message"},
		{redirect, model.ErrRefused, "redirects"},
		{func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, model.ErrUnreachable, "hung up"},
	} {
		client, server := connect(t, model.Options{Key: "s3cret"}, c.answer)
		_, err := client.Chat(t.Context(), model.Request{})
		if !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.text) || len(server.Requests()) != 1 {
			t.Errorf("got %v after %d requests, want %v with %q", err, len(server.Requests()), c.want, c.text)
		}
	}
}

func TestDeadlineAndCancellation(t *testing.T) {
	client, _ := connect(t, model.Options{Timeout: 50 * time.Millisecond}, modeltest.Stall)
	if _, err := client.Chat(t.Context(), model.Request{}); !errors.Is(err, model.ErrStalled) {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	client, _ = connect(t, model.Options{}, func(w http.ResponseWriter, r *http.Request) { cancel(); modeltest.Stall(w, r) })
	if _, err := client.Chat(ctx, model.Request{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestEmbed(t *testing.T) {
	client, server := connect(t, model.Options{},
		modeltest.Raw(200, `{"data":[{"index":1,"embedding":[3,4]},{"index":0,"embedding":[1,2]}]}`),
		modeltest.Raw(200, `{"data":[{"index":0,"embedding":[1,2]}]}`),
		modeltest.Raw(200, `{"data":[{"index":0,"embedding":[1]},{"index":0,"embedding":[2]}]}`),
		modeltest.Raw(200, `{"data":[{"index":0,"embedding":[1]},{"index":1,"embedding":[2,3]}]}`))
	if _, err := client.Embed(t.Context(), "e", nil); err != nil || len(server.Requests()) > 0 {
		t.Errorf("an empty list was sent, or gave %v", err)
	}
	if got, err := client.Embed(t.Context(), "e", []string{"a", "b"}); err != nil || !reflect.DeepEqual(got, [][]float32{{1, 2}, {3, 4}}) {
		t.Errorf("got %v, %v", got, err)
	}
	for range 3 {
		if got, err := client.Embed(t.Context(), "e", []string{"a", "b"}); !errors.Is(err, model.ErrMalformed) {
			t.Errorf("got %v, %v", got, err)
		}
	}
}

// fakeNetwork opens no socket. It gives every name the same addresses, and notes what is dialled.
type fakeNetwork struct{ addresses, dialled []string }

func (n *fakeNetwork) LookupNetIP(context.Context, string, string) (found []netip.Addr, _ error) {
	for _, address := range n.addresses {
		found = append(found, netip.MustParseAddr(address))
	}
	return found, nil
}

func (n *fakeNetwork) DialContext(_ context.Context, _, address string) (net.Conn, error) {
	n.dialled = append(n.dialled, address)
	return nil, net.ErrClosed
}

func TestOnlyLoopbackIsDialled(t *testing.T) {
	t.Setenv("HTTP_PROXY", "http://proxy.example:1")
	t.Setenv("NO_PROXY", "allowed.example")
	for _, c := range []struct {
		host            string
		allow           bool
		addresses, want []string
	}{
		{"localhost", false, []string{"192.0.2.1"}, nil},
		{"models.example", false, []string{"::ffff:192.0.2.1", "2001:db8::1", "0.0.0.0"}, nil},
		{"models.example", false, []string{"192.0.2.1", "::1", "::ffff:127.0.0.1"}, []string{"[::1]:80", "127.0.0.1:80"}},
		{"allowed.example", true, nil, []string{"allowed.example:80"}},
	} {
		network := &fakeNetwork{addresses: c.addresses}
		client, err := model.New(model.Options{BaseURL: "http://" + c.host, AllowRemote: c.allow, Network: network})
		if err != nil {
			t.Fatal(err)
		}
		_, err = client.Models(t.Context())
		if !slices.Equal(network.dialled, c.want) || errors.Is(err, model.ErrRemote) != (c.want == nil) {
			t.Errorf("%+v: dialled %v and got %v", c, network.dialled, err)
		}
	}
}

func TestBadAddresses(t *testing.T) {
	for _, address := range []string{"", "localhost:8080", "ftp://localhost", "http://", "http://me:pw@localhost"} {
		if _, err := model.ParseBase(address); err == nil {
			t.Errorf("%q was accepted", address)
		}
	}
}
