//go:build linux

package main

import (
	"cmp"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"goshawk/internal/rank"
)

const folds = 5

// crossValidate scores each repository's questions with a model that was fitted on the others.
func crossValidate(o options, sets []string) error {
	var examples []example
	for _, set := range sets {
		more, err := readDump(o.dumps, set)
		if err != nil {
			return err
		}
		examples = append(examples, more...)
	}
	leaveOut(examples, strings.FieldsFunc(o.without, func(r rune) bool { return r == ',' }))
	foldOf, board := assignFolds(examples), scoreboard{}
	for fold := range folds {
		model := fit(slices.DeleteFunc(slices.Clone(examples), func(e example) bool { return foldOf[e.Question.Repository] == fold }))
		for _, e := range examples {
			if foldOf[e.Question.Repository] == fold {
				a, _ := e.answer(model)
				board.add(e.Question, a)
				board.noteRecall(e, model)
				if o.verbose && e.Question.Set != "strays" {
					showMiss(e.Question, a)
				}
			}
		}
	}
	board.print(os.Stdout)
	if o.model == "" {
		return nil
	}
	return os.WriteFile(o.model, []byte(fit(examples).String()), 0o600)
}

func leaveOut(examples []example, signals []string) {
	for feature := range rank.Features {
		if !slices.ContainsFunc(signals, func(signal string) bool { return strings.HasPrefix(feature.String(), signal) }) {
			continue
		}
		for _, e := range examples {
			for i := range e.Evidence.Candidates {
				e.Evidence.Candidates[i].Features[feature] = 0
			}
		}
	}
}

// assignFolds deals each set's repositories out in turn, the largest first.
func assignFolds(examples []example) map[string]int {
	sizes, sets := map[string]int{}, map[string]string{}
	for _, e := range examples {
		sizes[e.Question.Repository]++
		sets[e.Question.Repository] = cmp.Or(sets[e.Question.Repository], e.Question.Set)
	}
	foldOf := map[string]int{}
	for i, name := range slices.SortedFunc(maps.Keys(sizes), func(a, b string) int {
		return cmp.Or(cmp.Compare(sets[a], sets[b]), cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b))
	}) {
		foldOf[name] = i % folds
	}
	return foldOf
}

func (e example) answer(model *rank.Model) (answer, rank.Signs) {
	chosen, signs := model.Choose(e.Evidence, limits[e.Question.Set], func(*rank.Candidate) {})
	return answer{citations: spansOf(chosen), confidence: string(model.Confidence(&signs))}, signs
}

func spansOf(chosen []rank.Choice) (spans []span) {
	for _, c := range chosen {
		spans = append(spans, span{c.Path, c.StartLine, c.EndLine})
	}
	return spans
}

func (e example) pool() (candidates []*rank.Candidate) {
	for i := range e.Evidence.Candidates {
		candidates = append(candidates, &e.Evidence.Candidates[i])
	}
	return candidates
}

func (e example) shortlist(model *rank.Model) (candidates []*rank.Candidate) {
	for _, c := range model.Shortlist(e.Evidence) {
		candidates = append(candidates, c.Candidate)
	}
	return candidates
}

// noteRecall shows what the earlier steps of a search lose.
func (s scoreboard) noteRecall(e example, model *rank.Model) {
	if len(e.Question.Targets) > 0 {
		s.note(e.Question.Set+" recall: pool", "", share(len(lessonOf(e, e.pool(), 0).rightSpans) > 0))
		s.note(e.Question.Set+" recall: shortlist", "", share(len(lessonOf(e, e.shortlist(model), 0).rightSpans) > 0))
	}
}

func fit(examples []example) *rank.Model {
	model := &rank.Model{Repeat: [rank.Traits]float32{1.5, 0, -1.5, -0.5, -1}}
	lessons := func(candidates func(example) []*rank.Candidate, features rank.Feature) (all []lesson) {
		for _, e := range examples {
			all = append(all, lessonOf(e, candidates(e), features))
		}
		return all
	}
	model.Rough = fitWeights(lessons(example.pool, rank.IndexFeatures), 8)
	model.Fine = fitWeights(lessons(func(e example) []*rank.Candidate { return e.shortlist(model) }, rank.Features), 24)
	fitRepeat(model, examples)
	fitTrust(model, examples)
	return model
}

// fitRepeat searches for the loss at which further citations of a file do most good, one trait at a time.
func fitRepeat(model *rank.Model, examples []example) {
	scored := make([][]rank.Choice, len(examples))
	for i, e := range examples {
		scored[i] = model.Scored(e.Evidence, func(*rank.Candidate) {})
	}
	worth := func() (sum float64) {
		for i, e := range examples {
			citations := spansOf(model.Ordered(e.Evidence, scored[i], 10))
			if e.Question.Set == "files" {
				sum += ndcg10(e.Question, citations)
			} else if at := firstHit(e.Question, first(citations, 8)); at >= 0 {
				sum += float64(emphasis[e.Question.Set].spans) * min(1, float64(8-at)/5)
			}
		}
		return sum
	}
	best := worth()
	for _, size := range []float32{1, 0.5} {
		for trait := range model.Repeat {
			for _, step := range []float32{size, -size} {
				model.Repeat[trait] += step
				if got := worth(); got > best+0.5 {
					best = got
					break
				}
				model.Repeat[trait] -= step
			}
		}
	}
}

// fitTrust is a logistic regression of whether the answer is in the top three.
func fitTrust(model *rank.Model, examples []example) {
	type outcome struct {
		signs         rank.Signs
		right, weight float32
	}
	var outcomes []outcome
	for _, e := range examples {
		if a, signs := e.answer(model); len(a.citations) > 0 {
			weight := max(emphasis[e.Question.Set].files, emphasis[e.Question.Set].spans)
			outcomes = append(outcomes, outcome{signs, float32(share(hit(e.Question, a.citations, 3))), cmp.Or(weight, 1)})
		}
	}
	var speed rank.Signs
	for range 800 {
		for i := range speed {
			speed[i] = 0.95*speed[i] + 0.0003*model.Trust[i]
		}
		for _, o := range outcomes {
			chance := float32(1 / (1 + math.Exp(-float64(rank.Dot(model.Trust[:], o.signs[:])))))
			for i, sign := range o.signs {
				speed[i] += o.weight * (chance - o.right) * sign / float32(len(outcomes))
			}
		}
		for i := range speed {
			model.Trust[i] -= 0.8 * speed[i]
		}
	}
	// High is a chance of 87% or more, which makes it right nine times in ten or better; low is under 40%.
	model.HighAbove, model.LowBelow = float32(math.Log(0.87/0.13)), float32(math.Log(0.4/0.6))
}
