package mcpserver

import (
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"goshawk/internal/tools"
)

func TestWordsNameOnlyListedTools(t *testing.T) {
	wantPrompts := map[string]int{"core": 2, "analysis": 2, "all": 2, "scout": 1}
	for _, profile := range tools.Profiles() {
		session := connect(t, newServer(t, profile))
		words := session.InitializeResult().Instructions
		if len(words) > 2000 || !strings.Contains(words, profile.Tools()[0].Name) {
			t.Errorf("%s: the instructions are long, or lack the first tool:\n%s", profile.Name, words)
		}
		list, err := session.ListPrompts(t.Context(), nil)
		must(t, err)
		if len(list.Prompts) != wantPrompts[profile.Name] {
			t.Errorf("%s has %d prompts", profile.Name, len(list.Prompts))
		}
		for _, prompt := range list.Prompts {
			got, err := session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: prompt.Name, Arguments: map[string]string{prompt.Arguments[0].Name: "v1.2"}})
			must(t, err)
			text := got.Messages[0].Content.(*mcp.TextContent).Text
			if words += text; !strings.Contains(text, `"v1.2"`) {
				t.Errorf("%s ignores its argument:\n%s", prompt.Name, text)
			}
		}
		for _, tool := range tools.All() {
			listed := slices.ContainsFunc(profile.Tools(), func(other *tools.Tool) bool { return other.Name == tool.Name })
			if !listed && strings.Contains(tool.Name, "_") && strings.Contains(words, tool.Name) {
				t.Errorf("%s speaks of %s, which it does not list", profile.Name, tool.Name)
			}
		}
	}
}
