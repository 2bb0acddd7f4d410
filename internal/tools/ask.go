package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"goshawk/internal/ask"
	"goshawk/internal/encoder"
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

// The lanes, of which the first is also the name of its encoder.
const (
	builtInLane = "built-in"
	localLane   = "local"
	queryLane   = "escalation-query"
	indexLane   = "escalation-index"
)

// fallbackTime is kept back from a server's deadline, for the built-in vectors to answer in.
const fallbackTime = 4 * time.Second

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

// lane is a way to answer.
type lane struct {
	name, custody string
	// index made the vectors. hosted, if set, encodes the question in its place.
	index  *encoder.Encoder
	hosted *escalation
	// unready is why index cannot run.
	unready error
}

func (c *Call) lane(escalate bool) (lane, error) {
	local := lane{name: localLane, custody: c.custodyOf(c.host.Settings.Encoders.Own)}
	local.index, local.unready = c.ownEncoder()
	if !escalate {
		return local, nil
	}
	hosted, err := c.escalation()
	switch {
	case err != nil:
		return lane{}, err
	case hosted.queryOnly:
		return lane{name: queryLane, custody: hosted.custody, index: local.index, hosted: hosted, unready: local.unready}, nil
	}
	return lane{name: indexLane, custody: hosted.custody, index: hosted.Encoder}, nil
}

// explain adds the remedy to an error that embed mends.
func (l lane) explain(err error) error {
	switch {
	case !errors.Is(err, ask.ErrNotEmbedded) && !errors.Is(err, ask.ErrOtherSpace):
		return err
	case l.hosted != nil:
		return fmt.Errorf("%w; run `goshawk embed`, then `goshawk embed --escalation`", err)
	}
	return fmt.Errorf("%w; run `%s`", err, l.embedCommand())
}

func (l lane) embedCommand() string {
	if l.name == indexLane {
		return "goshawk embed --escalation"
	}
	return "goshawk embed"
}

func askCode(ctx context.Context, c *Call, a *askArguments) (*askResult, error) {
	language, err := languageNamed(a.Language)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(a.Query) == "" {
		return nil, Usagef("the query is blank")
	}
	way, err := c.lane(a.Escalate)
	if err != nil {
		return nil, err
	}
	r := &askResult{}
	defer func() { r.Elapsed = c.elapsedMilliseconds() }()
	return r, c.View(ctx, func(s *index.Snapshot) error {
		*r = askResult{Citations: []citation{}, Lane: builtInLane, QueryEncoder: builtInLane, IndexEncoder: builtInLane, KeyCustody: noKey}
		found, err := c.askIn(ctx, s, way, ask.Query{Text: a.Query, Limit: a.Limit, Language: language})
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

func (c *Call) askIn(ctx context.Context, s *index.Snapshot, way lane, q ask.Query) (ask.Result, error) {
	if way.unready != nil && way.hosted == nil {
		return ask.Result{}, way.unready
	}
	space, err := ask.Open(c.lease.IndexDir(), way.index)
	if err != nil {
		return ask.Result{}, err
	}
	defer space.Close()
	// Code goes to a hosted encoder only through embed.
	q.FollowEdits = way.name != indexLane && way.unready == nil
	if way.hosted != nil {
		if q.Encoder = way.hosted.Encoder; space.Exists() && !space.Admits(way.hosted.identity) {
			return ask.Result{}, fmt.Errorf("no measurement shows that %s shares the space of %s; `goshawk embed --escalation` takes one", q.Encoder.Name, way.index.Name)
		}
	}
	if deadline, set := ctx.Deadline(); set {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-fallbackTime))
		defer cancel()
	}
	found, err := space.Ask(ctx, s, q)
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("the encoder did not answer in time; ask again, or on the command line, which waits")
	}
	return found, err
}

func (r *askResult) describe(way lane, found ask.Result) {
	r.Available, r.Lane, r.KeyCustody, r.Unencoded = true, way.name, way.custody, found.Unencoded
	if r.QueryEncoder, r.IndexEncoder = way.index.Name, way.index.Name; way.hosted != nil {
		r.QueryEncoder = way.hosted.Name
	}
	if found.Unencoded > 0 {
		r.Remedy = fmt.Sprintf("%d of %d passages have no vector yet, and were ranked as locate ranks them; run `%s`",
			found.Unencoded, found.Passages, way.embedCommand())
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
