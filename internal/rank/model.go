package rank

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"goshawk/internal/index"
)

// Evidence is all that a model is told about a question.
type Evidence struct {
	Traits [Traits]float32
	// Unknown is the share of the question, by the rarity of its words, that is nowhere in the tree.
	Unknown float32
	// Candidates is in the order of paths and places.
	Candidates []Candidate
	// Unread is set by Examine alone, to the features that each candidate had before it was read.
	Unread [][IndexFeatures]float32

	nested bool
}

// Index returns the features that the index gave a candidate.
func (e *Evidence) Index(candidate int) []float32 {
	if e.Unread != nil {
		return e.Unread[candidate][:]
	}
	return e.Candidates[candidate].Features[:IndexFeatures]
}

// Candidate is a declaration that may be the answer.
type Candidate struct {
	Features [Features]float32
	Path     string
	// The lines to cite are known once it is read.
	StartLine, EndLine int

	of       index.Symbol
	counts   []index.Counts // by list
	supports []support      // by word
	best     line
	// nominated is its score in the pool.
	nominated float32
	// prior is what its file's role leaves of a score in the pool.
	prior float32
	// quotable is the share of a short question that its strings hold; verbatim, that one of them says word for word.
	quotable, verbatim float32
}

// Traits is the number of things about a question and its tree on which the
// weights depend. A feature's weight is a sum over them.
const Traits = largeTrait + 1

// Traits are from 0 to 1.
const (
	alwaysTrait = iota
	nameTrait
	longTrait
	briefTrait // a short question has few words or many
	detailedTrait
	smallTrait // the tree is small or large, for any question but a long one
	largeTrait
)

var traitNames = [Traits]string{"always", "symbol", "long", "brief", "detailed", "small", "large"}

func (s *search) traits() [Traits]float32 {
	q := s.question
	clamp := func(v float32) float32 { return max(0, min(v, 1)) }
	detail, scale := clamp(float32(len(q.words)-2)/8), clamp((log1p(s.units)-7.5)/5)
	isShort, notLong := flag(q.shape == short), flag(q.shape != long)
	return [Traits]float32{1, flag(q.shape == oneName), 1 - notLong, isShort * (1 - detail), isShort * detail, notLong * (1 - scale), notLong * scale}
}

// Weights holds, for each feature, a weight for each trait.
type Weights [Features][Traits]float32

// For returns the weights of the features for one question.
func (w *Weights) For(traits *[Traits]float32) (weights [Features]float32) {
	for feature := range w {
		weights[feature] = Dot(w[feature][:], traits[:])
	}
	return weights
}

// Dot returns the sum of the products of weights and as many values.
func Dot(weights, values []float32) (sum float32) {
	for i, value := range values[:len(weights)] {
		sum += weights[i] * value
	}
	return sum
}

// Model is what was learned about ranking.
type Model struct {
	// Rough orders the pool, by the features that the index gives. Fine orders those that were read.
	Rough, Fine Weights
	// Files orders the files of those, by the highest value of each feature in each.
	Files Weights
	// Repeat is what a candidate loses for each better one from its file.
	Repeat [Traits]float32
	// Trust gives the log odds that the answer is in the top three; HighAbove and LowBelow divide them.
	Trust               Signs
	HighAbove, LowBelow float32

	// plain leaves the fine scores as they are, whatever their files.
	plain bool
}

// quotation is what a string that says all of a question adds to a score. It is a
// rule and not a weight, as few of the fitted questions are messages.
const quotation = 8

// Choice is a candidate with the model's score for it, a logarithm of odds.
type Choice struct {
	*Candidate
	Score float32
}

// Shortlist returns the candidates that are worth reading, file by file.
func (m *Model) Shortlist(e *Evidence) []Choice {
	weights := m.Rough.For(&e.Traits)
	all := make([]Choice, len(e.Candidates))
	for i := range all {
		all[i] = Choice{&e.Candidates[i], Dot(weights[:IndexFeatures], e.Index(i)) + quotation*e.Candidates[i].quotable}
	}
	// Half the usual loss leaves room for the fine model to prefer another declaration of a file.
	spread(all, Dot(m.Repeat[:], e.Traits[:])/2)
	const fewest, most = 32, 80
	count := max(fewest, min(len(all)/4, most))
	if len(all) <= count {
		return all
	}
	scores := make([]float32, len(all))
	for i := range all {
		scores[i] = all[i].Score
	}
	slices.Sort(scores)
	return slices.DeleteFunc(all, func(c Choice) bool { return c.Score < scores[len(scores)-count] })
}

