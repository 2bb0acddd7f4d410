package locate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"goshawk/internal/rank"
)

// The gate's verdicts on a tier.
var (
	errRejected  = errors.New("none of its citations passed the gate")
	errPoorJudge = errors.New("the judge also passes code for an unrelated question, so its verdicts were not used")
)

const (
	// trusted is how many of Tier 0's first citations never leave the first page.
	trusted = 3
	// maxChoices is the most of a tier's choices that are checked.
	maxChoices = 30
)

// entry is a citation in the answer that the gate is making.
type entry struct {
	Citation
	// kept marks one of the trusted citations.
	kept bool
	// judged is set once the judge has read it, and passed if it found that it answers.
	judged, passed bool
}

// gate changes Tier 0's answer only on evidence that a poor model is unlikely to give by chance.
//
// A choice takes a rival's place only if the judge passes the choice, fails
// the rival, and prefers the choice whichever is shown first. Before that, it
// must have failed the same code for unrelated questions. A near miss often
// passes too, so for a tier's best choice it is enough that the judge fails
// the rival for the unrelated questions.
type gate struct {
	*inquiry
	answer []*entry
	// tested is set once the judge has failed what it should.
	tested bool
}

func newGate(q *inquiry) *gate {
	g := &gate{inquiry: q}
	for i, cited := range q.Citations {
		g.answer = append(g.answer, &entry{Citation: cited, kept: i < trusted})
	}
	return g
}

// resolveAll returns the distinct spans that some references mean, and how many meant none.
func (l *library) resolveAll(chosen []reference) (spans []*span, missing int) {
	for _, ref := range chosen[:min(len(chosen), maxChoices)] {
		s, err := l.resolve(ref)
		if err != nil {
			missing++
		} else if !slices.ContainsFunc(spans, func(other *span) bool { return other.number == s.number }) {
			spans = append(spans, s)
		}
	}
	return spans, missing
}

// admit checks a tier's choices, and gives those that pass the places that they earn.
func (g *gate) admit(ctx context.Context, w *work, tier int, chosen []reference) error {
	spans, missing := g.library.resolveAll(chosen)
	if missing > 0 {
		w.notef("cited %d places that do not exist, which were dropped", missing)
	}
	if len(chosen) > maxChoices {
		w.notef("cited %d places, of which the first %d were checked", len(chosen), maxChoices)
	}
	passed, err := g.sift(ctx, judge{w}, tier, spans)
	if len(passed) == 0 {
		return cmp.Or(err, errRejected)
	}
	if err != nil {
		w.notef("was checked only in part: %v", inPlainWords(err))
	}
	return nil
}

// sift places each span that passes before it reads the next, so the best count even if time runs out.
func (g *gate) sift(ctx context.Context, j judge, tier int, spans []*span) (passed []*entry, err error) {
	for i, s := range spans {
		j.tell(fmt.Sprintf("checking citation %d of %d", i+1, len(spans)))
		e := &entry{Citation: s.Citation}
		if at := slices.IndexFunc(g.answer, func(e *entry) bool { return covers(&e.Citation.Citation, &s.Citation.Citation) }); at >= 0 {
			e = g.answer[at]
		}
		if g.config.Verify == "exists" {
			e.passed = true
		} else if err := g.examine(ctx, j, e); err != nil {
			return passed, err
		}
		if !e.passed || slices.Contains(passed, e) {
			continue
		}
		e.Tier, e.Rationale = tier, strings.TrimSuffix("chosen by "+j.name+"; "+e.Rationale, "; ")
		g.enter(e, passed)
		err = g.promote(ctx, j, e, passed)
		if passed = append(passed, e); err != nil {
			break
		}
	}
	return passed, err
}

// examine has the judge read an entry, once. The first that passes also tests the judge.
func (g *gate) examine(ctx context.Context, j judge, e *entry) error {
	if e.judged {
		return nil
	}
	code := j.read(&e.Citation)
	passes, err := j.passes(ctx, code, g.question)
	if err == nil && passes && !g.tested {
		err = j.discerns(ctx, code)
		g.tested = err == nil
	}
	e.judged, e.passed = err == nil, err == nil && passes
	return err
}

// enter brings an entry forward to follow the first page, and those that the tier put ahead of it.
func (g *gate) enter(e *entry, ahead []*entry) {
	place := len(g.firstPage())
	for _, other := range ahead {
		place = max(place, slices.Index(g.answer, other)+1)
	}
	if at := slices.Index(g.answer, e); at < 0 || at > place {
		g.move(e, place)
	}
}

func (g *gate) firstPage() []*entry { return g.answer[:min(g.Page, len(g.answer))] }

// promote puts an entry before the best rival that it beats: one of the first few, or the last of the page.
// It stays behind those that the tier put ahead of it.
func (g *gate) promote(ctx context.Context, j judge, e *entry, ahead []*entry) error {
	at := slices.Index(g.answer, e)
	rivals := slices.Clone(g.answer[:min(at, trusted)])
	var leaver *entry
	if at >= g.Page {
		for _, other := range g.firstPage() {
			if !other.kept && !other.passed {
				leaver = other
			}
		}
		if leaver == nil {
			return nil
		}
		rivals = append(rivals, leaver)
	}
	for _, rival := range rivals {
		if slices.Contains(ahead, rival) {
			continue
		}
		wins, err := g.beats(ctx, j, e, rival, len(ahead) == 0)
		if err != nil {
			return err
		}
		if wins {
			g.move(e, slices.Index(g.answer, rival))
			if leaver != nil {
				g.move(leaver, g.Page)
			}
			break
		}
	}
	return nil
}

func (g *gate) beats(ctx context.Context, j judge, e, rival *entry, isBest bool) (bool, error) {
	if g.config.Verify == "exists" {
		return true, nil
	}
	j.tell("comparing citations")
	if err := g.examine(ctx, j, rival); err != nil || rival.passed && !isBest {
		return false, err
	}
	wins, err := j.prefers(ctx, &e.Citation, &rival.Citation)
	if wins && rival.passed {
		err = j.discerns(ctx, j.read(&rival.Citation))
		g.tested = !errors.Is(err, errPoorJudge)
	}
	return wins && err == nil, err
}

func (g *gate) move(e *entry, to int) {
	g.answer = slices.Insert(slices.DeleteFunc(g.answer, func(other *entry) bool { return other == e }), to, e)
}

// conclude writes the answer into the result. Scores stay with their places, so they never rise down the list.
func (g *gate) conclude() {
	citations := make([]Citation, len(g.answer))
	var further []string
	for i, e := range g.answer {
		citations[i] = e.Citation
		if citations[i].Score = 1; len(g.Citations) > 0 {
			citations[i].Score = g.Citations[min(i, len(g.Citations)-1)].Score
		}
		switch {
		case e.Tier == 0:
		case i >= g.Page:
			further = append(further, fmt.Sprintf("%s:%d-%d", e.Path, e.StartLine, e.EndLine))
		case i < trusted && g.tested && g.Confidence == rank.Low:
			g.Confidence = rank.Medium
		}
		if i < g.Limit {
			g.library.Text(e.Of.File) // a model takes long enough for a file to change, which this finds
		}
	}
	if g.Citations = citations; further != nil {
		g.Notes = append(g.Notes, "these passed the gate too, and follow the first page: "+strings.Join(further, ", "))
	}
}
