//go:build linux

package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"goshawk/internal/rank"
)

// emphasis is how much a question of each set teaches about files, and about declarations within them.
var emphasis = map[string]struct{ files, spans float32 }{
	"files":        {1.5, 0},
	"issues":       {1, 0.7},
	"commits":      {0.3, 0.3},
	"declarations": {0.3, 1.2},
	"questions":    {0.2, 0.8},
}

// lesson is a question's candidates, marked right or wrong.
type lesson struct {
	traits   *[rank.Traits]float32
	features [][]float32
	// file numbers each candidate's file; rightFiles are those of the targets.
	file, rightFiles []int
	rightSpans       []int
	files, spans     float32
}

// lessonOf takes candidates whose files stand together.
func lessonOf(e example, candidates []rank.Choice) lesson {
	weight := emphasis[e.Question.Set]
	l := lesson{traits: &e.Evidence.Traits, files: weight.files, spans: weight.spans}
	file := -1
	for i, c := range candidates {
		if i == 0 || c.Path != candidates[i-1].Path {
			if file++; slices.ContainsFunc(e.Question.Targets, func(t span) bool { return t.Path == c.Path }) {
				l.rightFiles = append(l.rightFiles, file)
			}
		}
		l.features, l.file = append(l.features, c.Features[:]), append(l.file, file)
		if hit(e.Question, []span{{c.Path, c.StartLine, c.EndLine}}, 1) {
			l.rightSpans = append(l.rightSpans, i)
		}
	}
	if e.Question.Set == "files" && e.Question.Targets[0].Start > 0 {
		l.spans = 0.5
	}
	return l
}

// poolLesson is about all of a question's candidates, as the index describes them.
func poolLesson(e example) lesson {
	pool := make([]rank.Choice, len(e.Evidence.Candidates))
	for i := range pool {
		pool[i].Candidate = &e.Evidence.Candidates[i]
	}
	l := lessonOf(e, pool)
	for i := range l.features {
		l.features[i] = e.Evidence.Index(i)
	}
	return l
}

// fileLesson is about the files of a shortlist.
func fileLesson(e example, shortlist []rank.Choice) lesson {
	var files []rank.Choice
	for file := range rank.ByFile(shortlist) {
		files = append(files, rank.Choice{Candidate: &rank.Candidate{Path: file[0].Path, Features: rank.Highest(file)}})
	}
	l := lessonOf(e, files)
	l.files, l.spans = max(l.files, l.spans/2), 0
	return l
}

func softmax(scores []float32) []float32 {
	chances := make([]float32, len(scores))
	top := slices.Max(scores)
	var sum float32
	for i, score := range scores {
		chances[i] = float32(math.Exp(float64(score - top)))
		sum += chances[i]
	}
	for i := range chances {
		chances[i] /= sum
	}
	return chances
}

// slopes returns how the loss changes with each candidate's score. One part of
// the loss asks for each right file, against the wrong ones; the other for any right span.
func (l *lesson) slopes(scores []float32) []float32 {
	chances, slopes := softmax(scores), make([]float32, len(scores))
	for _, file := range l.rightFiles {
		pull(slopes, chances, l.files/l.weight()/float32(len(l.rightFiles)), func(i int) (right, counts bool) {
			return l.file[i] == file, l.file[i] == file || !slices.Contains(l.rightFiles, l.file[i])
		})
	}
	if l.spans > 0 && len(l.rightSpans) > 0 {
		pull(slopes, chances, l.spans/l.weight(), func(i int) (right, counts bool) { return slices.Contains(l.rightSpans, i), true })
	}
	return slopes
}

// pull adds the slopes of the log loss of choosing a right candidate among those that count.
func pull(slopes, chances []float32, weight float32, judge func(int) (right, counts bool)) {
	var ofRight, ofAll float32 = 1e-20, 1e-20
	for i, chance := range chances {
		if right, counts := judge(i); right {
			ofRight, ofAll = ofRight+chance, ofAll+chance
		} else if counts {
			ofAll += chance
		}
	}
	weight *= attainable(ofRight / ofAll)
	for i, chance := range chances {
		if right, counts := judge(i); right {
			slopes[i] += weight * (chance/ofAll - chance/ofRight)
		} else if counts {
			slopes[i] += weight * chance / ofAll
		}
	}
}

