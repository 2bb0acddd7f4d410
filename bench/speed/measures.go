//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// settle outlasts the time for which tools distrust a new file's stamp.
const settle = 3 * time.Second

func (b *bench) copyOf(c *corpus) (string, error) {
	dir, err := os.MkdirTemp(b.scratch, "corpus-")
	if err == nil {
		err = os.CopyFS(dir, os.DirFS(c.dir))
	}
	syscall.Sync()
	time.Sleep(settle)
	return dir, err
}

// emptyCache points Goshawk at a new cache folder.
func (b *bench) emptyCache() (string, error) {
	cache, err := os.MkdirTemp(b.scratch, "cache-")
	b.goshawk.env = []string{"GOSHAWK_CACHE_DIR=" + cache}
	return cache, err
}

// indexOnce measures a cold index, and keeps nothing.
func (b *bench) indexOnce(goshawk program, dir string) (cost, error) {
	cache := filepath.Join(b.scratch, "once")
	goshawk.env = []string{"GOSHAWK_CACHE_DIR=" + cache}
	spent, err := goshawk.measure(dir, "index", ".")
	return spent, errors.Join(err, os.RemoveAll(cache))
}

// coldIndexes lets Goshawk and codegraph take turns at indexing their copies, and leaves codegraph's last index.
func (b *bench) coldIndexes(ourDir, theirDir string) (ours, theirs cost, err error) {
	var ourRuns, theirRuns costs
	for range b.rounds {
		err := errors.Join(ourRuns.add(b.indexOnce(b.goshawk, ourDir)), os.RemoveAll(filepath.Join(theirDir, ".codegraph")),
			theirRuns.add(b.codegraph.measure(theirDir, "init", "-y", ".")))
		if err != nil {
			return cost{}, cost{}, err
		}
	}
	return ourRuns.median(), theirRuns.median(), nil
}

// coldIndex builds the index that later measures use.
func (b *bench) coldIndex(c *corpus, dir string, sizeTarget float64) (cost, error) {
	cache, err := b.emptyCache()
	if err != nil {
		return cost{}, err
	}
	spent, err := b.goshawk.measure(dir, "index", ".")
	if err != nil {
		return cost{}, err
	}
	_, size, err := listFiles(cache)
	c.print(row{"index size", megabytes, size, c.bytes, "source", sizeTarget})
	return spent, err
}

// timings are one tool's warm figures, in seconds.
type timings struct{ handshake, locate, callers, edit, editGraph float64 }

// compare measures Goshawk and codegraph on one corpus, one after the other.
func (b *bench) compare(dir string) error {
	c, err := survey(dir)
	if err != nil {
		return err
	}
	ourDir, err := b.copyOf(c)
	if err != nil {
		return err
	}
	theirDir, err := b.copyOf(c)
	if err != nil {
		return err
	}
	firstCost, err := b.coldIndex(c, ourDir, 0)
	if err != nil {
		return err
	}
	if err := b.reuse(c, ourDir, theirDir, firstCost); err != nil {
		return err
	}
	ourCost, theirCost, err := b.coldIndexes(ourDir, theirDir)
	if err != nil {
		return err
	}
	b.cpuPerMB = ourCost.cpu / c.bytes * 1e6
	c.print(row{"cold index, CPU", seconds, ourCost.cpu, theirCost.cpu, "codegraph", c.language.cpuTarget})
	c.print(row{"cold index, wall", seconds, ourCost.wall, theirCost.wall, "codegraph", 0})
	c.print(row{"cold index, peak memory", megabytes, ourCost.peak, theirCost.peak, "codegraph", 4})
	c.print(row{"cold index, peak memory with shared pages once", megabytes, ourCost.peakShared, theirCost.peakShared, "codegraph", 0})

	ours, traced, err := b.warmGoshawk(c, ourDir)
	if err != nil {
		return err
	}
	theirs, err := b.warmCodegraph(c, theirDir, traced)
	if err != nil {
		return err
	}
	c.print(row{"handshake", seconds, ours.handshake, theirs.handshake, "codegraph", 0})
	c.print(row{"warm locate", seconds, ours.locate, theirs.locate, "codegraph explore", 20})
	c.print(row{"warm callers", seconds, ours.callers, theirs.callers, "codegraph callers", 1})
	c.print(row{"edit to locate's answer", seconds, ours.edit, theirs.edit, "codegraph sync", 50})
	c.print(row{"edit to the graph's answer", seconds, ours.editGraph, theirs.edit, "codegraph sync", 50})
	return nil
}

