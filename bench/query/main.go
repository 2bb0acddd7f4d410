// Command query measures warm Cypher queries on a tree, such as all of Linux,
// against two targets:
//
//   - a query anchored on a name takes under twice the time of the same trace_path;
//   - the top 20 by fan-in streams: it runs within a memory limit of 64 KiB.
//
// It calls the tools as a server does, but with no transport to hide the
// difference between them. It uses the index in the usual cache, building it if
// need be, and exits with 1 if a target is missed.
//
//	go run ./query TREE
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"time"

	"goshawk/internal/cypher"
	"goshawk/internal/cypher/codegraph"
	"goshawk/internal/index"
	"goshawk/internal/project"
	"goshawk/internal/settings"
	"goshawk/internal/tools"
)

const (
	callers = `MATCH (a)-[c:CALLS]->(:Function|Method {name: $name})
		RETURN a.qualified_name, a.start_line, a.end_line, c.line`
	fanIn = `MATCH (f)<-[:CALLS]-() RETURN f.qualified_name AS name, count(*) AS callers
		ORDER BY callers DESC, name LIMIT 20`
	// anchors are functions with a name of their own and a page of callers or fewer.
	anchors = `MATCH (f:Function|Method) WHERE id(f) % 7 = 0 AND 3 <= COUNT { (f)<-[:CALLS]-() } <= 40
		AND COUNT { (g {name: f.name}) } = 1 RETURN f.name LIMIT 2000`

	sampledNames, rounds = 50, 20
	streamingMemory      = 64 << 10
)

type arguments = map[string]any

func main() {
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() != 1 {
		log.Fatal("usage: query TREE")
	}
	names, err := measureWholeGraph(flag.Arg(0))
	if err == nil {
		err = measureAnchored(flag.Arg(0), names)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// measureWholeGraph also returns the names to anchor on.
func measureWholeGraph(tree string) (names []string, err error) {
	config, err := settings.Load(tree)
	if err != nil {
		return nil, err
	}
	p, err := project.Open(tree, config, project.Options{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, p.Close()) }()
	ctx := context.Background()
	err = p.View(ctx, project.Need{}, func(s *index.Snapshot) error {
		schema := codegraph.Of(s).Schema()
		fmt.Printf("about %d nodes, %d %s edges\n", schema.Nodes, schema.EdgeTypes[0].Count, schema.EdgeTypes[0].Name)
		for _, state := range []string{"first", "warm"} {
			var top *cypher.Result
			elapsed, peak := watchHeap(func() {
				top, err = cypher.Run(ctx, codegraph.Of(s), fanIn, cypher.Options{Limits: cypher.Limits{Memory: streamingMemory}})
			})
			if err != nil || len(top.Rows) == 0 {
				return errors.Join(errors.New("the fan-in query gave no rows"), err)
			}
			fmt.Printf("top 20 by fan-in, %s, within a query limit of %d KiB: %v; peak Go heap %d MiB; first row %s\n",
				state, streamingMemory>>10, elapsed.Round(time.Millisecond), peak>>20, cypher.Format(top.Rows[0]))
		}
		found, err := cypher.Run(ctx, codegraph.Of(s), anchors, cypher.Options{})
		for i := 0; err == nil && i < len(found.Rows); i += len(found.Rows)/sampledNames + 1 {
			names = append(names, strings.Clone(found.Rows[i][0].(string)))
		}
		return err
	})
	return names, err
}

// watchHeap times work and samples the size of the heap, garbage included, as it runs.
func watchHeap(work func()) (elapsed time.Duration, peak uint64) {
	runtime.GC()
	done, highest := make(chan struct{}), make(chan uint64)
	go func() {
		sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for peak := uint64(0); ; {
			metrics.Read(sample)
			peak = max(peak, sample[0].Value.Uint64())
			select {
			case <-done:
				highest <- peak
				return
			case <-time.After(5 * time.Millisecond):
			}
		}
	}()
	start := time.Now()
	work()
	elapsed = time.Since(start)
	close(done)
	return elapsed, <-highest
}

func measureAnchored(tree string, names []string) error {
	if len(names) == 0 {
		return errors.New("no function has a few callers and a name of its own")
	}
	host, err := tools.NewHost(project.KnownFolders, tree)
	if err != nil {
		return err
	}
	defer host.Close()
	var traces, queries []time.Duration
	for round := range 1 + rounds {
		for _, name := range names {
			trace, traceErr := timeCall(host, "trace_path", arguments{"function_name": name, "direction": "inbound", "depth": 1, "include_tests": true})
			query, queryErr := timeCall(host, "query_graph", arguments{"query": callers, "params": arguments{"name": name}})
			if err := errors.Join(traceErr, queryErr); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			if round > 0 {
				traces, queries = append(traces, trace), append(queries, query)
			}
		}
	}
	ratio := float64(median(queries)) / float64(median(traces))
	fmt.Printf("callers of %d names, median: query_graph %v, trace_path %v, ratio %.2f\n", len(names), median(queries), median(traces), ratio)
	if ratio >= 2 {
		return errors.New("the ratio should be under 2")
	}
	return nil
}

func timeCall(host *tools.Host, name string, args arguments) (time.Duration, error) {
	tool, err := tools.Find(name)
	if err != nil {
		return 0, err
	}
	encoded, err := json.Marshal(args)
	if err != nil {
		return 0, err
	}
	start := time.Now()
	answer, err := host.Run(context.Background(), tools.Request{Tool: tool, Arguments: encoded})
	if err == nil {
		_, err = answer.Text(tools.Style{})
	}
	return time.Since(start), err
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}