// attainable discounts a question whose answer is so far down that its label may be at fault.
func attainable(chance float32) float32 { return chance / (chance + 0.006) }

// shrinkage pulls weights toward zero.
const shrinkage = 0.001

// beliefs are where weights are pulled to instead of zero. The sets have few copies and
// generated files that compete with an answer, and real trees have many.
var beliefs = map[string]float32{"role.vendored": -3, "role.generated": -2, "role.example": -2, "role.test": -2, "role.docs": -2}

// Reports are too few to learn subtle contrasts from. So a match of any kind may only count for a
// candidate, in general and for a report; these features, which are not matches, may also count against it.
var unsigned = []string{"role", "kind", "size", "history.churn", "file.size", "file.depth", "file.header", "file.main",
	"path.stem.unsaid", "graph.caller", "graph.degree", "graph.reach", "nesting.parent"}

// ofOneDeclaration are the features whose highest value says nothing of a file.
var ofOneDeclaration = []string{"kind", "size"}

func isAmong(feature rank.Feature, signals []string) bool {
	return slices.ContainsFunc(signals, func(signal string) bool {
		return strings.HasPrefix(feature.String()+".", signal+".")
	})
}

// bounds returns the least and the most that each weight may be.
func bounds(unused []string) (least, most rank.Weights) {
	const far, always, long = 99, 0, 2
	for f := range rank.Features {
		for t := 0; t < rank.Traits && !isAmong(f, unused); t++ {
			least[f][t], most[f][t] = -far, far
			if (t == always || t == long) && !isAmong(f, unsigned) {
				least[f][t] = 0
			}
		}
	}
	return least, most
}

// fitWeights minimises the lessons' loss by Adam, over small batches in a seeded order. Some signals get no weight.
func fitWeights(lessons []lesson, steps int, unused []string) (weights rank.Weights) {
	const batch, rate = 24, 0.05
	order := schedule(lessons, steps*batch)
	least, most := bounds(unused)
	var speed, spread, centre rank.Weights
	for f := range rank.Features {
		centre[f][0] = beliefs[f.String()]
	}
	weights = centre
	for step := range steps {
		var gradient rank.Weights
		for _, l := range order[step*batch:][:batch] {
			l.addGradient(&gradient, &weights)
		}
		stride := rate * (1 - float32(step)/float32(steps))
		warmUp := float32(1 - math.Pow(0.99, float64(step+1)))
		for f := range weights {
			for t := range weights[f] {
				g := gradient[f][t]/batch + shrinkage*(weights[f][t]-centre[f][t])
				speed[f][t] = 0.9*speed[f][t] + 0.1*g
				spread[f][t] = 0.99*spread[f][t] + 0.01*g*g
				weights[f][t] -= stride * speed[f][t] / (float32(math.Sqrt(float64(spread[f][t]/warmUp))) + 1e-3)
				weights[f][t] = max(least[f][t], min(weights[f][t], most[f][t]))
			}
		}
	}
	return weights
}

func (l *lesson) weight() float32 { return max(l.files, l.spans) }

// schedule repeats each lesson that has an answer as often as its weight says, and shuffles them.
func schedule(lessons []lesson, count int) (order []*lesson) {
	lessons = slices.DeleteFunc(lessons, func(l lesson) bool { return len(l.rightFiles) == 0 })
	var total, sum float64
	for i := range lessons {
		total += float64(lessons[i].weight())
	}
	for i := range lessons {
		for sum += float64(lessons[i].weight()); float64(len(order)) < sum/total*float64(count); {
			order = append(order, &lessons[i])
		}
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	return order
}

func (l *lesson) addGradient(gradient, weights *rank.Weights) {
	current := weights.For(l.traits)
	scores := make([]float32, len(l.features))
	for i, features := range l.features {
		scores[i] = rank.Dot(features, current[:])
	}
	var sum [rank.Features]float32
	for i, slope := range l.slopes(scores) {
		if slope > 2e-4 || slope < 0 {
			for f, value := range l.features[i] {
				sum[f] += slope * value
			}
		}
	}
	for f := range sum {
		for t, trait := range l.traits {
			gradient[f][t] += sum[f] * trait
		}
	}
}
