//go:build linux

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"goshawk/internal/model"
)

// tierOptions are the flags of the verb tiers. Other settings come from GOSHAWK_ variables.
type tierOptions struct {
	server, scoutModel, deepModel, exchanges, modes string
	serverPID, questions                            int
}

func (o *tierOptions) register(flags *flag.FlagSet) {
	flags.StringVar(&o.server, "server", "", "the model server, such as http://127.0.0.1:8080/v1")
	flags.IntVar(&o.serverPID, "server-pid", 0, "its process, to count its CPU time")
	flags.StringVar(&o.scoutModel, "scout-model", "", "the model for Scout")
	flags.StringVar(&o.deepModel, "deep-model", "", "the model for Deep")
	flags.StringVar(&o.exchanges, "exchanges", "", "the file that keeps the server's replies, from which a run resumes")
	flags.StringVar(&o.modes, "modes", "fast,deep,auto", "the modes to set beside Tier 0")
	flags.IntVar(&o.questions, "questions", 40, "how many questions to take, evenly spaced")
}

// placed is a question and the folder that it is about.
type placed struct {
	question
	root string
}

// tierAnswer is what locate said in one mode, and what that cost.
type tierAnswer struct {
	Citations []struct {
		Path  string
		Start int `json:"start_line"`
		End   int `json:"end_line"`
	}
	Tiers []int       `json:"tiers_run"`
	Usage model.Usage `json:"model_usage"`
	Notes []string

	// rank is that of the first right citation, from 0, or -1.
	rank      int
	wall, cpu float64
}

const indexOnly = "tier 0"

// tiers asks each question with no model and in each mode, and compares the answers.
func tiers(o options, set string) error {
	if o.binary == "" || o.tiers.server == "" || o.tiers.exchanges == "" {
		return errors.New("tiers needs -binary, -server and -exchanges")
	}
	questions, err := sample(o, set)
	if err != nil {
		return err
	}
	between, err := newReplay(o.tiers.server, o.tiers.exchanges, o.tiers.serverPID)
	if err != nil {
		return err
	}
	proxy := httptest.NewServer(between)
	defer proxy.Close()
	modes := append([]string{indexOnly}, strings.Split(o.tiers.modes, ",")...)
	answers := map[string][]tierAnswer{}
	for i, q := range questions {
		// The first asking builds the index, and is not counted.
		if _, err := askTier(o, q, indexOnly, ""); err != nil {
			return err
		}
		for _, mode := range modes {
			a, err := askTier(o, q, mode, proxy.URL)
			if err != nil {
				return err
			}
			skipped, cpu := between.take()
			a.wall, a.cpu = a.wall+skipped, cpu
			answers[mode] = append(answers[mode], a)
			fmt.Fprintf(os.Stderr, "%d/%d %s %s: rank %d, tiers %v, %.1f s, server %.1f CPU-s %q\n", i+1, len(questions), q.ID, mode, a.rank+1, a.Tiers, a.wall, a.cpu, a.Notes)
		}
	}
	return printTiers(modes, answers)
}

func sample(o options, set string) (chosen []placed, err error) {
	var all []placed
	err = walk(o, set, func(t tree) error {
		if t.commit != "" {
			return errors.New("tiers takes only sets that need no checkouts of commits")
		}
		for _, q := range t.questions {
			if len(q.Targets) > 0 {
				all = append(all, placed{q, t.root})
			}
		}
		return nil
	})
	count := min(o.tiers.questions, len(all))
	for i := range count {
		chosen = append(chosen, all[i*len(all)/count])
	}
	return chosen, err
}

func askTier(o options, q placed, mode, server string) (a tierAnswer, err error) {
	if mode == indexOnly {
		mode, server = "auto", ""
	}
	command := exec.Command(o.binary, "locate", "--json", "--repo", q.root, "--mode", mode, "--", q.Query)
	command.Stderr = os.Stderr
	command.Env = append(os.Environ(), "GOSHAWK_CONFIG="+os.DevNull, "GOSHAWK_LM_API_BASE="+server,
		"GOSHAWK_SCOUT_MODEL="+o.tiers.scoutModel, "GOSHAWK_DEEP_MODEL="+cmp.Or(o.tiers.deepModel, o.tiers.scoutModel),
		// Time is measured here, so it must not cut an answer short.
		"GOSHAWK_LM_HTTP_TIMEOUT_S=86400", "GOSHAWK_SCOUT_TIMEOUT_S=86400", "GOSHAWK_DEEP_TIMEOUT_S=86400")
	start := time.Now()
	out, err := command.Output()
	if a.wall = time.Since(start).Seconds(); err == nil {
		err = json.Unmarshal(out, &a)
	}
	if err != nil {
		return a, fmt.Errorf("%s: %w", q.ID, err)
	}
	var citations []span
	for _, c := range a.Citations {
		citations = append(citations, span(c))
	}
	a.rank = firstHit(q.question, citations)
	return a, nil
}

// printTiers gives counts of questions, and the mean costs of those that went to a model.
func printTiers(modes []string, answers map[string][]tierAnswer) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "mode\tquestions\thit@1\thit@5\thit@8\tbetter\tworse\tScout\tDeep\twall s\tserver CPU-s\ttokens in\ttokens out")
	notes := map[string]int{}
	for _, mode := range modes {
		count := map[string]float64{}
		for i, a := range answers[mode] {
			// As unsigned numbers, a miss ranks last.
			rank, before := uint(a.rank), uint(answers[indexOnly][i].rank)
			costs := mode == indexOnly || len(a.Tiers) > 1
			for name, holds := range map[string]bool{"1": rank < 1, "5": rank < 5, "8": rank < 8, "better": rank < before, "worse": rank > before,
				"scout": slices.Contains(a.Tiers, 1), "deep": slices.Contains(a.Tiers, 2), "costs": costs} {
				if holds {
					count[name]++
				}
			}
			if costs {
				count["wall"], count["cpu"] = count["wall"]+a.wall, count["cpu"]+a.cpu
				count["in"], count["out"] = count["in"]+float64(a.Usage.PromptTokens), count["out"]+float64(a.Usage.CompletionTokens)
			}
			for _, note := range a.Notes {
				notes[mode+": "+note]++
			}
		}
		n := max(count["costs"], 1)
		fmt.Fprintf(table, "%s\t%d\t%v\t%v\t%v\t%v\t%v\t%v\t%v\t%.2f\t%.1f\t%.0f\t%.0f\n", mode, len(answers[mode]), count["1"], count["5"], count["8"],
			count["better"], count["worse"], count["scout"], count["deep"], count["wall"]/n, count["cpu"]/n, count["in"]/n, count["out"]/n)
	}
	err := table.Flush()
	for _, note := range slices.Sorted(maps.Keys(notes)) {
		fmt.Printf("%3d %s\n", notes[note], note)
	}
	return err
}
