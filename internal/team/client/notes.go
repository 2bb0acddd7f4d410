package client

import (
	"context"
	"net/http"
	"net/url"

	"goshawk/internal/notes"
	"goshawk/internal/team/wire"
	"goshawk/internal/tools"
)

// archive is a workspace's notes on the server.
type archive struct {
	client *Client
	path   string
}

// Archive implements [tools.Remote].
func (c *Client) Archive(call tools.Forwarded) (tools.Archive, error) {
	k, workspace, err := c.target(call)
	if err != nil {
		return nil, err
	}
	if workspace == "" {
		var l link
		if err := load(k.file, &l); err != nil {
			return nil, err
		}
		workspace = l.Workspace
	}
	return archive{c, "/workspaces/" + url.PathEscape(workspace)}, nil
}

func (a archive) Export(ctx context.Context) (contents notes.Contents, err error) {
	err = a.client.do(ctx, exchange{operation: "export_notes", method: http.MethodGet, path: a.path + "/notes", answer: &contents, repeatable: true})
	return contents, err
}

func (a archive) Import(ctx context.Context, contents notes.Contents) (records, traces int, err error) {
	var added wire.Added
	err = a.client.do(ctx, exchange{operation: "import_notes", method: http.MethodPost, path: a.path + "/notes", body: contents, answer: &added})
	return added.Records, added.Traces, err
}

func (a archive) AddTrace(ctx context.Context, trace *notes.Trace) (bool, error) {
	var added wire.Added
	err := a.client.do(ctx, exchange{operation: "ingest_file", method: http.MethodPost, path: a.path + "/traces", body: trace, answer: &added})
	trace.ID = added.ID
	return added.Traces > 0, err
}

func (a archive) ForgetTraces(ctx context.Context, ids []string) error {
	return a.client.do(ctx, exchange{operation: "forget_traces", method: http.MethodPost, path: a.path + "/traces/forget", body: ids})
}
