package settings

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"goshawk/internal/model"
)

// Models says which model server locate may use, and how much. A project may set none of it.
type Models struct {
	// APIBase is empty if there is no server.
	APIBase string
	// KeyVariable names the environment variable that holds the server's key.
	KeyVariable string
	AllowRemote bool
	HTTPSeconds int
	// Model serves each role that names none of its own.
	Model, JudgeModel string
	ContextTokens     int

	// StopAt is the confidence of Tier 0 at which no model is asked.
	StopAt string
	// Verify is "model" or "exists"; GateThreshold is the least verdict that passes, "yes" or "partly".
	Verify, GateThreshold string
	// Seeds is how many of Tier 0's citations a model is shown; Rows and Lines bound a search and a read.
	Seeds, Rows, Lines int

	Scout, Deep Budget
}

// Budget is a tier's model, and what the tier may spend on one question.
type Budget struct {
	Model                             string
	Turns, ToolCalls, Tokens, Seconds int
	// Subqueries, Depth and MemoryMB are Deep's alone.
	Subqueries, Depth, MemoryMB int
}

// DefaultModels returns the values that hold where the user sets none.
func DefaultModels() Models {
	return Models{
		HTTPSeconds: 120, ContextTokens: 4096, StopAt: "high", Verify: "model", GateThreshold: "yes", Seeds: 8, Rows: 10, Lines: 60,
		Scout: Budget{Turns: 6, ToolCalls: 12, Tokens: 20_000, Seconds: 120},
		Deep:  Budget{Turns: 10, ToolCalls: 200, Tokens: 60_000, Seconds: 300, Subqueries: 16, Depth: 2, MemoryMB: 256},
	}
}

// NamesKey reports whether any model server is to be given a key.
func (s Settings) NamesKey() bool {
	return s.Models.KeyVariable != "" || s.Encoders.Own.KeyVariable != "" || s.Encoders.Escalation.KeyVariable != ""
}

// Server returns the options with which to reach the server.
func (m Models) Server() model.Options {
	return model.Options{BaseURL: m.APIBase, Key: os.Getenv(m.KeyVariable), AllowRemote: m.AllowRemote, Timeout: time.Duration(m.HTTPSeconds) * time.Second}
}

func modelKeys() []key {
	text := func(name, help string, parse func(any) (string, error), place func(*Models) *string) key {
		return field(key{name: name, help: help}, func(s *Settings) *string { return place(&s.Models) }, parse)
	}
	count := func(name, help string, least, most int, place func(*Models) *int) key {
		return field(key{name: name, help: help}, func(s *Settings) *int { return place(&s.Models) }, parseCount(least, most))
	}
	const day, plenty = 86_400, 100_000_000
	return []key{
		text("lm_api_base", "the address of a model server. One without a path gets `/v1`", parseServer, func(m *Models) *string { return &m.APIBase }),
		text("lm_api_key_env", "the name of the variable that holds its bearer key", parseVariable, func(m *Models) *string { return &m.KeyVariable }),
		field(key{name: "allow_remote", help: "whether a model server or an encoder may be on another machine"},
			func(s *Settings) *bool { return &s.Models.AllowRemote }, parseBool),
		count("lm_http_timeout_s", "seconds to wait for one reply of a model or an encoder", 1, day, func(m *Models) *int { return &m.HTTPSeconds }),
		count("lm_context_tokens", "the size of the model's context. Prompts are kept within it, at three bytes a token", 2048, plenty, func(m *Models) *int { return &m.ContextTokens }),
		text("lm_model", "the model for every role", parseText, func(m *Models) *string { return &m.Model }),
		text("scout_model", "Scout's model, in place of `lm_model`", parseText, func(m *Models) *string { return &m.Scout.Model }),
		text("deep_model", "Deep's model, in place of `lm_model`", parseText, func(m *Models) *string { return &m.Deep.Model }),
		text("judge_model", "the gate's judge, in place of the tier's model", parseText, func(m *Models) *string { return &m.JudgeModel }),
		text("stop_confidence", "the confidence at which Tier 0 suffices: `high`, `medium` or `never`", parseChoice("high", "medium", "never"), func(m *Models) *string { return &m.StopAt }),
		text("verify_method", "how the gate checks citations: `model` or `exists`", parseChoice("model", "exists"), func(m *Models) *string { return &m.Verify }),
		text("verify_threshold", "the least verdict that passes the gate: `yes` or `partly`", parseChoice("yes", "partly"), func(m *Models) *string { return &m.GateThreshold }),
		count("search_seeds", "citations of Tier 0 that a model is shown", 1, 50, func(m *Models) *int { return &m.Seeds }),
		count("search_max_rows", "rows that a model's search gives. Deep's code gets ten times as many, except from `search`", 1, 1000, func(m *Models) *int { return &m.Rows }),
		count("search_max_lines", "lines that a model, or the judge, reads at once", 5, 400, func(m *Models) *int { return &m.Lines }),
		count("scout_max_turns", "Scout's turns for one question", 1, 1000, func(m *Models) *int { return &m.Scout.Turns }),
		count("scout_max_tool_calls", "Scout's tool calls", 1, plenty, func(m *Models) *int { return &m.Scout.ToolCalls }),
		count("scout_max_tokens", "Scout's tokens, sent and received. The last choice and the gate come on top", 1, plenty, func(m *Models) *int { return &m.Scout.Tokens }),
		count("scout_timeout_s", "Scout's seconds, with its gate", 1, day, func(m *Models) *int { return &m.Scout.Seconds }),
		count("deep_max_turns", "Deep's turns for one question", 1, 1000, func(m *Models) *int { return &m.Deep.Turns }),
		count("deep_max_tool_calls", "Deep's searches and reads", 1, plenty, func(m *Models) *int { return &m.Deep.ToolCalls }),
		count("deep_max_tokens", "Deep's tokens, counted likewise", 1, plenty, func(m *Models) *int { return &m.Deep.Tokens }),
		count("deep_timeout_s", "Deep's seconds, with its gate", 1, day, func(m *Models) *int { return &m.Deep.Seconds }),
		count("deep_max_subqueries", "Deep's questions to the model from code", 0, 10_000, func(m *Models) *int { return &m.Deep.Subqueries }),
		count("deep_max_depth", "how many interpreters of Deep may nest", 1, 4, func(m *Models) *int { return &m.Deep.Depth }),
		count("deep_memory_mb", "the memory of each interpreter", 32, 16_384, func(m *Models) *int { return &m.Deep.MemoryMB }),
	}
}

func parseServer(value any) (string, error) {
	address, err := parseText(value)
	if err == nil && address != "" {
		_, err = model.ParseBase(address)
	}
	return address, err
}

func parseCount(least, most int) func(any) (int, error) {
	return func(value any) (int, error) {
		n, err := strconv.Atoi(strings.TrimSpace(fmt.Sprint(value)))
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("expected a whole number from %d to %d, not %q", least, most, fmt.Sprint(value))
		}
		return n, nil
	}
}

func parseChoice(choices ...string) func(any) (string, error) {
	return func(value any) (string, error) {
		if choice := strings.ToLower(fmt.Sprint(value)); slices.Contains(choices, choice) {
			return choice, nil
		}
		return "", fmt.Errorf("expected one of %s, not %q", strings.Join(choices, ", "), fmt.Sprint(value))
	}
}
