package tools

import (
	"context"
	"fmt"
	"strings"

	"goshawk/internal/ask"
	"goshawk/internal/index"
	"goshawk/internal/rank"
)

func askTool() *Tool {
	return define(Tool{
		Name:    "ask",
		Summary: "Find code by what it does, when your words may not be its words. Gives the best few declarations with their source.",
		Details: "A transformer's ranking is fused with locate's. Until the project is encoded, the built-in vectors answer: " +
			"available is then false, and remedy says what to run.",
		UsesModels: true,
		Verb: Verb{Usage: "ask QUERY...", Operands: []string{"query"},
			Example: `goshawk ask "what keeps two workers from taking the same job?"`},
	}, askCode)
}

type askArguments struct {
	Query         string `arg:"query,required" help:"a question in words"`
	Language      string `arg:"language" short:"l" help:"keep one language"`
	Limit         int    `arg:"limit,more" default:"3" min:"1" max:"1000" short:"n" help:"most citations to give"`
	IncludeSource bool   `arg:"include_source" default:"true" help:"add the cited lines"`
	Escalate      bool   `arg:"escalate" help:"use the hosted encoder, which may cost money; an error if it cannot be used"`
}

type askResult struct {
	Citations []citation `json:"citations"`
	// Available is set if a transformer answered.
	Available    bool    `json:"available"`
	Remedy       string  `json:"remedy"`
	Lane         string  `json:"lane"`
	QueryEncoder string  `json:"query_encoder"`
	IndexEncoder string  `json:"index_encoder"`
	KeyCustody   string  `json:"key_custody"`
	Unencoded    int     `json:"unencoded"`
	Elapsed      float64 `json:"elapsed_ms"`
	Envelope
}

func askCode(ctx context.Context, c *Call, a *askArguments) (*askResult, error) {
	language, err := languageNamed(a.Language)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(a.Query) == "" {
		return nil, Usagef("the query is blank")
	}
	if !hasWord(a.Query) {
		return nil, Usagef("%s", whyNothingMatches(a.Query))
	}
	way, err := c.lane(a.Escalate)
	if err != nil {
		return nil, err
	}
	r := &askResult{}
	defer func() { r.Elapsed = c.elapsedMilliseconds() }()
	return r, c.View(ctx, func(s *index.Snapshot) error {
		*r = askResult{Citations: []citation{}, Lane: builtInLane, QueryEncoder: builtInLane, IndexEncoder: builtInLane, KeyCustody: noKey}
		found, err := way.ask(ctx, s, c.lease.IndexDir(), ask.Query{Text: a.Query, Limit: a.Limit, Language: language})
		switch {
		case err == nil:
			r.describe(way, found)
			c.notes = append(c.notes, found.Notes...)
		case a.Escalate:
			return fmt.Errorf("the question was not escalated: %w", way.explain(err))
		default:
			r.Remedy = way.explain(err).Error()
			located, err := rank.Locate(ctx, s, rank.Query{Text: a.Query, Limit: a.Limit, Language: language})
			if found.Citations = located.Citations; err != nil {
				return err
			}
		}
		for _, f := range found.Citations {
			cited := newCitation(s, f, 0)
			if a.IncludeSource {
				if err := c.addSource(s, &cited); err != nil {
					return err
				}
			}
			r.Citations = append(r.Citations, cited)
		}
		c.noteCitedFlaws(s, r.Citations, func(string) bool { return true })
		return nil
	})
}

func (r *askResult) describe(way lane, found ask.Result) {
	r.Available, r.Lane, r.KeyCustody, r.Unencoded = true, way.name, way.custody, found.Unencoded
	if r.QueryEncoder, r.IndexEncoder = way.index.Name, way.index.Name; way.hosted != nil {
		r.QueryEncoder = way.hosted.Name
	}
	if found.Unencoded > 0 {
		r.Remedy = fmt.Sprintf("%d of %d passages have no vector yet, and were ranked as locate ranks them; %s",
			found.Unencoded, found.Passages, way.remedy())
	}
}

func (r *askResult) Render(t *Text) {
	if len(r.Citations) == 0 {
		t.Empty("no citations")
	} else {
		listCitations(t, Page{Total: len(r.Citations)}, r.Citations)
	}
	footer := "lane: " + r.Lane
	if r.Available {
		footer += " (" + r.QueryEncoder + ")"
	}
	if r.KeyCustody != noKey {
		footer += "; key: the " + r.KeyCustody + "'s"
	}
	if r.Remedy != "" {
		footer += "; " + r.Remedy
	}
	t.Footer(footer)
}
