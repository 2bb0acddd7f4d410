//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"goshawk/internal/team/store"
	"goshawk/internal/team/wire"
	"goshawk/internal/tools"
)

type object = map[string]any

var pooled = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 1024}}

func (b *bench) send(method, path, token string, body any) ([]byte, error) {
	content, raw := body.([]byte)
	if !raw {
		content, _ = json.Marshal(body) // plain data
	}
	request, err := http.NewRequest(method, b.server.url+wire.API+path, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := pooled.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s %s", path, response.Status, answer)
	}
	return answer, err
}

// ask runs a tool, whose answer must hold some text.
func (b *bench) ask(path, token string, call object, expected string) (string, error) {
	var answer tools.Rendered
	body, err := b.send(http.MethodPost, path, token, call)
	if err == nil {
		err = json.Unmarshal(body, &answer)
	}
	if err == nil && (!strings.Contains(answer.Text, expected) || strings.Contains(answer.Text, "complete: false")) {
		err = fmt.Errorf("%s %v: the answer lacks %q:\n%s", path, call, expected, answer.Text)
	}
	return answer.Text, err
}

func (w *workspace) path(rest string) string { return "/workspaces/" + w.id + rest }

// askCold times each workspace's first question to a node with an empty cache, and learns what to ask about.
func (b *bench) askCold() error {
	if err := b.server.restartEmpty(); err != nil {
		return err
	}
	var times []time.Duration
	for i := range b.workspaces {
		w, started := &b.workspaces[i], time.Now()
		text, err := b.ask(w.path("/tools/search_graph"), w.token, object{"arguments": object{"label": "Function", "limit": 100}, "form": tools.Form{JSON: true}}, "file_path")
		times = append(times, time.Since(started))
		if err == nil {
			err = json.Unmarshal([]byte(text), &struct{ Results *[]function }{&w.functions})
		}
		if err != nil {
			return err
		}
	}
	report("First answer from an empty cache", "%s", percentiles(times))
	return nil
}

func percentiles(times []time.Duration) string {
	if len(times) == 0 {
		return "none"
	}
	slices.Sort(times)
	at := func(percent int) float64 { return times[(len(times)-1)*percent/100].Seconds() * 1000 }
	return fmt.Sprintf("p50 %.1f ms, p99 %.1f ms", at(50), at(99))
}

// One question in so many follows an edit, whose upload and indexing count in its time.
const editEvery = 20

// load has clients ask without a pause, each time in a workspace taken at random.
func (b *bench) load(ctx context.Context, clients int, duration time.Duration) error {
	questions, edits := make([][]time.Duration, clients), make([][]time.Duration, clients)
	started, cpu := time.Now(), b.server.cpu()
	group, ctx := errgroup.WithContext(ctx)
	for client := range clients {
		group.Go(func() (err error) {
			random := rand.New(rand.NewPCG(uint64(clients), uint64(client)))
			for err == nil && ctx.Err() == nil && time.Since(started) < duration {
				if asked := time.Now(); random.IntN(editEvery) == 0 {
					err = b.edit(client, random)
					edits[client] = append(edits[client], time.Since(asked))
				} else {
					err = b.question(&b.workspaces[random.IntN(len(b.workspaces))], random)
					questions[client] = append(questions[client], time.Since(asked))
				}
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	asked, edited := slices.Concat(questions...), slices.Concat(edits...)
	answers := float64(len(asked) + len(edited))
	report(fmt.Sprintf("%d asking at once", clients), "%.0f answers a second, %.1f ms of server CPU each; %s; with an edit first, %s",
		answers/time.Since(started).Seconds(), 1000*(b.server.cpu()-cpu)/answers, percentiles(asked), percentiles(edited))
	report("Memory after that", "%.0f MB of heap, %.0f MB of mapped files; peak %.0f MB in all",
		b.server.memory("RssAnon"), b.server.memory("RssFile"), b.server.memory("VmHWM"))
	return nil
}

func (b *bench) question(w *workspace, random *rand.Rand) error {
	f := w.functions[random.IntN(len(w.functions))]
	tool, arguments, expected := "locate", object{"query": "where is " + f.Name + " handled"}, "confidence"
	switch random.IntN(5) {
	case 0:
		tool, arguments, expected = "search_code", object{"pattern": "func " + f.Name}, f.Name
	case 1:
		tool, arguments, expected = "trace_path", object{"function_name": f.Qualified}, f.Name
	case 2:
		tool, arguments, expected = "read", object{"path": f.Path, "start": f.Line, "end": f.Line + 40}, f.Name
	}
	_, err := b.ask(w.path("/tools/"+tool), w.token, object{"arguments": arguments, "checkouts": w.clean}, expected)
	return err
}

// edit pushes a new file to the client's own checkout, and finds it.
func (b *bench) edit(client int, random *rand.Rand) error {
	w, name := &b.workspaces[client%len(b.workspaces)], fmt.Sprint("Edited", random.Uint32())
	content := []byte("package edited\n\nfunc " + name + "() {}\n")
	var pack wire.PackWriter
	if err := pack.Add(wire.Hash(content), content); err != nil {
		return err
	}
	packed, err := pack.Finish()
	if err == nil {
		_, err = b.send(http.MethodPost, w.path("/packs"), w.token, packed)
	}
	tree, checkout := w.tree, fmt.Sprint("client", client)
	tree.Edits = wire.Manifest{{Path: "edited/edited.go", Hash: wire.Hash(content), Size: int64(len(content))}}
	if err == nil {
		_, err = b.send(http.MethodPut, w.path("/checkouts/"+checkout), w.token, wire.Push{Tree: tree})
	}
	if err == nil {
		_, err = b.ask(w.path("/tools/locate"), w.token,
			object{"arguments": object{"query": name}, "checkouts": object{w.id: wire.Checkout{ID: checkout, Tree: tree.ID()}}}, "edited/edited.go")
	}
	return err
}

// askAll times locate over every workspace at once.
func (b *bench) askAll(ctx context.Context) error {
	_, token, err := b.store.StartSession(ctx, store.Caller{Person: "reader"}, wire.Access, time.Hour)
	if err == nil {
		err = b.store.AddMember(ctx, "reader", store.All, store.Reader)
	}
	times := make([]time.Duration, 11)
	for i := 0; err == nil && i < len(times); i++ {
		started := time.Now()
		_, err = b.ask("/tools/locate", token, object{"arguments": object{"query": "where is " + b.workspaces[0].functions[i].Name + " handled"}}, "../")
		times[i] = time.Since(started)
	}
	if err == nil {
		report("`locate` over all workspaces", "first %.0f ms; then %s", times[0].Seconds()*1000, percentiles(times[1:]))
	}
	return err
}
