package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"goshawk/internal/index"
	"goshawk/internal/project"
)

// holdUpIndexing stands in for another process that is still building the project's first index.
func holdUpIndexing(t *testing.T, host *Host, root string) *flock.Flock {
	open, err := host.pool.Acquire(root)
	if err != nil {
		t.Fatal(err)
	}
	defer open.Release()
	if err := os.MkdirAll(open.IndexDir(), 0o700); err != nil {
		t.Fatal(err)
	}
	lock := flock.New(filepath.Join(open.IndexDir(), "lock"))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	return lock
}

func TestAnUnfinishedIndexIsNeverShownAsEmpty(t *testing.T) {
	host := testHost(t, project.KnownFolders, t.TempDir())
	root, err := host.Scope.Launch()
	if err != nil {
		t.Fatal(err)
	}
	for i := range 2000 {
		if err := os.WriteFile(filepath.Join(root.Dir, fmt.Sprintf("f%d.go", i)), fmt.Appendf(nil, "package a\nfunc Needle%d() {}\n", i), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	lock := holdUpIndexing(t, host, root.Dir)
	host.patience = time.Nanosecond
	ask := func(name, arguments string) string {
		tool, err := Find(name)
		if err != nil {
			t.Fatal(err)
		}
		answer, err := host.Run(t.Context(), Request{Tool: tool, Arguments: []byte(arguments)})
		if err != nil {
			return err.Error()
		}
		text, _ := answer.Text(Style{})
		return text
	}
	for _, c := range []struct{ tool, arguments, want string }{
		{"search_code", `{"pattern":"Needle7("}`, "complete: false"},
		{"locate", `{"query":"Needle7"}`, "complete: false"},
		{"index_status", `{}`, "is building"},
		{"trace_path", `{"function_name":"Needle7"}`, "not ready"},
		{"read", `{"path":"f7.go"}`, "func Needle7"},
	} {
		if got := ask(c.tool, c.arguments); !strings.Contains(got, c.want) {
			t.Errorf("%s lacks %q:\n%s", c.tool, c.want, got)
		}
	}

	host.patience = 0
	answer, err := host.Run(t.Context(), Request{
		Tool: searchCodeTool(), Arguments: []byte(`{"pattern":"Needle7("}`),
		Progress: func(index.Progress) { _ = lock.Unlock() },
	})
	if err != nil || !answer.result.envelope().Complete || answer.result.(*searchCodeResult).Total != 1 {
		t.Errorf("once the index is whole, got %+v, %v", answer, err)
	}
}
