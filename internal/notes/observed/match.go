package observed

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"goshawk/internal/graph"
	"goshawk/internal/notes"
)

// What runtimes add to a function's name: type arguments, parameters, a method value's or a clone's suffix, Rust's hash.
var decoration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[[^\[\]]*\]|<[^<>]*>|\([^()]*\)( const)?$|-fm$|\.(cold|isra|part|constprop)(\.\d+)?$|::h[0-9a-f]{16}$`)
})

// The end of the name of a function without one of its own, after that of the declaration around it.
var anonymous = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\.(func|gowrap|deferwrap)\d+|-range\d+|::\{\{closure\}\}|::\{closure#\d+\})(\.\d+)*$`)
})

// plainName returns the name of the declaration that a frame lies in, and whether the frame is only a closure inside it.
func plainName(name string) (plain string, isClosure bool) {
	const maxName, maxNesting = 4096, 16
	plain = name[:min(len(name), maxName)]
	for range maxNesting {
		bare := decoration().ReplaceAllString(plain, "")
		next := anonymous().ReplaceAllString(bare, "")
		if isClosure = isClosure || next != bare; next == plain {
			break
		}
		plain = next
	}
	return plain, isClosure
}

// match is what a frame may be.
type match struct {
	// nodes has one element if the frame is matched.
	nodes []graph.Node
	// A closure's calls belong to the declaration around it, but a call of it is no call of that.
	isClosure bool
}

// matchFrames finds the symbols that a trace's frames name. It passes over the ambiguous ones.
func matchFrames(g *graph.Graph, trace *notes.Trace) []match {
	matches, placed := make([]match, len(trace.Frames)), make([][]placement, len(trace.Frames))
	// The project's folder where the program ran, or was built, shows in the frames whose lines agree.
	homes := map[string]bool{"": true, g.Root() + "/": true, goModule(g): true}
	for i, frame := range trace.Frames {
		var plain string
		plain, matches[i].isClosure = plainName(frame.Name)
		switch {
		case frame.Ambiguous:
		case frame.File != "":
			placed[i] = placements(g, frame, plain)
			for _, p := range placed[i] {
				homes[p.home] = homes[p.home] || p.onLine
			}
		case frame.Anchor == nil && trace.Format == pairsFormat:
			matches[i].nodes = slices.DeleteFunc(g.Resolve(frame.Name), func(n graph.Node) bool { return !n.InFile() })
			if len(matches[i].nodes) == 0 {
				matches[i].nodes = functionsNamed(g, plain)
			}
		case frame.Anchor == nil:
			matches[i].nodes = functionsNamed(g, plain)
		}
	}
	for i, candidates := range placed {
		onLine := slices.ContainsFunc(candidates, func(p placement) bool { return p.onLine })
		for _, p := range candidates {
			// Only its line says which declaration holds a closure.
			if p.onLine || !onLine && p.owned && !matches[i].isClosure && (homes[p.home] || trace.Frames[i].Line == 0 && p.inFolder) {
				matches[i].nodes = append(matches[i].nodes, p.node)
			}
		}
	}
	return matches
}

// goModule returns what Go puts before the paths of the project's packages.
func goModule(g *graph.Graph) string {
	if file, found := g.Find("go.mod"); found {
		for line := range strings.Lines(string(g.Text(file))) {
			if words := strings.Fields(line); len(words) > 1 && words[0] == "module" {
				return strings.Trim(words[1], `"`) + "/"
			}
		}
	}
	return ""
}

func lastName(plain string) string { return plain[strings.LastIndexAny(plain, `.:#/\`)+1:] }

func isCallable(g *graph.Graph, n graph.Node) bool {
	kind, _ := g.Traits(n.Symbol())
	return kind.IsCallable()
}

// functionsNamed is stricter than what a person's name gets: a span named "GET /users" is no function "users".
func functionsNamed(g *graph.Graph, plain string) []graph.Node {
	if strings.Contains(plain, " ") || len(g.Named(lastName(plain))) == 0 {
		return nil
	}
	return slices.DeleteFunc(g.Resolve(strings.TrimPrefix(plain, goModule(g))), func(n graph.Node) bool {
		return !n.IsDecl() || !isCallable(g, n) || g.Name(n) != lastName(plain)
	})
}

// placement is a function of a frame's name, in a file whose path ends as the frame's does.
type placement struct {
	node graph.Node
	// home is what the frame's path has before the project's.
	home string
	// onLine is set if it spans the frame's line, and inFolder if more than the file's name agrees.
	onLine, inFolder bool
	// owned is set unless the frame names some type or package, and not this function's type.
	owned bool
}

func placements(g *graph.Graph, frame notes.Frame, plain string) (found []placement) {
	file := path.Clean(strings.ReplaceAll(frame.File, `\`, "/"))
	name := lastName(plain)
	for _, n := range g.Named(name) {
		own := g.FilePath(n)
		p := placement{node: n, inFolder: strings.Contains(own, "/")}
		switch {
		case !isCallable(g, n):
			continue
		case strings.HasSuffix("/"+file, "/"+own):
			p.home = file[:len(file)-len(own)]
		case !strings.HasSuffix(own, "/"+file): // as from a source root
			continue
		}
		start, end := g.Span(n)
		p.owned = plain == name || strings.Contains(plain[:len(plain)-len(name)], g.ParentClass(n))
		p.onLine = start <= frame.Line && frame.Line <= end
		found = append(found, p)
	}
	return found
}
