package sandbox

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"
)

func start(t *testing.T, silence time.Duration) *Interpreter {
	t.Parallel()
	echo := Function{Name: "echo", Params: []string{"a", "b"}, Call: func(_ context.Context, a map[string]any) (any, error) {
		if a["a"] == nil {
			return nil, errors.New("give a")
		}
		return a, nil
	}}
	in := New(Limits{Steps: 1_000_000, MemoryMB: 32, OutputBytes: 100, Silence: silence}, []Function{echo}, "given = 7")
	t.Cleanup(in.Close)
	return in
}

// expect runs some code, whose output and fault together must hold some text.
func expect(t *testing.T, in *Interpreter, code, want string) {
	t.Helper()
	got, err := in.Run(t.Context(), code)
	if err != nil || !strings.Contains(got.Output+"|"+got.Fault, want) {
		t.Errorf("%s\ngave %+v, %v\nwant %s", code, got, err, want)
	}
}

func TestVariablesFunctionsAndAdvice(t *testing.T) {
	in := start(t, time.Minute)
	for _, c := range [][2]string{
		{"x = echo([1, 'é'], b=given)\nprint('so far')\nfail('oops')", "so far\n|fail: oops"},
		{"print(x['a'][1], x['b'] + 1)", "é 8\n|"},
		{"echo()", "echo: give a"},
		{"echo(1, c=2)", "call it as echo(a, b)"},
		{"echo(1, 2, 3)", "call it as echo(a, b)"},
		{`print(findall(r"(\d)x", "1x 2x 3"))`, `["1", "2"]`},
		{"for i in range(3): print('x' * 80)", "(141 more bytes were not shown)"},
		{`print(f"{x}")`, "no f-strings"},
		{"import re", "findall(pattern, text)"},
		{"try:\n  pass", "no try"},
	} {
		expect(t, in, c[0], c[1])
	}
}

func TestEndlessLoopIsStopped(t *testing.T) {
	in := start(t, time.Minute)
	expect(t, in, "x = 1\nwhile True: pass", "too many steps")
	expect(t, in, "def f(): f()\nf()", "recursively")
	expect(t, in, "print(x)", "1\n|")
}

func TestLoopInsideABuiltInIsStopped(t *testing.T) {
	in := start(t, 300*time.Millisecond)
	expect(t, in, "all(range(1, 1 << 60))", "ran too long")
	in.Limits.Silence = time.Minute
	expect(t, in, "print(given)", "7\n|")
}

func TestEndlessAllocationIsStopped(t *testing.T) {
	in := start(t, time.Minute)
	for _, code := range []string{"x = []\nwhile True: x.append('x' * 100000)", "x = 'x'\nwhile True: x += x"} {
		expect(t, in, code, "too much memory")
		expect(t, in, "print(given)", "7\n|")
	}
}

func TestCancellationEndsTheProcess(t *testing.T) {
	in := start(t, time.Minute)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := in.Run(ctx, "all(range(1, 1 << 60))"); !errors.Is(err, context.DeadlineExceeded) || in.process != nil {
		t.Errorf("got %v", err)
	}
}

func TestNoFileOrSocket(t *testing.T) {
	in := start(t, time.Minute)
	for _, name := range []string{"open", "os", "socket", "eval", "exec", "__import__", "time", "http"} {
		expect(t, in, name, "undefined: "+name)
	}
	expect(t, in, `load("other.star", "x")`, "load not implemented")
}
