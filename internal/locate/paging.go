package locate

import (
	"slices"
	"sync"

	"goshawk/internal/index"
	"goshawk/internal/model"
)

// keptAnswers is how many of a snapshot's answers from models can be paged through at once.
const keptAnswers = 32

// subject is what the pages of one answer have in common.
type subject struct {
	text, language, filePath string
	mode                     Mode
}

func (q Query) subject() subject { return subject{q.Text, q.Language, q.FilePath, q.Mode} }

type keptAnswer struct {
	subject
	Result
}

// recentAnswers lets later pages continue the first, which a model might not choose again.
type recentAnswers struct {
	mu   sync.Mutex
	kept []keptAnswer // the newest first
}

type recentAnswersKey struct{}

func recentAnswersOf(snapshot *index.Snapshot) *recentAnswers {
	return index.Memo(snapshot, recentAnswersKey{}, func() *recentAnswers { return &recentAnswers{} })
}

func (r *recentAnswers) keep(query Query, result Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	result.Citations, result.Usage = slices.Clone(result.Citations), model.Usage{}
	r.kept = slices.Insert(r.kept[:min(len(r.kept), keptAnswers-1)], 0, keptAnswer{query.subject(), result})
}

// resume puts the kept answer, if there is one, before what Tier 0's result adds to it.
func (r *recentAnswers) resume(query Query, result *Result) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	at := slices.IndexFunc(r.kept, func(a keptAnswer) bool { return a.subject == query.subject() })
	if at < 0 {
		return false
	}
	earlier := r.kept[at].Result
	further := slices.DeleteFunc(result.Citations, func(cited Citation) bool {
		return slices.ContainsFunc(earlier.Citations, func(shown Citation) bool { return covers(&shown.Citation, &cited.Citation) })
	})
	*result = earlier
	result.Citations = slices.Concat(earlier.Citations, further)
	return true
}
