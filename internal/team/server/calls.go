package server

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"time"

	"goshawk/internal/team/store"
	"goshawk/internal/team/telemetry"
	"goshawk/internal/team/wire"
	"goshawk/internal/tools"
)

// call answers Goshawk's own client.
func (s *Server) call(r *request) (any, error) {
	tool, err := tools.Find(r.PathValue("tool"))
	if err != nil {
		return nil, wire.Errorf(http.StatusBadRequest, "%v", err)
	}
	r.event.Action = tool.Name
	var call wire.Call
	if err := r.decode(&call); err != nil {
		return nil, err
	}
	return s.run(r, tool, call)
}

// Forward implements [tools.Team], to answer a plain MCP client.
func (s *Server) Forward(ctx context.Context, call tools.Forwarded) (answer *tools.Rendered, err error) {
	outer, ok := ctx.Value(requestKey{}).(*request)
	if !ok {
		return nil, wire.ErrBadToken
	}
	ctx, span := s.telemetry.Start(ctx, telemetry.Internal)
	r := &request{Request: outer.WithContext(ctx), caller: outer.caller, event: outer.event}
	r.event.Action = call.Tool.Name
	if !wire.IsPattern(call.Project) && call.Tool.Name != wire.ListTool {
		err = s.enter(r, call.Project, store.Reader)
	}
	if err == nil {
		answer, err = s.run(r, call.Tool, wire.Call{Arguments: call.Arguments, Form: call.Form, Among: call.Project})
	}
	if err != nil {
		refusal := s.refusal(err, r.event)
		err, r.event.Status = refusal, refusal.Status
	}
	span.End(r.outcome())
	s.audit(r.event)
	return answer, err
}

// run runs a tool in the request's workspace, or over all that the caller may read if it has none.
func (s *Server) run(r *request, tool *tools.Tool, call wire.Call) (*tools.Rendered, error) {
	if label := labelIn(call.Arguments); r.workspace.ID == "" && label != "" {
		if err := s.enter(r, label, store.Reader); err != nil {
			return nil, err
		}
	}
	if err := r.permit(tool, call); err != nil {
		return nil, err
	}
	hosted := &tools.Hosted{Person: r.caller.Person, Changes: call.Changes, Notes: call.Notes}
	held := &holds{}
	defer held.release()
	var err error
	switch {
	case tool.Name == wire.ListTool:
		err = s.hostList(r, hosted)
	case r.workspace.ID == "":
		err = s.hostAll(r, call, hosted, held)
	default:
		err = s.hostOne(r, call, hosted, held)
	}
	if err != nil {
		return nil, err
	}
	arguments, err := json.Marshal(call.Arguments)
	if err != nil {
		return nil, err
	}
	defer s.takeCore()()
	answer, err := s.host.Run(r.Context(), tools.Request{Tool: tool, Arguments: arguments, Hosted: hosted})
	if err != nil {
		return nil, toolError(err)
	}
	return answer.Render(call.Form)
}

// takeCore makes calls wait in line instead of all running slowly at once, which starves whoever
// holds the database's lock. A call that takes long, perhaps only waiting, lets the next one in.
func (s *Server) takeCore() (release func()) {
	const turn = 50 * time.Millisecond
	s.cores <- struct{}{}
	overtime := time.AfterFunc(turn, func() { <-s.cores })
	return func() {
		if overtime.Stop() {
			<-s.cores
		}
	}
}

// permit refuses what would touch the server's own folders, and a reader's writes.
func (r *request) permit(tool *tools.Tool, call wire.Call) error {
	switch {
	case tool.Local:
		return wire.Errorf(http.StatusBadRequest, "%s does not run on a team server", tool.Name)
	case r.workspace.ID == "" && !slices.Contains([]string{"locate", wire.ListTool}, tool.Name):
		return wire.Errorf(http.StatusBadRequest, "%s needs one workspace; only locate searches all", tool.Name)
	case tool.Effect != tools.ReadOnly && !readsRecord(tool, call):
		return r.need(store.Writer)
	}
	return nil
}

func toolError(err error) error {
	if _, ok := errors.AsType[*wire.Error](err); ok || store.IsFault(err) {
		return err
	}
	if _, usage := errors.AsType[tools.UsageError](err); usage {
		return wire.Errorf(http.StatusBadRequest, "%v", err)
	}
	return wire.Errorf(http.StatusUnprocessableEntity, "%v", err)
}

// readsRecord tells the calls of manage_adr that change nothing.
func readsRecord(tool *tools.Tool, call wire.Call) bool {
	_, writes := call.Arguments["content"]
	return tool.Name == "manage_adr" && !writes
}
