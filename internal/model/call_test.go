package model

import (
	"encoding/json"
	"testing"
)

// Whatever a model writes, a call goes back to the server with an object for arguments.
func FuzzCallsInText(f *testing.F) {
	f.Add(`<tool_call>{"name":"grep","arguments":{"pattern":"x"}}</tool_call>`)
	f.Add(`[{"name":"grep","arguments":"{\"pattern\":"},{"name":"glob","arguments":""}]`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, call := range callsInText(text) {
			var back Call
			sent, err := json.Marshal(call)
			if err != nil || json.Unmarshal(sent, &back) != nil || back.Arguments == nil {
				t.Errorf("%+v was sent as %s: %v", call, sent, err)
			}
		}
	})
}
