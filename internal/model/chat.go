package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
)

// The roles of messages.
const (
	System    = "system"
	User      = "user"
	Assistant = "assistant"
	Result    = "tool"
)

// Message is one turn of a conversation.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
	Calls   []Call `json:"tool_calls,omitempty"`
	// CallID names the call that a result answers.
	CallID string `json:"tool_call_id,omitempty"`
}

// Tool is a function that the model may call. Parameters is its JSON schema.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// Request asks for the next turn. It is answered at temperature 0, with thinking off.
type Request struct {
	Model    string
	Messages []Message
	Tools    []Tool
	// Schema, if set, is the JSON schema that the reply's text must follow.
	Schema json.RawMessage
	// MaxTokens caps the reply. Zero means 512.
	MaxTokens int
}

// Reply is the model's turn, fit to be sent back as part of the conversation.
type Reply struct {
	Message
	// CutOff is set if the reply reached MaxTokens. It then has no calls, since they cannot be trusted.
	CutOff bool
	Usage  Usage
}

// Usage counts what the server reports.
type Usage struct {
	Requests         int `json:"requests"`
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
}

// Add counts another's too.
func (u *Usage) Add(other Usage) {
	u.Requests += other.Requests
	u.PromptTokens += other.PromptTokens
	u.CompletionTokens += other.CompletionTokens
}

// Chat returns the model's next turn.
func (c *Client) Chat(ctx context.Context, r Request) (Reply, error) {
	var answer struct {
		Choices []struct {
			Message      Message
			FinishReason string `json:"finish_reason"`
		}
		Usage Usage
	}
	if err := c.post(ctx, "chat/completions", r.body(), &answer); err != nil {
		return Reply{}, err
	}
	if len(answer.Choices) == 0 {
		return Reply{}, fmt.Errorf("%w: it has no message", ErrMalformed)
	}
	reply := Reply{Message: answer.Choices[0].Message, CutOff: answer.Choices[0].FinishReason == "length", Usage: answer.Usage}
	reply.Role, reply.Content, reply.Usage.Requests = Assistant, withoutThinking(reply.Content), 1
	if reply.CutOff {
		reply.Calls = nil
	} else if len(reply.Calls) == 0 && len(r.Tools) > 0 {
		if reply.Calls = callsInText(reply.Content); reply.Calls != nil {
			reply.Content = ""
		}
	}
	for i := range reply.Calls {
		reply.Calls[i].ID = cmp.Or(reply.Calls[i].ID, fmt.Sprintf("call_%d_%d", len(r.Messages), i))
	}
	return reply, nil
}

// body leaves nothing to a server's defaults, which differ. It has no tool_choice, which Ollama ignores.
func (r Request) body() map[string]any {
	body := map[string]any{
		"model": r.Model, "messages": r.Messages, "temperature": 0, "max_tokens": cmp.Or(r.MaxTokens, 512),
		"reasoning_effort": "none", "chat_template_kwargs": map[string]bool{"enable_thinking": false},
	}
	var tools []any
	for _, tool := range r.Tools {
		tools = append(tools, map[string]any{"type": "function", "function": tool})
	}
	if tools != nil {
		body["tools"] = tools
	}
	if r.Schema != nil {
		body["response_format"] = map[string]any{"type": "json_schema", "json_schema": map[string]any{"name": "reply", "schema": r.Schema}}
	}
	return body
}

// withoutThinking drops what a model that cannot stop thinking writes before its answer.
func withoutThinking(text string) string {
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "<think>") {
		_, text, _ = strings.Cut(text, "</think>")
	}
	return strings.TrimSpace(text)
}

// Decode reads a reply that was asked to follow a schema. Its whole text must be the JSON value.
func (r Reply) Decode(value any) error {
	if r.CutOff {
		return fmt.Errorf("%w: it was cut off", ErrMalformed)
	}
	if json.Unmarshal([]byte(r.Content), value) != nil {
		return fmt.Errorf("%w: it is not the JSON that was asked for", ErrMalformed)
	}
	return nil
}
