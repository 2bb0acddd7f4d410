//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// probe is one way of calling a tool. In its arguments NAME stands for a function,
// WORDS for its name as plain words, and FILE for a source file.
type probe struct {
	label, tool, arguments string
	// lookUp is set if the index holds the answer, so that it should beat a scan by lookUpTarget.
	lookUp bool
}

const lookUpTarget = 20

var probes = []probe{
	{"a name", "locate", `{"query": "NAME"}`, true},
	{"words", "locate", `{"query": "WORDS"}`, true},
	{"", "context_search", `{"query": "WORDS"}`, true},
	{"no model", "ask", `{"query": "WORDS"}`, true},
	{"lines", "read", `{"path": "FILE", "start": 1, "end": 40}`, true},
	{"", "get_code_snippet", `{"qualified_name": "NAME"}`, true},
	{"a word", "search_code", `{"pattern": "NAME"}`, true},
	{"a regular expression", "search_code", `{"pattern": "NAME\\s*\\(", "regex": true}`, true},
	{"a common word", "search_code", `{"pattern": "return"}`, false},
	{"a name", "search_graph", `{"name_pattern": "^NAME$"}`, true},
	{"part of a name", "search_graph", `{"name_pattern": ".*NAME.*"}`, false},
	{"words", "search_graph", `{"query": "WORDS"}`, true},
	{"", "trace_path", `{"function_name": "NAME"}`, true},
	{"callers", "query_graph", `{"query": "MATCH (a)-[:CALLS]->(f {name: 'NAME'}) RETURN a.name"}`, true},
	{"", "get_graph_schema", `{}`, false},
	{"", "get_architecture", `{}`, false},
	{"", "detect_changes", `{}`, false},
	{"", "check_index_coverage", `{"paths": ["FILE"]}`, true},
	{"", "index_repository", `{}`, false},
	{"", "index_status", `{}`, false},
	{"", "list_projects", `{}`, false},
	{"", "record_memory", `{"kind": "summary", "title": "WORDS", "body": "What it is for.", "anchor": "NAME"}`, false},
	{"", "search_memory", `{"query": "WORDS"}`, true},
	{"", "manage_adr", `{"mode": "get"}`, false},
	{"", "ingest_traces", `{"traces": [{"caller": "NAME", "callee": "NAME", "count": 1}]}`, false},
	{"", "setup_workspace", `{}`, false},
}

// caller runs a tool through one of the fronts.
type caller func(tool string, arguments object) (string, error)

// front is an interface to the tools.
type front struct {
	name string
	open func(dir string) (call caller, stop func() error, err error)
}

func (b *bench) fronts() []front {
	serving := func(start func(dir string, args ...string) (*session, error)) func(string) (caller, func() error, error) {
		return func(dir string) (caller, func() error, error) {
			s, err := start(dir, "serve", "--repo", dir, "--tool-profile", "all")
			if err != nil {
				return nil, nil, err
			}
			return s.call, s.close, nil
		}
	}
	return []front{
		{"stdio", serving(b.goshawk.serve)},
		{"HTTP", serving(b.goshawk.serveHTTP)},
		{"CLI", func(dir string) (caller, func() error, error) {
			return b.goshawk.caller(dir), func() error { return nil }, nil
		}},
		{"CLI with the daemon", func(dir string) (caller, func() error, error) {
			_, err := b.goshawk.output(dir, "daemon", "start")
			return b.goshawk.caller(dir), func() error {
				_, err := b.goshawk.output(dir, "daemon", "stop")
				return errors.Join(err, reapOrphans())
			}, err
		}},
	}
}

// sweep times every tool through every front, beside one scan of the tree by ripgrep.
func (b *bench) sweep(dir string) error {
	c, err := survey(dir)
	if err != nil {
		return err
	}
	if _, err := b.emptyCache(); err != nil {
		return err
	}
	indexing, err := b.goshawk.measure(dir, "index", ".")
	if err != nil {
		return err
	}
	if c.names, err = b.traceable(c, dir); err != nil {
		return err
	}
	scan, err := b.warm(c.names[:1], func(name string) (string, error) {
		out, err := b.ripgrep.output(dir, "--fixed-strings", "--line-number", name, ".")
		return string(out), err
	})
	if err != nil {
		return err
	}
	fmt.Printf("\n%s: a first index takes %s, and one scan by ripgrep %s. Each cell is the first call / a warm one.\n\n| Tool |", c.name, seconds(indexing.wall), seconds(scan))
	cells := make([][]string, len(probes))
	for _, f := range b.fronts() {
		fmt.Printf(" %s |", f.name)
		if err := b.sweepFront(c, f, scan, cells); err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
	}
	fmt.Printf("\n|---|%s\n", strings.Repeat("---|", len(cells[0])))
	for i, p := range probes {
		fmt.Printf("| %s | %s |\n", strings.TrimSuffix("`"+p.tool+"`, "+p.label, ", "), strings.Join(cells[i], " | "))
	}
	return nil
}

// hugeTree is the size from which a scan is slow enough for the targets to apply.
const hugeTree = 1e9

func (b *bench) sweepFront(c *corpus, f front, scan float64, cells [][]string) (err error) {
	call, stop, err := f.open(c.dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stop()) }()
	// Opening the project is no one tool's cost.
	if _, err := call("index_status", object{}); err != nil {
		return err
	}
	for i, p := range probes {
		step := func(round int) error {
			var arguments object
			n := round % len(c.names)
			text := strings.NewReplacer("NAME", c.names[n], "WORDS", c.questions()[n], "FILE", c.edited).Replace(p.arguments)
			if err := json.Unmarshal([]byte(text), &arguments); err != nil {
				return err
			}
			_, err := call(p.tool, arguments)
			return err
		}
		start := time.Now()
		if err := step(b.rounds); err != nil {
			cells[i] = append(cells[i], "failed: "+strings.Join(strings.Fields(err.Error()), " "))
			continue
		}
		first := time.Since(start).Seconds()
		warm, err := median(b.rounds, step)
		if err != nil {
			return err
		}
		cell := seconds(first) + " / " + seconds(warm)
		if c.bytes > hugeTree && (warm > scan || p.lookUp && f.name != "CLI" && warm*lookUpTarget > scan) {
			cell += " **missed**"
		}
		cells[i] = append(cells[i], cell)
	}
	return nil
}

// traceable returns those of a corpus's names that stand for one function of it.
func (b *bench) traceable(c *corpus, dir string) (names []string, err error) {
	s, err := b.goshawk.serve(dir, "serve", "--repo", dir)
	if err != nil {
		return nil, err
	}
	names = slices.DeleteFunc(slices.Clone(c.names), func(name string) bool {
		answer, err := s.call("read", object{"symbol": name, "format": "json"})
		return err != nil || strings.Contains(answer, `"suggestions"`)
	})
	if err = s.close(); err == nil && len(names) == 0 {
		err = errors.New("none of the names is a function of the project")
	}
	return names, err
}
