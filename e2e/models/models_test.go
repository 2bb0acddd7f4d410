//go:build integration

package models

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"goshawk/internal/model"
)

func TestEncoder(t *testing.T) {
	t.Parallel()
	_, client := startServer(t, "encoder.gguf", "--embeddings")
	vectors, err := client.Embed(t.Context(), "", []string{"try a failed upload again", "def retry_upload(file)", "def parse_colour(text)"})
	check(t, err)
	var near, far float32
	for i, x := range vectors[0] {
		near, far = near+x*vectors[1][i], far+x*vectors[2][i]
	}
	if len(vectors[0]) != 384 || near < far+0.2 {
		t.Errorf("%d wide; the right code scores %v and the wrong %v", len(vectors[0]), near, far)
	}
	if _, err := client.Embed(t.Context(), "", []string{strings.Repeat("word ", 2000)}); !errors.Is(err, model.ErrTooLong) {
		t.Errorf("a long text gave %v", err)
	}
}

// goshawk returns a function that runs the binary in a small project, with some further variables.
func goshawk(t *testing.T) func(variables []string, args ...string) []byte {
	home, root := t.TempDir(), t.TempDir()
	for i, name := range []string{"retry_upload", "upload_failed", "count_uploads", "failed_login"} {
		check(t, os.WriteFile(filepath.Join(root, name+".py"), fmt.Appendf(nil, "def %s(file):\n    return %d\n", name, i), 0o600))
	}
	return func(variables []string, args ...string) []byte {
		command := exec.CommandContext(t.Context(), os.Getenv("E2E_BINARY"), append(args, "--repo", root)...)
		command.Env, command.Stderr = append([]string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}, variables...), t.Output()
		out, _ := command.Output() // the callers check what it printed
		t.Logf("%v: %s", args, out)
		return out
	}
}

type answer struct {
	Citations []struct{ Symbol string }
	Tiers     []int       `json:"tiers_run"`
	Usage     model.Usage `json:"model_usage"`
	Notes     []string
}

func TestChatModel(t *testing.T) {
	t.Parallel()
	address, client := startServer(t, "chat.gguf", "--ctx-size", "2048", "--jinja")
	run := goshawk(t)
	configured := []string{"GOSHAWK_LM_API_BASE=" + address, "GOSHAWK_LM_API_KEY_ENV=KEY", "KEY=" + serverKey, "GOSHAWK_LM_CONTEXT_TOKENS=2048",
		"GOSHAWK_STOP_CONFIDENCE=never", "GOSHAWK_SCOUT_MAX_TURNS=2", "GOSHAWK_DEEP_MAX_TURNS=1",
		"GOSHAWK_LM_HTTP_TIMEOUT_S=600", "GOSHAWK_SCOUT_TIMEOUT_S=600", "GOSHAWK_DEEP_TIMEOUT_S=600"}
	locate := func(mode string, variables []string) (a answer) {
		check(t, json.Unmarshal(run(variables, "locate", "--json", "--mode", mode, "where is a failed upload retried"), &a))
		return a
	}

	// This model is far too small for the job, so it shows that a poor one does no harm.
	alone := locate("auto", nil)
	for mode, tier := range map[string]int{"fast": 1, "deep": 2} {
		got := locate(mode, configured)
		if !slices.Contains(got.Tiers, tier) || got.Usage.CompletionTokens == 0 || regexp.MustCompile("server|malformed").MatchString(fmt.Sprint(got.Notes)) {
			t.Errorf("%s did not work with the server: %+v", mode, got)
		}
		if len(got.Citations) < len(alone.Citations) || !slices.Equal(got.Citations[:len(alone.Citations)], alone.Citations) {
			t.Errorf("%s gave %v, and Tier 0 %v", mode, got.Citations, alone.Citations)
		}
	}
	if got := locate("fast", append(configured, "KEY=wrong")); !slices.Equal(got.Citations, alone.Citations) || !strings.Contains(fmt.Sprint(got.Notes), "401") {
		t.Errorf("a wrong key gave %+v", got)
	}

	for size, want := range map[string]string{"2048": `ok +context .*holds 2048`, "8192": `fail +context .*--ctx-size 8192`} {
		if out := run(append(configured, "GOSHAWK_LM_CONTEXT_TOKENS="+size), "doctor"); !regexp.MustCompile(`(?s)(ok|warn) +tools.*` + want).Match(out) {
			t.Errorf("doctor did not print %s", want)
		}
	}

	// The server takes back a turn whose arguments were malformed.
	_, err := client.Chat(t.Context(), model.Request{MaxTokens: 1, Messages: []model.Message{
		{Role: model.User, Content: "Search."},
		{Role: model.Assistant, Calls: []model.Call{{ID: "1", Name: "grep"}}},
		{Role: model.Result, CallID: "1", Content: "error"},
	}})
	check(t, err)
}
