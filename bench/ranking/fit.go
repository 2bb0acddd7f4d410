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
	without := strings.FieldsFunc(o.without, func(r rune) bool { return r == ',' })
	foldOf, board := assignFolds(examples), scoreboard{}
	for fold := range folds {
		model := fit(slices.DeleteFunc(slices.Clone(examples), func(e example) bool { return foldOf[e.Question.Repository] == fold }), without)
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
	return os.WriteFile(o.model, []byte(fit(examples, without).String()), 0o600)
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
	chosen, signs := model.Choose(e.Evidence, model.Shortlist(e.Evidence), limits[e.Question.Set])
	return answer{citations: spansOf(chosen), confidence: string(model.Confidence(&signs))}, signs
}

func spansOf(chosen []rank.Choice) (spans []span) {
	for _, c := range chosen {
		spans = append(spans, span{c.Path, c.StartLine, c.EndLine})
	}
	return spans
}

// noteRecall shows what the earlier steps of a search lose.
func (s scoreboard) noteRecall(e example, model *rank.Model) {
	if e.Question.hasLines() {
		s.note(e.Question.Set+" recall: pool", "", share(len(poolLesson(e).rightSpans) > 0))
		s.note(e.Question.Set+" recall: shortlist", "", share(len(lessonOf(e, model.Shortlist(e.Evidence)).rightSpans) > 0))
	}
}

func fit(examples []example, without []string) *rank.Model {
	model := &rank.Model{Repeat: [rank.Traits]float32{0, 0, 0, 1.5, -1.5, 2, -1}}
	var pools, shortlists, files []lesson
	for _, e := range examples {
		pools = append(pools, poolLesson(e))
	}
	model.Rough = fitWeights(pools, 400, without)
	for _, e := range examples {
		shortlist := model.Shortlist(e.Evidence)
		shortlists, files = append(shortlists, lessonOf(e, shortlist)), append(files, fileLesson(e, shortlist))
	}
	model.Fine = fitWeights(shortlists, 1000, without)
	model.Files = fitWeights(files, 1000, slices.Concat(without, ofOneDeclaration))
	fitRepeat(model, examples)
	fitTrust(model, examples)
	return model
}

// fitRepeat searches for the loss at which further citations of a file do most good, one trait at a time.
func fitRepeat(model *rank.Model, examples []example) {
	examples = slices.DeleteFunc(slices.Clone(examples), func(e example) bool { return e.Question.Set == "commits" })
	scored := make([][]rank.Choice, len(examples))
	for i, e := range examples {
		scored[i] = model.Scored(e.Evidence, model.Shortlist(e.Evidence))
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
	for trait := range model.Repeat {
		for _, step := range []float32{0.75, -0.75} {
			model.Repeat[trait] += step
			if got := worth(); got > best+1 {
				best = got
				break
			}
			model.Repeat[trait] -= step
		}
	}
}

// trustWeight counts a false "high" for something absent most, and least a label that any line of a file meets.
func trustWeight(q question) float32 {
	switch {
	case len(q.Targets) == 0:
		return 2.5
	case q.Set == "files":
		return 0.6
	}
	return 1
}

// fitTrust is a logistic regression of whether the answer is in the top three.
func fitTrust(model *rank.Model, examples []example) {
	type outcome struct {
		signs         rank.Signs
		right, weight float32
	}
	var outcomes []outcome
	for _, e := range examples {
		if a, signs := e.answer(model); len(a.citations) > 0 && (e.Question.hasLines() || len(e.Question.Targets) == 0) {
			outcomes = append(outcomes, outcome{signs, float32(share(hit(e.Question, a.citations, 3))), trustWeight(e.Question)})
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
	// High is a chance of 77% or more, which on the whole makes it right over nine times in ten; low is under 35%.
	model.HighAbove, model.LowBelow = float32(math.Log(0.77/0.23)), float32(math.Log(0.35/0.65))
}
