package settings

import (
	"errors"
	"strings"
)

// Encoders says which transformers ask may use. A project may set none of it.
type Encoders struct {
	// Program is the llama-server that runs the fetched model, on Threads threads or as many as it likes.
	Program string
	Threads int
	// Own, if it has an address, serves in place of the fetched model.
	Own Endpoint

	// EscalationMode is "off", "query" or "index".
	EscalationMode string
	Escalation     Endpoint
	// EscalatesForCallers lets a shared server spend its key.
	EscalatesForCallers bool
}

// Endpoint is an encoder behind a server.
type Endpoint struct {
	APIBase, Model string
	// KeyVariable names the environment variable that holds the server's key.
	KeyVariable             string
	QueryPrefix, CodePrefix string
}

func defaultEncoders() Encoders { return Encoders{Program: "llama-server", EscalationMode: "off"} }

func encoderKeys() []key {
	keys := []key{
		field(key{name: "llama_server", help: "the name or path of the program that runs the fetched encoder"},
			func(s *Settings) *string { return &s.Encoders.Program }, parseProgram),
		field(key{name: "embed_threads", help: "its threads; 0 leaves that to it"},
			func(s *Settings) *int { return &s.Encoders.Threads }, parseCount(0, 1024)),
	}
	keys = append(keys, endpointKeys("embed", "an encoder to use in place of the fetched one", func(s *Settings) *Endpoint { return &s.Encoders.Own })...)
	keys = append(keys,
		field(key{name: "escalation_mode", help: "what `ask --escalate` may send to the hosted encoder: `off`, `query` or `index`"},
			func(s *Settings) *string { return &s.Encoders.EscalationMode }, parseChoice("off", "query", "index")),
		field(key{name: "escalation_for_callers", help: "whether a shared server may spend its key for its callers"},
			func(s *Settings) *bool { return &s.Encoders.EscalatesForCallers }, parseBool))
	return append(keys, endpointKeys("escalation", "the hosted encoder", func(s *Settings) *Endpoint { return &s.Encoders.Escalation })...)
}

func endpointKeys(group, what string, endpoint func(*Settings) *Endpoint) []key {
	text := func(name, help string, parse func(any) (string, error), place func(*Endpoint) *string) key {
		return field(key{name: group + "_" + name, help: help}, func(s *Settings) *string { return place(endpoint(s)) }, parse)
	}
	return []key{
		text("api_base", "the address of "+what, parseServer, func(e *Endpoint) *string { return &e.APIBase }),
		text("model", "its name there", parseText, func(e *Endpoint) *string { return &e.Model }),
		text("api_key_env", "the name of the variable that holds its key", parseVariable, func(e *Endpoint) *string { return &e.KeyVariable }),
		text("query_prefix", "text that it wants before a question", parsePrefix, func(e *Endpoint) *string { return &e.QueryPrefix }),
		text("code_prefix", "text that it wants before code", parsePrefix, func(e *Endpoint) *string { return &e.CodePrefix }),
	}
}

func parseProgram(value any) (string, error) {
	program, err := parseText(value)
	return ExpandHome(program), err
}

// parsePrefix keeps the space or line break that a prefix ends in.
func parsePrefix(value any) (string, error) {
	_, err := parseText(value)
	prefix, _ := value.(string)
	return prefix, err
}

// parseVariable does not repeat a value that it refuses, which may be the key itself.
func parseVariable(value any) (string, error) {
	name, isText := value.(string)
	if !isText || strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" {
		return "", errors.New("expected the name of a variable in capitals, such as ENCODER_KEY, and not the key itself")
	}
	return name, nil
}
