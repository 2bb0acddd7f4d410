//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	soakers = 8
	// The first soakers are servers, of which the very first is never killed. The rest are commands.
	soakServers = 5
	// memoryCap bounds each process's data, in bytes.
	memoryCap   = 1 << 30
	checkpoints = 10
	// Past the first checkpoints, which warm up, nothing may grow by more than this factor.
	warmUpCheckpoints, allowedGrowth = 3, 1.5
)

// soak is eight processes asking about one tree while it changes, and while they are killed.
type soak struct {
	*bench
	*corpus
	dir, cache string
	git        program
	sources    []file
	// calm is held by whoever changes the tree or asks, and alone by a checkpoint.
	calm                            sync.RWMutex
	survivor                        *session
	answers, kills, switches, edits atomic.Int64
}

func (b *bench) soak(source string, duration time.Duration) (err error) {
	s := &soak{bench: b, git: program{path: "git", home: b.goshawk.home}}
	if s.corpus, err = survey(source); err != nil {
		return err
	}
	if s.dir, err = b.copyOf(s.corpus); err != nil {
		return err
	}
	if s.cache, err = b.emptyCache(); err != nil {
		return err
	}
	if err := s.makeBranches(); err != nil {
		return err
	}
	b.goshawk.launcher = []string{"prlimit", fmt.Sprint("--data=", memoryCap)}
	if s.survivor, err = s.startServer(); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(context.Background())
	ctx, stop := context.WithCancel(ctx)
	for id := range soakers {
		group.Go(func() error { return s.ask(ctx, id) })
	}
	group.Go(func() error { return s.churn(ctx) })
	group.Go(func() error { defer stop(); return s.watch(ctx, duration) })
	err = errors.Join(group.Wait(), s.survivor.close())
	if err == nil {
		fmt.Printf("\n%d answers checked, %d kills, %d branch switches, %d edits: none wrong or stale, and no orphan.\n",
			s.answers.Load(), s.kills.Load(), s.switches.Load(), s.edits.Load())
	}
	return err
}

func (s *soak) runGit(args ...string) error {
	_, err := s.git.output(s.dir, slices.Concat([]string{"-c", "user.name=soak", "-c", "user.email=soak@example.com", "-c", "gc.auto=0"}, args)...)
	return err
}

// makeBranches leaves a branch in which a tenth of the files are changed and as many are gone.
func (s *soak) makeBranches() error {
	all, _, err := listFiles(s.dir)
	s.sources = slices.DeleteFunc(all, func(f file) bool { return filepath.Ext(f.path) != s.language.extension })
	err = errors.Join(err, os.RemoveAll(filepath.Join(s.dir, ".git")), s.runGit("init", "-b", "one"), s.runGit("add", "-A"),
		s.runGit("commit", "-m", "One"), s.runGit("checkout", "-b", "two"))
	for i := 1; i < len(s.sources); i += 10 {
		err = errors.Join(err, s.appendFunction(s.sources[i].path, fmt.Sprint("branchOnly", i)), os.Remove(filepath.Join(s.dir, s.sources[i-1].path)))
	}
	return errors.Join(err, s.runGit("commit", "-am", "Two"))
}

