package encoder

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// TestMain stands in for llama-server when the binary is started as one.
func TestMain(m *testing.M) {
	if !slices.Contains(os.Args, "--embeddings") {
		m.Run()
		return
	}
	flag := func(name string) string { return os.Args[slices.Index(os.Args, name)+1] }
	if filepath.Base(flag("--model")) == "broken" {
		fmt.Fprintln(os.Stderr, "unknown model architecture")
		os.Exit(1)
	}
	panic(http.ListenAndServe(flag("--host")+":"+flag("--port"), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		data := []any{map[string]string{"id": flag("--alias")}}
		for i, text := range request.Input {
			if text == "crash" {
				os.Exit(1)
			}
			if len(text) > 100 || r.Header.Get("Authorization") != "Bearer "+os.Getenv("LLAMA_API_KEY") {
				http.Error(w, "input is too large to process", http.StatusInternalServerError)
				return
			}
			data = append(data[:i], map[string]any{"index": i, "embedding": []int{3 * (1 - i%2), 4}})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	})))
}

func standIn(t *testing.T, name string) (*Runner, *Encoder) {
	weights := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(weights, []byte(strings.ToUpper(published)), 0o600))
	return standInFor(t, weights)
}

func standInFor(t *testing.T, weights string) (*Runner, *Encoder) {
	self, err := os.Executable()
	check(t, err)
	runner := &Runner{}
	t.Cleanup(runner.Close)
	return runner, runner.Encoder(toy(), Launch{Program: self, Weights: weights, Timeout: time.Minute})
}

func TestAServerIsKeptRestartedAndStopped(t *testing.T) {
	runner, e := standIn(t, "toy.gguf")
	vectors, err := e.Encode(t.Context(), []string{"short", strings.Repeat("lông ", 200), "last"})
	check(t, err)
	if len(vectors) != 3 || !slices.Equal(vectors[2], []float32{0.6, 0.8}) {
		t.Errorf("got %v", vectors)
	}
	first := runner.server
	if _, err = e.Encode(t.Context(), []string{"crash"}); err == nil || runner.server != first {
		t.Fatalf("the second request gave %v, or went to another server", err)
	}
	wantError(t, err, "llama-server ended while it was encoding")
	<-first.ended
	_, err = e.Encode(t.Context(), []string{"again"})
	check(t, err)

	second := runner.server
	runner.Close()
	if offered, _ := second.client.Models(t.Context()); slices.Contains(offered, second.alias) {
		t.Error("the server outlived its runner")
	}
}

func TestAServerThatCannotStartSaysWhy(t *testing.T) {
	_, e := standIn(t, "broken")
	_, err := e.Encode(t.Context(), []string{"text"})
	wantError(t, err, "unknown model architecture")
}