// reuse compares a cold index with that of a second copy, and with one imported into an empty cache.
func (b *bench) reuse(c *corpus, indexed, second string, cold cost) error {
	borrowed, err := b.goshawk.measure(second, "index", ".")
	if err != nil {
		return err
	}
	artifact, elsewhere := filepath.Join(b.scratch, "artifact"), b.goshawk
	elsewhere.env = []string{"GOSHAWK_CACHE_DIR=" + artifact + "-cache"}
	if _, err := b.goshawk.output(indexed, "export", artifact); err != nil {
		return err
	}
	imported, err := elsewhere.measure(second, "import", artifact)
	c.print(row{"second copy, CPU", seconds, borrowed.cpu, cold.cpu, "cold index", 10})
	c.print(row{"import, CPU", seconds, imported.cpu, cold.cpu, "cold index", 0})
	return errors.Join(err, os.RemoveAll(artifact+"-cache"))
}

// warm asks each question once unmeasured, and then returns the median over all rounds and questions.
func (b *bench) warm(questions []string, ask func(string) (string, error)) (float64, error) {
	step := func(i int) error {
		_, err := ask(questions[i%len(questions)])
		return err
	}
	if _, err := median(len(questions), step); err != nil {
		return 0, err
	}
	return median(b.rounds*len(questions), step)
}

// warmGoshawk also returns the names that it could trace: not all are functions of the project.
func (b *bench) warmGoshawk(c *corpus, dir string) (t timings, traced []string, err error) {
	s, err := b.goshawk.serve(dir, "serve", "--repo", dir)
	if err != nil {
		return t, nil, err
	}
	defer func() { err = errors.Join(err, s.close()) }()
	t.handshake = s.handshake
	locate := func(query string) (string, error) { return s.call("locate", object{"query": query}) }
	callers := func(name string) (string, error) {
		return s.call("trace_path", object{"function_name": name, "direction": "inbound", "depth": 1})
	}
	if t.locate, err = b.warm(c.questions(), locate); err != nil {
		return t, nil, err
	}
	for _, name := range c.names {
		if _, err := callers(name); err == nil {
			traced = append(traced, name)
		} else if !errors.Is(err, errRefused) {
			return t, nil, err
		}
	}
	if len(traced) == 0 {
		return t, nil, errors.New("trace_path knew none of the names")
	}
	if t.callers, err = b.warm(traced, callers); err != nil {
		return t, nil, err
	}
	if t.edit, err = b.editToAnswer(c, dir, 0, locate); err != nil {
		return t, nil, err
	}
	t.editGraph, err = b.editToAnswer(c, dir, b.rounds, callers)
	return t, traced, err
}

func (b *bench) editToAnswer(c *corpus, dir string, firstSerial int, ask func(string) (string, error)) (float64, error) {
	return median(b.rounds, func(round int) error {
		name, err := c.addFunction(dir, firstSerial+round)
		if err != nil {
			return err
		}
		answer, err := ask(name)
		if err == nil && (!strings.Contains(answer, name) || !strings.Contains(answer, c.edited)) {
			err = fmt.Errorf("the answer lacks %s, just added to %s: %s", name, c.edited, answer)
		}
		return err
	})
}

func (b *bench) warmCodegraph(c *corpus, dir string, traced []string) (t timings, err error) {
	t.edit, err = median(b.rounds, func(round int) error {
		if _, err := c.addFunction(dir, round); err != nil {
			return err
		}
		_, err := b.codegraph.output(dir, "sync", ".")
		return err
	})
	if err != nil {
		return t, err
	}
	s, err := b.codegraph.serve(dir, "serve", "--mcp", "--path", dir)
	if err != nil {
		return t, err
	}
	defer func() { err = errors.Join(err, s.close()) }()
	t.handshake = s.handshake
	t.locate, err = b.warm(c.questions(), func(query string) (string, error) { return s.call("codegraph_explore", object{"query": query}) })
	if err != nil {
		return t, err
	}
	t.callers, err = b.warm(traced, func(name string) (string, error) { return s.call("codegraph_callers", object{"symbol": name}) })
	return t, err
}

