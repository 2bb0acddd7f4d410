package lang

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"goshawk/internal/facts"
	"goshawk/internal/lang/python"
	"goshawk/internal/lang/sitter"
)

// faulty is Python in which a string is an order to misbehave. It is made
// before init runs, so workers have it too.
var faulty = func() *Language {
	grammar := &sitter.Grammar{Language: python.Grammar().Language, Rules: sitter.Rules{
		"function_definition": sitter.Declare(sitter.Declaration{Kind: facts.Function, Name: "name"}),
		"string_content":      misbehave,
	}}
	language := &Language{ID: "faulty", grammar: func() *sitter.Grammar { return grammar }, read: func(b *facts.Builder) {
		b.Declare(facts.Decl{Name: b.Intern("fallback"), Kind: facts.Function})
	}}
	byID()[language.ID] = language
	if os.Getenv(impatientVariable) != "" {
		stallLimit = 100 * time.Millisecond
	}
	return language
}()

const impatientVariable = "GOSHAWK_TEST_IMPATIENT"

// misbehave spins, or has its process killed. Given a path, it dies only if it can delete that file.
func misbehave(w *sitter.Walker, n sitter.Node) facts.ExprID {
	order := w.Content(n)
	for order == "spin" {
		continue
	}
	if order == "die" || os.Remove(order) == nil {
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
		select {}
	}
	return 0
}

func expect(t *testing.T, f *facts.File, gap facts.Gap, first string) {
	t.Helper()
	if got := f.Text(f.Decls[1].Name); f.Gap != gap || got != first {
		t.Errorf("got %q with gap %q, want %q with gap %q", got, f.Gap, first, gap)
	}
}

func TestFileThatEndsItsWorker(t *testing.T) {
	t.Setenv(impatientVariable, "1")
	var r Reader
	defer r.Close()
	for _, order := range []string{"die", "spin"} {
		expect(t, r.Read(faulty, []byte("def f(): '"+order+"'\n")), facts.ParserDied, "fallback")
		expect(t, r.Read(faulty, []byte("def next(): pass\n")), facts.Whole, "next")
	}
}

func TestFileThatEndsItsWorkerCostsItsBatchNothing(t *testing.T) {
	var r Reader
	defer r.Close()
	delivered := 0
	for i := range 3 * batchSize / 1000 {
		name, order, gap := "f"+strconv.Itoa(i), "live", facts.Whole
		if i == 7 {
			name, order, gap = "fallback", "die", facts.ParserDied
		}
		text := fmt.Sprintf("def %s(): '%s' #%1000s", name, order, "")
		r.Queue(faulty, []byte(text), func(got []byte, f *facts.File) {
			if expect(t, f, gap, name); string(got) != text || delivered != i {
				t.Errorf("delivery %d has the text %.20q, want %.20q", delivered, got, text)
			}
			delivered++
		})
	}
	if r.Flush(); delivered != 3*batchSize/1000 {
		t.Errorf("only %d files were delivered", delivered)
	}
}

func TestIdleWorkerIsStopped(t *testing.T) {
	var r Reader
	defer r.Close()
	r.Read(faulty, []byte("def f(): pass\n"))
	if r.Read(ByID("text"), make([]byte, idleSize+1)); r.Host.worker != nil {
		t.Error("the worker still runs")
	}
	expect(t, r.Read(faulty, []byte("def g(): pass\n")), facts.Whole, "g")
}

func TestReadersShareAWorkerOnlyForLittleText(t *testing.T) {
	if (Detector{}).SharedHost(maps.All(map[string]int64{"a.ts": worthAWorker, "b.rs": 1})) != nil {
		t.Error("much text is left to one worker")
	}
	host := Detector{}.SharedHost(maps.All(map[string]int64{"a.ts": 1, "b.py": 1 << 30, "c.go": 1 << 30}))
	readers := [...]Reader{{Host: host}, {Host: host}}
	readAtOnce := func(text string, gap facts.Gap, first string) {
		var group sync.WaitGroup
		for i := range readers {
			group.Go(func() { expect(t, readers[i].Read(faulty, []byte(text)), gap, first) })
		}
		group.Wait()
	}
	readAtOnce("def f(): 'die'\n", facts.ParserDied, "fallback")
	readAtOnce("def f(): pass\n", facts.Whole, "f")
	if readers[0].Host != host || readers[1].Host != host || host.worker == nil {
		t.Error("the readers do not share a worker")
	}
	readAtOnce("def g(): pass\n"+strings.Repeat("\n", worthAWorker), facts.Whole, "g")
	if readers[0].Host == readers[1].Host || host.worker != nil {
		t.Error("the readers still share a worker")
	}
	for i := range readers {
		if readers[i].Close(); readers[i].Host.worker != nil {
			t.Error("a worker still runs")
		}
	}
}

