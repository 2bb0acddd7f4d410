package anchor_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/notes/anchor"
	"goshawk/internal/project"
	"goshawk/internal/settings"
)

type files = map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func view(t *testing.T, tree files, read func(*graph.Graph)) {
	root := t.TempDir()
	for name, text := range tree {
		if strings.HasSuffix(name, ".go") {
			text = "package p\n" + text
		}
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
	}
	open, err := project.Open(root, settings.Settings{CacheDir: t.TempDir()}, project.Options{})
	must(t, err)
	defer open.Close()
	must(t, open.View(t.Context(), project.Need{}, func(s *index.Snapshot) error {
		read(graph.Of(s))
		return nil
	}))
}

const (
	send = `func Send(queue *Queue, letter Letter) error {
	for attempt := range patience {
		if err := queue.deliver(letter, attempt); err == nil {
			return nil
		}
	}
	return errUndeliverable
}
`
	total    = "func Total(prices []int) (sum int) {\n\tfor _, price := range prices {\n\t\tsum += price\n\t}\n\treturn sum\n}\n"
	initOne  = "func init() { register(\"one\", first) }\n"
	initTwo  = "func init() { limits = loadLimits() }\n"
	indented = "def f(x):\n    if x:\n        a()\n        b()\n"
)

func swap(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func TestFollow(t *testing.T) {
	post, edited := swap(send, "Send", "Post"), swap(send, "patience", "3")
	for _, c := range []struct {
		name          string
		before, after files
		symbol, want  string
	}{
		{"layout", files{"a.go": send}, files{"a.go": "\n// Send sends.\n" + swap(send, "\t", "  ", "\n", "\r\n")}, "Send", "attached a.go::Send"},
		{"rewritten", files{"a.go": send}, files{"a.go": "func Send() {}"}, "Send", "edited a.go::Send"},
		{"moved", files{"a.go": send + total}, files{"a.go": total, "x/b.go": send}, "Send", "attached x/b.go::Send"},
		{"renamed", files{"a.go": send + total}, files{"a.go": total + post}, "Send", "attached a.go::Post"},
		{"all three", files{"a.go": send}, files{"b.go": total + swap(edited, "Send", "Post")}, "Send", "edited b.go::Post"},
		{"made a method", files{"a.go": send}, files{"a.go": swap(send, "Send(queue *Queue, ", "(queue *Queue) Send(")}, "Send", "edited a.go::Queue.Send"},
		{"replaced", files{"a.go": send}, files{"a.go": total}, "Send", "orphaned"},
		{"namesake", files{"a.go": send}, files{"x/b.go": swap(total, "Total", "Send")}, "Send", "orphaned"},
		{"older copy", files{"a.go": send, "x/b.go": send}, files{"x/b.go": send}, "a.go::Send", "orphaned"},
		{"older near copy, moved", files{"a.go": send, "x/b.go": edited}, files{"y/c.go": edited}, "a.go::Send", "orphaned"},
		{"renamed beside a copy", files{"a.go": send, "x/b.go": send}, files{"a.go": post, "x/b.go": send}, "a.go::Send", "attached a.go::Post"},
		{"two new copies", files{"a.go": send}, files{"x/b.go": send, "y/b.go": send}, "Send", "orphaned"},
		{"copies in a moved folder", files{"x/a.go": send, "y/a.go": send}, files{"src/x/a.go": send, "src/y/a.go": send}, "y/a.go::Send", "attached src/y/a.go::Send"},
		{"too short", files{"a.go": "func A() {}"}, files{"a.go": "func B() {}"}, "A", "orphaned"},
		{"twin renumbered", files{"a.go": initOne}, files{"a.go": initTwo + initOne}, "init", "attached a.go::init#2"},
		{"twin removed", files{"a.go": initOne + initTwo}, files{"a.go": initTwo}, "a.go:2", "orphaned"},
		{"file renamed", files{"a.go": send + total}, files{"x/b.go": send + total}, "a.go", "attached x/b.go"},
		{"indentation as syntax", files{"a.py": indented}, files{"a.py": swap(indented, "        b", "    b")}, "f", "edited a.py::f"},
		{"indentation as layout", files{"a.py": indented}, files{"a.py": swap(indented, "    ", "\t")}, "f", "attached a.py::f"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var pinned *anchor.Anchor
			view(t, c.before, func(g *graph.Graph) {
				var err error
				pinned, err = anchor.NewFollower(g).Pin(t.Context(), g.Resolve(c.symbol)[0])
				must(t, err)
			})
			view(t, c.after, func(g *graph.Graph) {
				follower := anchor.NewFollower(g)
				seen, err := follower.Follow(t.Context(), pinned, nil)
				must(t, err)
				got := string(seen.Status)
				if seen.Status != anchor.Orphaned {
					if got += " " + g.QualifiedName(seen.Node); !follower.MayLeadTo([]graph.Node{seen.Node})(pinned, nil) {
						t.Error("a mention would miss it")
					}
				}
				if got != c.want {
					t.Errorf("got %s, want %s", got, c.want)
				}
			})
		})
	}
}
