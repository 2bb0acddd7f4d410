package model

import (
	"bytes"
	"encoding/json"
	"strings"
)

// Call is the model's use of a tool.
type Call struct {
	ID, Name string
	// Arguments is a JSON object, or empty if the model wrote anything else.
	Arguments json.RawMessage
}

type function struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// call takes arguments that are an object, or a string that holds one.
func (f function) call(id string) Call {
	arguments := []byte(f.Arguments)
	var text string
	if json.Unmarshal(arguments, &text) == nil {
		arguments = bytes.TrimSpace([]byte(text))
	}
	if !json.Valid(arguments) || arguments[0] != '{' {
		arguments = nil
	}
	return Call{ID: id, Name: f.Name, Arguments: arguments}
}

// UnmarshalJSON reads a call as a server writes it.
func (c *Call) UnmarshalJSON(data []byte) error {
	var written struct {
		ID       string
		Function function
	}
	err := json.Unmarshal(data, &written)
	*c = written.Function.call(written.ID)
	return err
}

// MarshalJSON never writes malformed arguments, which make llama-server fail when they come back.
func (c Call) MarshalJSON() ([]byte, error) {
	arguments := "{}"
	if len(c.Arguments) > 0 {
		arguments = string(c.Arguments)
	}
	return json.Marshal(map[string]any{"id": c.ID, "type": "function", "function": map[string]string{"name": c.Name, "arguments": arguments}})
}

// callsInText reads the calls that a server left in the text because it does not know
// the model's format: one call or a list of them, bare or after each <tool_call> tag.
func callsInText(text string) (calls []Call) {
	for part := range strings.SplitSeq(text, "<tool_call>") {
		var value json.RawMessage
		if json.NewDecoder(strings.NewReader(part)).Decode(&value) != nil {
			continue
		}
		var functions []function
		if json.Unmarshal(value, &functions) != nil {
			functions = make([]function, 1)
			_ = json.Unmarshal(value, &functions[0]) // any other value has no name
		}
		for _, f := range functions {
			if f.Name != "" && f.Arguments != nil {
				calls = append(calls, f.call(""))
			}
		}
	}
	return calls
}
