package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxRequestBytes = 4 << 20
	// lingerAfterInput is how long calls in flight may still take once the input has closed.
	lingerAfterInput = 2 * time.Second
	parentCheck      = time.Second
)

// ServeStdio answers one client until its input closes, the context ends or the parent process dies.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go watchParent(ctx, stop)
	lines := &lineTransport{out: out, pending: map[jsonrpc.ID]bool{}, incoming: make(chan jsonrpc.Message), answered: make(chan struct{}, 1)}
	lines.ended, lines.end = context.WithCancel(ctx)
	go lines.receive(in)
	// The session ends through its transport, which also cancels the calls in flight.
	if err := s.mcp.Run(context.WithoutCancel(ctx), lines); err != nil && lines.ended.Err() == nil {
		return err
	}
	return nil
}

// watchParent covers a client that dies while another process keeps our input open.
func watchParent(ctx context.Context, orphaned func()) {
	if runtime.GOOS == "windows" {
		// There an orphan keeps its parent's ID, but any process can be waited for.
		if parent, err := os.FindProcess(os.Getppid()); err == nil {
			if _, err := parent.Wait(); err == nil {
				orphaned()
			}
		}
		return
	}
	for parent := os.Getppid(); os.Getppid() == parent; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(parentCheck):
		}
	}
	orphaned()
}

// lineTransport carries one message a line. Unlike the SDK's, it outlives a malformed
// line, answers the requests that were piped in before the input closed, and gives no
// answer to a cancelled one, which clients report as an error.
type lineTransport struct {
	incoming chan jsonrpc.Message
	answered chan struct{}
	ended    context.Context
	end      func()

	writing sync.Mutex
	out     io.Writer

	mu sync.Mutex
	// pending holds the calls in flight, and whether the client has cancelled each.
	pending map[jsonrpc.ID]bool
}

func (t *lineTransport) Connect(context.Context) (mcp.Connection, error) { return t, nil }

func (t *lineTransport) SessionID() string { return "" }

func (t *lineTransport) Close() error {
	t.end()
	return nil
}

func (t *lineTransport) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-t.incoming:
		return message, nil
	case <-t.ended.Done():
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (t *lineTransport) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	response, ok := message.(*jsonrpc.Response)
	if !ok {
		return t.writeLine(line)
	}
	t.mu.Lock()
	cancelled := t.pending[response.ID]
	t.mu.Unlock()
	if !cancelled {
		err = t.writeLine(line)
	}
	t.mu.Lock()
	delete(t.pending, response.ID)
	t.mu.Unlock()
	select {
	case t.answered <- struct{}{}:
	default:
	}
	return err
}

func (t *lineTransport) writeLine(line []byte) error {
	t.writing.Lock()
	defer t.writing.Unlock()
	_, err := t.out.Write(append(line, '\n'))
	return err
}

func (t *lineTransport) receive(in io.Reader) {
	defer t.end()
	reader := bufio.NewReaderSize(in, maxRequestBytes)
	for {
		line, err := reader.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			for errors.Is(err, bufio.ErrBufferFull) {
				_, err = reader.ReadSlice('\n')
			}
			t.refuse(jsonrpc.CodeInvalidRequest, fmt.Sprintf("a message may be at most %d bytes", maxRequestBytes))
		} else if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(line) > 0 {
			t.deliver(bytes.Clone(line))
		}
		if err != nil {
			t.linger()
			return
		}
	}
}

func (t *lineTransport) deliver(line []byte) {
	if !json.Valid(line) {
		t.refuse(jsonrpc.CodeParseError, "the line is not JSON")
		return
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		t.refuse(jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC 2.0 message")
		return
	}
	if request, ok := message.(*jsonrpc.Request); ok {
		t.track(request)
	}
	select {
	case t.incoming <- message:
	case <-t.ended.Done():
	}
}

func (t *lineTransport) track(request *jsonrpc.Request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var params mcp.CancelledParams
	if request.IsCall() {
		t.pending[request.ID] = false
	} else if request.Method == "notifications/cancelled" && json.Unmarshal(request.Params, &params) == nil {
		id, err := jsonrpc.MakeID(params.RequestID)
		if _, inFlight := t.pending[id]; inFlight && err == nil {
			t.pending[id] = true
		}
	}
}

func (t *lineTransport) refuse(code int, reason string) {
	if t.writeLine(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`, code, reason)) != nil {
		t.end()
	}
}

func (t *lineTransport) linger() {
	for timeout := time.After(lingerAfterInput); t.busy(); {
		select {
		case <-t.answered:
		case <-timeout:
			return
		}
	}
}

func (t *lineTransport) busy() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.pending) > 0
}
