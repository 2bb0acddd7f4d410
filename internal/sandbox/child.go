package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"time"

	starlarkjson "go.starlark.net/lib/json"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// childVariable turns any binary that links this package into an interpreter.
const childVariable = "GOSHAWK_SANDBOX_CHILD"

func init() { //nolint:gochecknoinits // a child must take over before any main, that of a test binary too
	if os.Getenv(childVariable) != "" {
		serve()
	}
}

type child struct {
	Limits
	send    *json.Encoder
	inbox   chan message
	globals starlark.StringDict
}

// serve never returns. The process exits when its input closes, as it does if the parent dies.
func serve() {
	var given setup
	receive := json.NewDecoder(os.Stdin)
	if receive.Decode(&given) != nil {
		os.Exit(1)
	}
	c := &child{Limits: given.Limits, send: json.NewEncoder(os.Stdout), inbox: make(chan message)}
	c.globals = starlark.StringDict{"findall": starlark.NewBuiltin("findall", findAll), "json": starlarkjson.Module}
	for _, function := range given.Functions {
		c.globals[function.Name] = c.proxy(function)
	}
	memory := uint64(c.MemoryMB) << 20
	confine(memory)
	go exitAbove(memory)
	go func() {
		for {
			var m message
			if receive.Decode(&m) != nil {
				os.Exit(0)
			}
			c.inbox <- m
		}
	}()
	for {
		_ = c.send.Encode(message{Outcome: c.run((<-c.inbox).Code)}) // without a parent, the input closes too
	}
}

// exitAbove watches the heap, for the systems that cannot cap it.
func exitAbove(memory uint64) {
	debug.SetMemoryLimit(int64(memory / 4 * 3))
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for range time.Tick(20 * time.Millisecond) {
		if metrics.Read(sample); sample[0].Value.Uint64() > memory {
			os.Exit(1)
		}
	}
}

func (c *child) run(code string) (outcome Outcome) {
	var printed strings.Builder
	dropped := 0
	thread := &starlark.Thread{Print: func(_ *starlark.Thread, line string) {
		kept := min(len(line), max(c.OutputBytes-printed.Len(), 0))
		if dropped += len(line) - kept; printed.Len() < c.OutputBytes {
			printed.WriteString(line[:kept] + "\n")
		}
	}}
	thread.SetMaxExecutionSteps(c.Steps)
	options := &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true}
	file, err := options.Parse("line", code, 0)
	if err == nil {
		err = starlark.ExecREPLChunk(file, thread, c.globals)
	}
	if outcome.Output = printed.String(); dropped > 0 {
		outcome.Output += fmt.Sprintf("(%d more bytes were not shown)\n", dropped)
	}
	if err != nil {
		outcome.Fault = fmt.Sprintf("%.300s%s", err, advice(code, err))
	}
	return outcome
}

// advice corrects the Python that models write and Starlark lacks.
func advice(code string, err error) (text string) {
	if _, ran := errors.AsType[*starlark.EvalError](err); ran {
		return ""
	}
	for _, habit := range [][2]string{
		{`\bf["']`, `there are no f-strings: use "%s" % x`},
		{`(?m)^\s*(import|from) |\bre\.`, "there is no import: findall(pattern, text) and json are built in"},
		{`(?m)^\s*try:`, "there is no try: an error is shown to you"},
		{`\bis (not )?None`, "there is no is: use == None"},
		{`\b(open|exec|eval)\(`, "only the listed functions exist"},
	} {
		if regexp.MustCompile(habit[0]).MatchString(code) {
			text += "; " + habit[1]
		}
	}
	return text
}

func findAll(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var pattern, text string
	if err := starlark.UnpackArgs(b.Name(), args, kwargs, "pattern", &pattern, "text", &text); err != nil {
		return nil, err
	}
	expression, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	var found []starlark.Value
	for _, match := range expression.FindAllStringSubmatch(text, -1) {
		found = append(found, starlark.String(match[min(1, len(match)-1)]))
	}
	return starlark.NewList(found), nil
}

// proxy makes a built-in function that has the parent do the work.
func (c *child) proxy(f Function) *starlark.Builtin {
	return starlark.NewBuiltin(f.Name, func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		named, err := f.name(args, kwargs)
		if err != nil {
			return nil, err
		}
		encoded, err := starlark.Call(thread, starlarkjson.Module.Members["encode"], starlark.Tuple{named}, nil)
		if err != nil {
			return nil, err
		}
		call := message{Call: f.Name}
		text, _ := starlark.AsString(encoded)
		if err := json.Unmarshal([]byte(text), &call.Arguments); err != nil {
			return nil, err
		}
		if err := c.send.Encode(call); err != nil {
			return nil, err
		}
		answer := <-c.inbox
		if answer.Fault != "" {
			return nil, errors.New(answer.Fault)
		}
		return starlark.Call(thread, starlarkjson.Module.Members["decode"], starlark.Tuple{starlark.String(answer.Value)}, nil)
	})
}

// name gives each argument of a call its parameter's name.
func (f Function) name(args starlark.Tuple, kwargs []starlark.Tuple) (*starlark.Dict, error) {
	misuse := fmt.Errorf("call it as %s(%s)", f.Name, strings.Join(f.Params, ", "))
	if len(args) > len(f.Params) {
		return nil, misuse
	}
	for i, value := range args {
		kwargs = append(kwargs, starlark.Tuple{starlark.String(f.Params[i]), value})
	}
	named := starlark.NewDict(len(kwargs))
	for _, pair := range kwargs {
		if name, _ := starlark.AsString(pair[0]); !slices.Contains(f.Params, name) {
			return nil, misuse
		}
		if err := named.SetKey(pair[0], pair[1]); err != nil {
			return nil, err
		}
	}
	return named, nil
}