func TestWorkerKilledMidFile(t *testing.T) {
	once := filepath.Join(t.TempDir(), "once")
	if err := os.WriteFile(once, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	var r Reader
	defer r.Close()
	expect(t, r.Read(faulty, []byte("def f(): '"+filepath.ToSlash(once)+"'\n")), facts.Whole, "f")
	if _, err := os.Stat(once); err == nil {
		t.Error("the worker was never killed")
	}
}

func TestWorkerKilledWhileIdle(t *testing.T) {
	var r Reader
	defer r.Close()
	r.Read(faulty, []byte("def f(): pass\n"))
	if err := r.Host.worker.process.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	expect(t, r.Read(faulty, []byte("def g(): pass\n")), facts.Whole, "g")
}

func TestWorkerExitsWithoutItsParent(t *testing.T) {
	w, err := startWorker()
	if err != nil {
		t.Fatal(err)
	}
	if err := w.input.Close(); err != nil { // as the system does when a process dies
		t.Fatal(err)
	}
	if err := w.process.Wait(); err != nil {
		t.Errorf("the worker ended with %v", err)
	}
}

func TestWorkerGivesTheSameFacts(t *testing.T) {
	text := []byte("# Sums.\ndef f(a: int):\n    return g(a, 'é') +\n")
	var here, there Reader
	defer here.Close()
	defer there.Close()
	want := here.parseHere(ByID("python"), text).AppendImage(nil)
	if got := there.Read(ByID("python"), text).AppendImage(nil); !bytes.Equal(got, want) {
		t.Error("the facts differ")
	}
}

func TestLimitsOfEveryGrammar(t *testing.T) {
	texts := map[string]string{
		"nested brackets":   "x = " + strings.Repeat("(\n", 200_000) + "1" + strings.Repeat(")\n", 200_000) + ";",
		"unclosed brackets": strings.Repeat("f([{\n", 70_000),
		"one long line":     strings.Repeat("a = 1;", 20<<20/6),
		"minified":          strings.Repeat(strings.Repeat("f(a,b);", 5000)+"\n", 20),
	}
	var r Reader
	defer r.Close()
	for _, language := range All() {
		for name, text := range texts {
			if language.grammar == nil {
				break
			}
			t.Run(language.ID+"/"+name, func(t *testing.T) {
				if language.ID == "php" {
					text = "<?php " + text
				}
				if gap := r.Read(language, []byte(text)).Gap; gap != facts.TooComplex && gap != facts.SyntaxErrors {
					t.Errorf("the gap is %q", gap)
				}
			})
		}
	}
}

func TestEndlessRecoveryIsCutShort(t *testing.T) {
	tokens := strings.Split("a b ( ) { } [ ] , ; : = < > class def if . => \n \n 1", " ")
	random := rand.New(rand.NewPCG(1, 2))
	text := []byte("def first(): pass\n")
	for range 100_000 {
		text = append(append(text, tokens[random.IntN(len(tokens))]...), ' ')
	}
	var r Reader
	defer r.Close()
	expect(t, r.Read(ByID("python"), text), facts.TooComplex, "first")
}

// BenchmarkGrammars reads the files under the folder in GOSHAWK_CORPUS that have a grammar, without a worker.
func BenchmarkGrammars(b *testing.B) {
	texts, size := map[*Language][][]byte{}, 0
	err := filepath.WalkDir(os.Getenv("GOSHAWK_CORPUS"), func(path string, entry fs.DirEntry, err error) error {
		if language := (Detector{}).Detect(path, nil); err == nil && entry.Type().IsRegular() && language.grammar != nil {
			text, err := os.ReadFile(path)
			texts[language], size = append(texts[language], text), size+len(text)
			return err
		}
		return err
	})
	if err != nil {
		b.Skip("GOSHAWK_CORPUS names no folder")
	}
	var r Reader
	defer r.Close()
	start := sitter.CPUTime()
	for b.Loop() {
		for language, files := range texts {
			for _, text := range files {
				r.parseHere(language, text)
			}
		}
	}
	b.ReportMetric(float64(size*b.N)/1e6/(sitter.CPUTime()-start).Seconds(), "MB/CPU-s")
}
