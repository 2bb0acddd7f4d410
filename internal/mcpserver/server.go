// Package mcpserver offers the tool registry over the Model Context Protocol,
// on standard input and output or over HTTP, in every revision that the
// official SDK speaks. Starting takes no lock and reads no index.
package mcpserver

import (
	"context"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"goshawk/internal/guidance"
	"goshawk/internal/index"
	"goshawk/internal/tools"
)

// Server answers MCP requests with the tools of one profile.
type Server struct {
	host    *tools.Host
	profile tools.Profile
	mcp     *mcp.Server
	roots   clientRoots
}

// New returns a server that is not yet listening.
func New(host *tools.Host, profile tools.Profile, version string) *Server {
	s := &Server{host: host, profile: profile}
	var listed []string
	for _, tool := range profile.Tools() {
		listed = append(listed, tool.Name)
	}
	s.mcp = mcp.NewServer(&mcp.Implementation{Name: "goshawk", Version: version}, &mcp.ServerOptions{
		Instructions:            guidance.Instructions(listed),
		Capabilities:            &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Prompts: &mcp.PromptCapabilities{}},
		RootsListChangedHandler: func(context.Context, *mcp.RootsListChangedRequest) { s.roots.forget() }, //nolint:staticcheck // Most clients still send roots.
	})
	for _, tool := range profile.Tools() {
		s.mcp.AddTool(describe(tool, profile.Terse), s.call)
	}
	s.addPrompts(listed)
	s.mcp.AddReceivingMiddleware(s.admit)
	return s
}

// describe gives no output schema: clients disagree on what one obliges them to do.
func describe(tool *tools.Tool, terse bool) *mcp.Tool {
	described := &mcp.Tool{
		Name: tool.Name, Description: tool.Summary, InputSchema: tool.Schema(terse),
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: tool.Effect == tools.ReadOnly},
	}
	if !terse && tool.Details != "" {
		described.Description += " " + tool.Details
	}
	if tool.Effect != tools.ReadOnly {
		described.Annotations.DestructiveHint = new(tool.Effect == tools.Destructive)
	}
	return described
}

// admit refuses tools outside the profile, with the remedy, and gives unlisted names their listed one.
func (s *Server) admit(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if call, ok := request.(*mcp.CallToolRequest); ok && call.Params != nil {
			listed, err := s.profile.Admit(call.Params.Name)
			if err != nil {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
			}
			call.Params.Name = listed
		}
		return next(ctx, method, request)
	}
}

func (s *Server) call(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	text, err := s.answer(ctx, request)
	if errors.Is(err, errRootsWanted) {
		return askForRoots(), nil
	}
	if err != nil {
		// As a result, not a protocol error, so that the model sees it and can correct itself.
		text = err.Error()
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: err != nil}, nil
}

func (s *Server) answer(ctx context.Context, request *mcp.CallToolRequest) (string, error) {
	tool, err := tools.Find(request.Params.Name)
	if err != nil {
		return "", err
	}
	answer, err := s.host.Run(ctx, tools.Request{
		Tool: tool, Arguments: request.Params.Arguments,
		ClientRoots: func() ([]string, error) { return s.roots.get(ctx, request) },
		Progress:    progressReporter(ctx, request),
	})
	if err != nil {
		return "", err
	}
	if answer.WantsJSON {
		return answer.JSON()
	}
	return answer.Text(tools.Style{})
}

// progressReporter returns nil unless the client asked for progress.
func progressReporter(ctx context.Context, request *mcp.CallToolRequest) func(index.Progress) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	var meter progressMeter
	return func(p index.Progress) {
		if params := meter.advance(p); params != nil {
			params.ProgressToken = token
			// A client that has gone away ends the call by itself.
			_ = request.Session.NotifyProgress(ctx, params)
		}
	}
}

// progressMeter adds up the phases, which each start from zero: the protocol wants a number that only grows.
type progressMeter struct {
	last          index.Progress
	earlier, sent int
}

func (m *progressMeter) advance(p index.Progress) *mcp.ProgressNotificationParams {
	if p.Phase != m.last.Phase || p.Done < m.last.Done {
		m.earlier += m.last.Done
	}
	if m.last = p; m.earlier+p.Done <= m.sent {
		return nil
	}
	if m.sent = m.earlier + p.Done; p.Status != "" {
		return &mcp.ProgressNotificationParams{Progress: float64(m.sent), Message: p.Status}
	}
	return &mcp.ProgressNotificationParams{
		Progress: float64(m.sent), Total: float64(m.earlier + max(p.Total, p.Done)),
		Message: fmt.Sprintf("%s: %d of %d files", p.Phase, p.Done, p.Total),
	}
}
