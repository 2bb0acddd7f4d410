package mcpserver

import (
	"context"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"goshawk/internal/guidance"
)

// addPrompts offers the prompts that the listed tools can carry out.
func (s *Server) addPrompts(listed []string) {
	for _, prompt := range guidance.Prompts() {
		if slices.ContainsFunc(prompt.Tools, func(tool string) bool { return !slices.Contains(listed, tool) }) {
			continue
		}
		s.mcp.AddPrompt(&mcp.Prompt{
			Name: prompt.Name, Title: prompt.Title, Description: prompt.Description,
			Arguments: []*mcp.PromptArgument{{Name: prompt.Argument, Description: prompt.ArgumentHelp}},
		}, func(_ context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			text := &mcp.TextContent{Text: prompt.Text(request.Params.Arguments[prompt.Argument])}
			return &mcp.GetPromptResult{Description: prompt.Description, Messages: []*mcp.PromptMessage{{Role: "user", Content: text}}}, nil
		})
	}
}
