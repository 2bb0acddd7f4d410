package locate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"goshawk/internal/model"
	"goshawk/internal/settings"
)

// Check is the outcome of one trial of the model server.
type Check struct {
	Name, Detail string
	// Failed checks stop a tier from working; Weak ones only make it less useful. Their Detail gives the fix.
	Failed, Weak bool
}

// Examine tries the configured server as the tiers will use it. With none, it sends nothing.
func Examine(ctx context.Context, config settings.Models) []Check {
	if config.APIBase == "" {
		return []Check{{Name: "models", Detail: "none; locate answers from the index alone"}}
	}
	if config.KeyVariable != "" && config.Server().Key == "" {
		return []Check{{Name: "models", Failed: true, Detail: "the variable that lm_api_key_env names is not set; set it to the server's key"}}
	}
	client, err := model.New(config.Server())
	var offered []string
	if err == nil {
		defer client.Close()
		offered, err = client.Models(ctx)
	}
	if err != nil {
		return []Check{{Name: "models", Failed: true, Detail: fmt.Sprintf("%v; %s", err, remedy(err, "check lm_api_base and lm_api_key_env"))}}
	}
	t := trial{client, config}
	scout, deep := cmp.Or(config.Scout.Model, config.Model), cmp.Or(config.Deep.Model, config.Model)
	checks := []Check{{Name: "models", Detail: config.APIBase + " offers " + cmp.Or(strings.Join(offered, ", "), "no model")}, t.tools(ctx, scout)}
	if checks[1].Failed {
		return checks // the others would fail for the same cause
	}
	for _, name := range slices.Compact([]string{scout, deep}) {
		checks = append(checks, t.context(ctx, name))
	}
	for _, name := range slices.Compact([]string{cmp.Or(config.JudgeModel, scout), cmp.Or(config.JudgeModel, deep)}) {
		if config.Verify == "model" {
			checks = append(checks, t.judge(ctx, name))
		}
	}
	return checks
}

func remedy(err error, otherwise string) string {
	switch {
	case errors.Is(err, model.ErrRemote):
		return "set allow_remote = true if your code may go there"
	case errors.Is(err, model.ErrUnreachable):
		return "start the server, or correct lm_api_base"
	case errors.Is(err, model.ErrNotReady):
		return "wait until it has loaded its model, and try again"
	case errors.Is(err, model.ErrStalled):
		return "raise lm_http_timeout_s, or use a smaller model"
	}
	return otherwise
}

type trial struct {
	client *model.Client
	config settings.Models
}

func titled(name string) string { return cmp.Or(name, "the server's model") }

func (t trial) tools(ctx context.Context, name string) Check {
	const fix = "set lm_model to one of the server's models that can call tools (llama-server needs --jinja)"
	reply, err := t.client.Chat(ctx, model.Request{
		Model: name, Tools: scoutTools(), MaxTokens: 100,
		Messages: opening("You search a repository with tools.", `Call grep with the pattern "retry".`),
	})
	if err != nil {
		return Check{Name: "tools", Failed: true, Detail: fmt.Sprintf("%s: %v; %s", titled(name), err, remedy(err, fix))}
	}
	if !slices.ContainsFunc(reply.Calls, func(call model.Call) bool {
		var given arguments
		return json.Unmarshal(call.Arguments, &given) == nil && call.Name == "grep" && strings.Contains(given.text("pattern"), "retry")
	}) {
		return Check{Name: "tools", Weak: true, Detail: titled(name) + " did not call the tool that it was told to, so Scout can only choose among Tier 0's citations; " + fix}
	}
	return Check{Name: "tools", Detail: titled(name) + " calls tools"}
}

// context fills the context, and sees whether the server refuses the prompt or quietly cuts it.
func (t trial) context(ctx context.Context, name string) Check {
	size := t.config.ContextTokens
	fix := fmt.Sprintf("start llama-server with --ctx-size %d --parallel 1 or Ollama with OLLAMA_CONTEXT_LENGTH=%[1]d, or lower lm_context_tokens", size)
	// Every tokeniser has one token for the filler. The rest is room for the chat template.
	sent := size - 200
	reply, err := t.client.Chat(ctx, model.Request{Model: name, MaxTokens: 1, Messages: opening("Say ok.", strings.Repeat(" the", sent))})
	check := Check{Name: "context", Detail: fmt.Sprintf("%s holds %d tokens", titled(name), size)}
	switch read := reply.Usage.PromptTokens; {
	case errors.Is(err, model.ErrTooLong):
		check.Failed, check.Detail = true, fmt.Sprintf("%s: %v; %s", titled(name), err, fix)
	case err != nil:
		check.Failed, check.Detail = true, fmt.Sprintf("%s: %v; %s", titled(name), err, remedy(err, "check the model's name"))
	case read == 0:
		check.Weak, check.Detail = true, "the server reports no count of tokens, so its context cannot be checked; if in doubt, "+fix
	case read < sent:
		check.Failed, check.Detail = true, fmt.Sprintf("%s read only %d of %d tokens; %s", titled(name), read, sent, fix)
	}
	return check
}

func (t trial) judge(ctx context.Context, name string) Check {
	const code = "net/retry.py retry_upload\n1 def retry_upload(file):\n2 for attempt in range(3):\n3 if upload(file): return\n"
	const fix = "set judge_model to a stronger model"
	j := judge{&work{inquiry: &inquiry{Result: &Result{}, config: t.config, client: t.client}, model: name}}
	passes, err := j.passes(ctx, code, "where a failed upload is tried again")
	if passes {
		err = j.discerns(ctx, code)
	}
	switch {
	case err != nil && !errors.Is(err, errPoorJudge):
		return Check{Name: "judge", Failed: true, Detail: fmt.Sprintf("%s: %v; %s", titled(name), err, remedy(err, fix+", on a server that follows JSON schemas"))}
	case err != nil || !passes:
		return Check{Name: "judge", Weak: true, Detail: titled(name) + " cannot tell right code from wrong, so Tier 0's answers will seldom change; " + fix}
	}
	return Check{Name: "judge", Detail: titled(name) + " tells right code from wrong"}
}
