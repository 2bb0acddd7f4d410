package tools

import (
	"context"

	"goshawk/internal/project"
)

// workspaceVerbs record the user's own consent, so only the command line has them.
func workspaceVerbs() []*Tool {
	verb := func(name, summary, usage string) Tool {
		return Tool{Name: name, Summary: summary, Effect: Additive, Local: true, Verb: Verb{Group: "workspace", Usage: usage}}
	}
	return []*Tool{
		define(verb("allow_members", "Let the members outside the project that "+project.WorkspaceFile+" now names join its answers.", "allow"), allowMembers),
		define(verb("revoke_members", "Withdraw that consent.", "revoke"), revokeMembers),
	}
}

type consentResult struct {
	Allowed []string `json:"allowed"`
	Envelope
}

func allowMembers(_ context.Context, c *Call, _ *struct{}) (*consentResult, error) {
	root, err := c.Root()
	if err != nil {
		return nil, err
	}
	outer, err := c.host.Scope.OuterMembers(root)
	if err != nil {
		return nil, err
	}
	return &consentResult{Allowed: append([]string{}, outer...)}, c.links().Allow(root, outer)
}

func revokeMembers(_ context.Context, c *Call, _ *struct{}) (*consentResult, error) {
	root, err := c.Root()
	if err != nil {
		return nil, err
	}
	return &consentResult{Allowed: []string{}}, c.links().Allow(root, nil)
}

func (r *consentResult) Render(t *Text) {
	for _, dir := range r.Allowed {
		t.Linef("allowed %s", Place(dir))
	}
	if len(r.Allowed) == 0 {
		t.Linef("no member outside the project is allowed")
	}
}
