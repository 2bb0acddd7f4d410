// Package sandbox runs a model's Starlark code in a child process of this binary.
//
// The language has no way to a file, a socket, the clock or the environment:
// code reaches only the functions that the caller gives it. Its steps, memory,
// time and output are bounded, and the worst it can do is to end its own process.
//
// The two processes exchange one JSON message a line. The parent sends the
// set-up, then code; the child sends any number of calls, each answered, then its output.
package sandbox

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"
)

// Function is one that code may call. Its arguments and result cross as JSON; an error stops the code.
type Function struct {
	Name   string
	Params []string
	Call   func(ctx context.Context, arguments map[string]any) (any, error) `json:"-"`
}

// Limits bound an interpreter. All but MemoryMB count anew for each run.
type Limits struct {
	Steps                 uint64
	MemoryMB, OutputBytes int
	// Silence is the longest that code may work without a call. It stops what steps do not count, such as max(range(1 << 60)).
	Silence time.Duration
}

// Outcome is what a run printed, and why it stopped if it did not reach its end. Both are for the model to read.
type Outcome struct{ Output, Fault string }

type setup struct {
	Limits    Limits
	Functions []Function
}

type message struct {
	Code      string          `json:",omitempty"`
	Call      string          `json:",omitempty"`
	Arguments map[string]any  `json:",omitempty"`
	Value     json.RawMessage `json:",omitempty"`
	Outcome
}

const maxMessageBytes = 4 << 20

// Interpreter keeps its variables from one run to the next. It is for one goroutine.
type Interpreter struct {
	setup
	prelude string
	process *exec.Cmd
	send    *json.Encoder
	receive *bufio.Scanner
}

// New returns an interpreter that starts with the definitions of some trusted code. Its process starts with the first run.
func New(limits Limits, functions []Function, prelude string) *Interpreter {
	return &Interpreter{setup: setup{limits, functions}, prelude: prelude}
}

// Run runs some code. Whatever the code does is in the outcome; an error is the context's or the system's.
func (in *Interpreter) Run(ctx context.Context, code string) (Outcome, error) {
	if in.process == nil {
		if err := in.start(); err != nil {
			return Outcome{}, fmt.Errorf("the sandbox cannot start: %w", err)
		}
		if outcome, err := in.Run(ctx, in.prelude); outcome.Fault != "" || err != nil {
			return Outcome{}, cmp.Or(err, fmt.Errorf("the sandbox cannot start: %s", outcome.Fault))
		}
	}
	for next := (message{Code: code}); ; {
		got, fault := in.exchange(ctx, next)
		if fault != "" {
			in.Close()
			return Outcome{Fault: fault + "; all variables are lost"}, ctx.Err()
		}
		if got.Call == "" {
			return got.Outcome, nil
		}
		next = in.answer(ctx, got)
	}
}

// exchange sends a message and waits for the next, or says why none came.
func (in *Interpreter) exchange(ctx context.Context, sent message) (got message, fault string) {
	patience, cancel := context.WithTimeout(ctx, in.Limits.Silence)
	defer cancel()
	process := in.process.Process
	stop := context.AfterFunc(patience, func() { _ = process.Kill() }) // it may have ended already
	alive := in.send.Encode(sent) == nil && in.receive.Scan() && json.Unmarshal(in.receive.Bytes(), &got) == nil
	switch {
	case !stop():
		return got, "the code ran too long"
	case !alive:
		return got, "the code used too much memory"
	}
	return got, ""
}

func (in *Interpreter) answer(ctx context.Context, call message) (answer message) {
	at := slices.IndexFunc(in.Functions, func(f Function) bool { return f.Name == call.Call })
	value, err := in.Functions[at].Call(ctx, call.Arguments)
	if err == nil {
		answer.Value, err = json.Marshal(value)
	}
	if err != nil {
		answer.Fault = call.Call + ": " + err.Error()
	}
	return answer
}

func (in *Interpreter) start() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	process := exec.Command(self)
	if runtime.GOOS == "linux" {
		process.Path = "/proc/self/exe" // still this build after an upgrade has replaced the file
	}
	process.Env = []string{childVariable + "=1", "GOMAXPROCS=2", "GOTRACEBACK=none"}
	input, err := process.StdinPipe()
	if err != nil {
		return err
	}
	output, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	in.process, in.send, in.receive = process, json.NewEncoder(input), bufio.NewScanner(output)
	in.receive.Buffer(nil, maxMessageBytes)
	return in.send.Encode(in.setup)
}

// Close ends the process. A later run starts another.
func (in *Interpreter) Close() {
	if in.process != nil {
		_ = in.process.Process.Kill() // it holds nothing worth saving, and may have ended already
		_ = in.process.Wait()
		in.process = nil
	}
}
