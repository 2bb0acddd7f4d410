// Package locate answers a question from the index (Tier 0), and asks a model
// only if one is configured and that answer is in doubt.
//
// Scout (Tier 1) calls tools and Deep (Tier 2) writes code. Both only propose:
// the gate decides what changes, and it never removes a citation of Tier 0.
// Whatever goes wrong with a model, the answer is that of the tier below and a
// note. A model sees the snapshot and nothing else, whatever the code tells it.
package locate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"goshawk/internal/index"
	"goshawk/internal/model"
	"goshawk/internal/rank"
	"goshawk/internal/settings"
	"goshawk/internal/terms"
)

// Query is a question, and how far up the tiers it may go.
type Query struct {
	rank.Query
	Mode Mode
	// Page is how many citations the caller shows at once.
	Page int
	// Continues is set for a page after the first. It goes on from the snapshot's last answer to the question, if that is kept.
	Continues bool
	// Status, if set, is told what is being waited for.
	Status func(string)
}

// Citation is a range of lines, and the highest tier that chose it.
type Citation struct {
	rank.Citation
	Tier int
}

// Result is the citations, best first, and how they were come by.
type Result struct {
	Citations  []Citation
	Confidence rank.Confidence
	// Tiers are those that were tried, in order.
	Tiers []int
	Notes []string
	Usage model.Usage
}

// leastPage is the shortest page that the gate defends, so that a small limit gives the start of the usual answer.
const leastPage = 8

// Run answers a question. Call it under index.Guard, as project.View does. If
// the context has a deadline, models are given up in time for an answer.
func Run(ctx context.Context, snapshot *index.Snapshot, config settings.Models, query Query) (Result, error) {
	limit, page := query.Limit, max(query.Page, leastPage)
	if config.APIBase != "" {
		query.Limit = max(limit, page+1, config.Seeds)
	}
	found, err := rank.Locate(ctx, snapshot, query.Query)
	result := Result{Confidence: found.Confidence, Tiers: []int{0}, Citations: make([]Citation, len(found.Citations))}
	for i, cited := range found.Citations {
		result.Citations[i].Citation = cited
	}
	switch first := firstTier(config, query, found.Confidence); {
	case err != nil:
	case config.APIBase == "" && query.Mode == Deep:
		result.Notes = []string{"deep mode is unavailable, as no model is configured; this answer is from the index alone (tier 0)"}
	case first == 0:
	case !snapshot.Complete():
		result.Notes = []string{"no model was asked, as the index is not ready"}
	case query.Continues && recentAnswersOf(snapshot).resume(query, &result):
	default:
		query.Page = page
		if err = escalate(ctx, snapshot, config, query, first, &result); err == nil {
			recentAnswersOf(snapshot).keep(query, result)
		}
	}
	result.Citations = result.Citations[:min(limit, len(result.Citations))]
	return result, err
}

// explorer is a tier that looks for the answer with a model.
type explorer interface {
	// explore returns its choices, best first. It may fail for being [spent].
	explore(ctx context.Context) ([]reference, error)
	// salvage returns choices after explore was spent, in a few requests.
	salvage(ctx context.Context) ([]reference, error)
}

// inquiry is the state of one question above Tier 0.
type inquiry struct {
	Query
	*Result
	config  settings.Models
	client  *model.Client
	library *library
	gate    *gate
	// question is the query's text, cut to fit a prompt.
	question string
}

// answerTime is kept back from a deadline, to check the cited files and send the answer.
const answerTime = 3 * time.Second

func escalate(ctx context.Context, snapshot *index.Snapshot, config settings.Models, query Query, first int, result *Result) error {
	client, err := model.New(config.Server())
	if err != nil {
		return err
	}
	defer client.Close()
	q := &inquiry{Query: query, Result: result, config: config, client: client}
	q.question = terms.Clip(query.Text, q.bytesOfContext()/6)
	q.library = newLibrary(snapshot, config, query.Query, result.Citations)
	q.gate = newGate(q)

	inTime, cancel := model.Sparing(ctx, answerTime)
	defer cancel()
	if err := q.attempt(inTime, first); inTime.Err() == nil {
		if next := nextTier(query.Mode, first, err); next != 0 {
			_ = q.attempt(inTime, next) // it has left its note, and no tier remains
		}
	}
	q.gate.conclude()
	return ctx.Err()
}

// attempt runs a tier and the gate, and notes any failure.
func (q *inquiry) attempt(ctx context.Context, tier int) (err error) {
	name, budget := "scout", q.config.Scout
	if tier == deepTier {
		name, budget = "deep", q.config.Deep
	}
	q.Tiers = append(q.Tiers, tier)
	ctx, cancel := context.WithTimeout(ctx, time.Duration(budget.Seconds)*time.Second)
	defer cancel()

	w := &work{inquiry: q, name: name, model: cmp.Or(budget.Model, q.config.Model), left: budget}
	var chosen []reference
	if tier == deepTier {
		chosen, err = w.propose(ctx, deep{w})
	} else {
		chosen, err = w.propose(ctx, scout{w})
	}
	if err == nil {
		err = q.gate.admit(ctx, w, tier, chosen)
	}
	if errors.Is(err, model.ErrRefused) && q.config.KeyVariable != "" && q.config.Server().Key == "" {
		err = fmt.Errorf("%w, and the variable that lm_api_key_env names is not set where Goshawk runs", err)
	}
	if err = inPlainWords(err); err != nil {
		q.Notes = append(q.Notes, fmt.Sprintf("%s (tier %d) failed: %v; the answer of the tier below stands", name, tier, err))
	}
	return err
}

func inPlainWords(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return model.ErrStalled
	}
	return err
}

// propose leaves part of the time for a salvage, and part of the rest for the gate.
func (w *work) propose(ctx context.Context, e explorer) ([]reference, error) {
	exploring, cancel := share(ctx, 0.6)
	defer cancel()
	before := w.Usage.Requests
	chosen, err := e.explore(exploring)
	switch {
	case errors.Is(err, context.DeadlineExceeded) && w.Usage.Requests > before:
		err = spent("ran out of time")
	case errors.Is(err, model.ErrTooLong):
		err = spent("ran out of context")
	}
	cause, ok := errors.AsType[spent](err)
	if !ok {
		return chosen, err
	}
	w.notef("%s, and was made to choose", cause)
	salvaging, cancel := share(ctx, 0.6)
	defer cancel()
	return e.salvage(salvaging)
}

// share returns a context with a part of the time that another has left.
func share(ctx context.Context, part float64) (context.Context, context.CancelFunc) {
	deadline, _ := ctx.Deadline()
	return context.WithTimeout(ctx, time.Duration(float64(time.Until(deadline))*part))
}

// bytesOfContext is a low guess at how much code the model's context holds.
func (q *inquiry) bytesOfContext() int { return q.config.ContextTokens * bytesPerToken }