// scale measures Goshawk on a huge tree, against fixed limits and ripgrep.
func (b *bench) scale(source string) (err error) {
	c, err := survey(source)
	if err != nil {
		return err
	}
	dir, err := b.copyOf(c)
	if err != nil {
		return err
	}
	if err := b.firstAnswer(c, dir); err != nil {
		return err
	}
	spent, err := b.coldIndex(c, dir, 1)
	if err != nil {
		return err
	}
	c.print(row{"cold index, peak memory", megabytes, spent.peak, 2.5e9, "limit", 1})
	c.print(row{fmt.Sprintf("cold index, CPU per MB (%s in all)", seconds(spent.cpu)), seconds, spent.cpu / c.bytes * 1e6, b.cpuPerMB, "last corpus", 1 / 1.5})
	s, err := b.goshawk.serve(dir, "serve", "--repo", dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.close()) }()
	return b.search(c, dir, s)
}

func (b *bench) firstAnswer(c *corpus, dir string) (err error) {
	if _, err := b.emptyCache(); err != nil {
		return err
	}
	s, err := b.goshawk.serve(dir, "serve", "--repo", dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.close()) }()
	start := time.Now()
	answer, err := s.call("locate", object{"query": c.questions()[0]})
	if err != nil {
		return err
	}
	measure := "first answer, with no index"
	if strings.Contains(answer, "complete: false") {
		measure += " (partial)"
	}
	c.print(row{measure, seconds, time.Since(start).Seconds(), 45, "limit", 1})
	c.print(row{"handshake, with no index", seconds, s.handshake, 10, "limit", 1})
	return nil
}

// search compares search_code with ripgrep on the rarest names, whose matches must be the same lines.
func (b *bench) search(c *corpus, dir string, s *session) error {
	const wanted, rare = 5, 100
	ours := func(word string) (string, error) {
		return s.call("search_code", object{"pattern": word, "limit": rare, "format": "json"})
	}
	theirs := func(word string) (string, error) {
		out, err := b.ripgrep.output(dir, "--fixed-strings", "--line-number", "--null", "--hidden", "--no-require-git", "--glob=!.git", word, ".")
		return string(out), err
	}
	var words []string
	for _, word := range c.names {
		expected, err := theirs(word)
		if err != nil {
			return err
		}
		if strings.Count(expected, "\n") > rare {
			continue
		}
		found, err := ours(word)
		if err == nil {
			err = sameMatches(found, expected)
		}
		if err != nil {
			return fmt.Errorf("searching for %s: %w", word, err)
		}
		if words = append(words, word); len(words) == wanted {
			break
		}
	}
	if len(words) == 0 {
		return errors.New("none of the names is rare")
	}
	ourTime, err := b.warm(words, ours)
	if err != nil {
		return err
	}
	theirTime, err := b.warm(words, theirs)
	if err == nil {
		c.print(row{"warm search_code, same matches", seconds, ourTime, theirTime, "ripgrep", 20})
	}
	return err
}

func sameMatches(goshawk, ripgrep string) error {
	var answer struct {
		Matches []struct {
			Path string
			Line int
		}
	}
	if err := json.Unmarshal([]byte(goshawk), &answer); err != nil {
		return err
	}
	var ours, theirs []string
	for _, match := range answer.Matches {
		ours = append(ours, fmt.Sprintf("%s:%d", match.Path, match.Line))
	}
	for line := range strings.Lines(ripgrep) {
		path, rest, _ := strings.Cut(line, "\x00")
		number, _, _ := strings.Cut(rest, ":")
		theirs = append(theirs, filepath.Clean(path)+":"+number)
	}
	slices.Sort(ours)
	slices.Sort(theirs)
	if !slices.Equal(ours, theirs) {
		return fmt.Errorf("search_code found %v, and ripgrep %v", ours, theirs)
	}
	return nil
}