func (s *soak) appendFunction(path, name string) error {
	f, err := os.OpenFile(filepath.Join(s.dir, path), os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(f, s.language.function, name)
	return errors.Join(err, f.Close())
}

func (s *soak) startServer() (*session, error) {
	return s.goshawk.serve(s.dir, "serve", "--repo", s.dir)
}

// repeat runs a step, never during a checkpoint, until it fails or the soak ends.
func (s *soak) repeat(ctx context.Context, pause time.Duration, step func(round int) error) error {
	for round := 0; ctx.Err() == nil; round++ {
		s.calm.RLock()
		err := step(round)
		s.calm.RUnlock()
		if err != nil {
			return err
		}
		time.Sleep(rand.N(pause))
	}
	return nil
}

// churn switches branches, and edits many files at once.
func (s *soak) churn(ctx context.Context) error {
	const stormFiles = 100
	return s.repeat(ctx, 2*time.Second, func(round int) error {
		if round%2 == 0 {
			s.switches.Add(1)
			return s.runGit("checkout", "--force", []string{"one", "two"}[round/2%2])
		}
		for i := range stormFiles {
			if err := s.appendFunction(s.sources[rand.N(len(s.sources))].path, fmt.Sprint("storm", i)); err == nil {
				s.edits.Add(1)
			} else if !errors.Is(err, os.ErrNotExist) {
				return err
			}
		}
		return nil
	})
}

// ask rewrites a file of its own, and expects its very next answer to hold the new name and not the old.
func (s *soak) ask(ctx context.Context, id int) (err error) {
	var server *session
	if id == 0 {
		server = s.survivor
	}
	defer func() {
		if id != 0 && server != nil {
			server.kill()
		}
	}()
	path, prefix := filepath.Join(filepath.Dir(s.edited), fmt.Sprint("soak", id, s.language.extension)), fmt.Sprintf("soakProbe%dRound", id)
	return s.repeat(ctx, 100*time.Millisecond, func(round int) error {
		name := fmt.Sprint(prefix, round, "End")
		if err := os.WriteFile(filepath.Join(s.dir, path), fmt.Appendf(nil, s.language.header+s.language.function, name), 0o600); err != nil {
			return err
		}
		if server == nil && id < soakServers {
			if server, err = s.startServer(); err != nil {
				return err
			}
		}
		question := []struct {
			tool      string
			arguments object
		}{
			{"search_code", object{"pattern": prefix}},
			{"search_graph", object{"name_pattern": "^" + prefix}},
			{"query_graph", object{"query": "MATCH (f:Function {file_path: '" + path + "'}) RETURN f.name"}},
		}[round%3]
		if id != 0 && rand.N(20) == 0 {
			s.kills.Add(1)
			s.askAndKill(server, question.tool, question.arguments)
			server = nil
			return nil
		}
		call := s.goshawk.caller(s.dir)
		if server != nil {
			call = server.call
		}
		answer, err := call(question.tool, question.arguments)
		if s.answers.Add(1); err == nil && (!strings.Contains(answer, name) || strings.Count(answer, prefix) != strings.Count(answer, name)) {
			err = fmt.Errorf("%s should hold %s alone: %s", question.tool, name, answer)
		}
		return err
	})
}

// askAndKill ends a server, or else a command, somewhere in the middle of a call.
func (s *soak) askAndKill(server *session, tool string, arguments object) {
	delay := rand.N(100 * time.Millisecond)
	if server != nil {
		time.AfterFunc(delay, func() { _ = server.server.Process.Kill() })
		_, _ = server.call(tool, arguments)
		server.kill()
	} else if command := s.goshawk.command(s.dir, "index"); command.Start() == nil {
		time.Sleep(delay)
		_, _ = command.Process.Kill(), command.Wait()
	}
}

// watch stops the world now and then, to compare the graph with a new index's and to measure growth.
func (s *soak) watch(ctx context.Context, duration time.Duration) error {
	fmt.Println("| Time | Answers | Heap of the oldest server | Its descriptors | Cache |\n|---|---|---|---|---|")
	var warm [3]float64
	for i := range checkpoints {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(duration / checkpoints):
		}
		used, err := s.checkpoint()
		if err != nil {
			return err
		}
		fmt.Printf("| %v | %d | %s | %.0f | %s |\n", duration*time.Duration(i+1)/checkpoints, s.answers.Load(), megabytes(used[0]), used[1], megabytes(used[2]))
		for k, name := range []string{"memory", "descriptors", "disk"} {
			if i < warmUpCheckpoints {
				warm[k] = max(warm[k], used[k])
			} else if i == checkpoints-1 && used[k] > allowedGrowth*warm[k] {
				return fmt.Errorf("the use of %s grew", name)
			}
		}
	}
	return nil
}

func (s *soak) checkpoint() (used [3]float64, err error) {
	s.calm.Lock()
	defer s.calm.Unlock()
	everything := object{"format": "json", "max_rows": 1_000_000, "query": "MATCH (a)-[e:CALLS|MAY_CALL|IMPORTS|DEFINES]->(b) " +
		"RETURN a.file_path AS file, count(e), sum(a.start_line + b.end_line), sum(size(b.qualified_name)) ORDER BY file"}
	got, err := s.survivor.call("query_graph", everything)
	if err != nil {
		return used, err
	}
	fresh := s.goshawk
	fresh.env = []string{"GOSHAWK_CACHE_DIR=" + s.cache + "-fresh"}
	want, err := fresh.caller(s.dir)("query_graph", everything)
	if err = errors.Join(err, os.RemoveAll(s.cache+"-fresh")); err != nil {
		return used, err
	}
	rows := func(answer string) string { table, _, _ := strings.Cut(answer, `"project"`); return table }
	if rows(got) != rows(want) || !strings.Contains(got, s.language.extension) {
		return used, errors.New("the oldest server's graph is not that of a new index")
	}
	process := fmt.Sprint("/proc/", s.survivor.server.Process.Pid)
	descriptors, err := os.ReadDir(process + "/fd")
	_, size, _ := listFiles(s.cache) // a merge may still be removing files
	return [3]float64{procBytes(process+"/status", "RssAnon:"), float64(len(descriptors)), size}, err
}
