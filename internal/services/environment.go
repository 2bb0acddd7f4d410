package services

import (
	"cmp"
	"slices"

	"goshawk/internal/facts"
	"goshawk/internal/overlay"
)

func surveyEnvironment(w *overlay.Witness) (reads []EnvRead) {
	e := newEvaluator(w)
	for _, file := range e.users(e.takeStock().families, func(l *library) bool { return l.traits[variables] || l.does(readsEnv) }) {
		f := e.frameOf(file)
		for i, ref := range f.Refs {
			if ref.Kind == facts.Calls {
				reads = e.readsByCall(reads, invocationAt(f, &f.Refs[i]))
			}
		}
		reads = e.readsByMember(reads, f)
	}
	slices.SortFunc(reads, func(a, b EnvRead) int { return cmp.Or(compareSites(a.Site, b.Site), cmp.Compare(a.Name, b.Name)) })
	return slices.Compact(reads)
}

// readsByCall appends what a call such as getenv(name) reads.
func (e *evaluator) readsByCall(reads []EnvRead, call *invocation) []EnvRead {
	var found *rule
	for _, l := range call.marked {
		for _, r := range l.rulesFor(call.name) {
			if e.steps = 0; r.action == readsEnv {
				if h, ok := e.receiver(call).(*handle); ok && h.library == l {
					found = r
				}
			}
		}
	}
	if found == nil {
		return reads
	}
	return e.readsNamed(reads, call, func() texts { return e.texts(e.argument(call, found, "path")) })
}

func (e *evaluator) readsNamed(reads []EnvRead, call *invocation, names func() texts) []EnvRead {
	e.explore(call, func() outcome {
		given := names()
		return outcome{open: given.open(), moves: true, commit: func(site Site) {
			for _, name := range given.whole() {
				reads = append(reads, EnvRead{name, site})
			}
		}}
	})
	return reads
}

// readsByMember appends the reads such as process.env.NAME and environ[name].
func (e *evaluator) readsByMember(reads []EnvRead, f frame) []EnvRead {
	called := map[facts.ExprID]bool{}
	for _, x := range f.Exprs {
		called[x.X] = called[x.X] || x.Op == facts.Call
	}
	for i, x := range f.Exprs {
		id := facts.ExprID(i)
		if x.Op != facts.Member && x.Op != facts.Element || called[id] || !mentions(f.nameOf(x.X), "env") {
			continue
		}
		e.steps = 0
		ref := cmp.Or(f.refTo(id), f.refTo(x.X))
		if h, ok := e.eval(f.operand(x.X)).(*handle); !ok || !h.traits[variables] || !h.isObject || ref == nil || ref.Kind == facts.Writes {
			continue
		}
		reads = e.readsNamed(reads, invocationAt(f, ref), func() texts {
			if x.Op == facts.Member {
				return literal(f.Text(x.Name))
			}
			return e.texts(f.operand(x.Y))
		})
	}
	return reads
}