// ByFile yields the choices of one file after another. A file's choices must stand together.
func ByFile(choices []Choice) iter.Seq[[]Choice] {
	return groups(choices, func(a, b *Choice) bool { return a.Path == b.Path })
}

// groups yields the stretches of a list whose items belong with their first.
func groups[T any](list []T, together func(a, b *T) bool) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for rest := list; len(rest) > 0; {
			end := 1
			for end < len(rest) && together(&rest[0], &rest[end]) {
				end++
			}
			if !yield(rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

// Highest returns the highest value of each feature among some choices.
func Highest(choices []Choice) [Features]float32 {
	highest := choices[0].Features
	for _, c := range choices[1:] {
		for f, value := range &c.Features {
			if value > highest[f] {
				highest[f] = value
			}
		}
	}
	return highest
}

// spread gives the best choice of each file the odds of them all, and lowers the others by a loss for those before them.
func spread(choices []Choice, loss float32) {
	// However sure one file is, a long answer should name others too.
	const enough = 6
	for file := range ByFile(choices) {
		slices.SortStableFunc(file, higher)
		file[0].Score = oddsOf(file)
		for i := 1; i < len(file); i++ {
			file[i].Score -= max(0, loss)*float32(math.Sqrt(float64(i))) + float32(max(0, i-enough))/4
		}
	}
}

func higher(a, b Choice) int { return cmp.Compare(b.Score, a.Score) }

// Scored scores a shortlist that has been read. A file's odds are the geometric mean
// of what the two later models give it, and the fine one shares them out.
func (m *Model) Scored(e *Evidence, shortlist []Choice) []Choice {
	fine, files := m.Fine.For(&e.Traits), m.Files.For(&e.Traits)
	for file := range ByFile(shortlist) {
		for i := range file {
			file[i].Score = Dot(fine[:], file[i].Features[:])
		}
		if m.plain {
			continue
		}
		highest := Highest(file)
		shift := (Dot(files[:], highest[:]) - oddsOf(file)) / 2
		for i := range file {
			file[i].Score += shift + quotation*file[i].verbatim
		}
	}
	return shortlist
}

// Ordered returns the best of the scored choices, with some variety of files and no lines twice.
func (m *Model) Ordered(e *Evidence, scored []Choice, limit int) (chosen []Choice) {
	scored = slices.Clone(scored)
	if !m.plain {
		spread(scored, Dot(m.Repeat[:], e.Traits[:]))
	}
	slices.SortStableFunc(scored, higher)
	for _, c := range scored {
		if len(chosen) < limit && (e.nested || !slices.ContainsFunc(chosen, c.isWithin)) {
			chosen = append(chosen, c)
		}
	}
	return chosen
}

// Choose returns the best of a shortlist in order, and the signs of how far to trust them.
func (m *Model) Choose(e *Evidence, shortlist []Choice, limit int) ([]Choice, Signs) {
	scored := m.Scored(e, shortlist)
	chosen := m.Ordered(e, scored, max(limit, trusted))
	return chosen[:max(0, min(len(chosen), limit))], signsOf(e, chosen, scored)
}

// isWithin reports whether another choice cites all of this one's lines.
func (c Choice) isWithin(other Choice) bool {
	return c.StartLine >= other.StartLine && c.EndLine <= other.EndLine && c.Path == other.Path
}

// byMeaning returns a model whose scores are cosines, less a little for what is not the code itself.
func byMeaning(usual *Model) *Model {
	m := &Model{Rough: usual.Rough, HighAbove: 1, LowBelow: -1, plain: true}
	m.Fine[headMeaning][0], m.Fine[textMeaning][0] = 0.5, 0.5
	for _, role := range [...]Feature{roleTest, roleDocs, roleExample, roleConfig} {
		m.Fine[role][0] = -0.2
	}
	return m
}
