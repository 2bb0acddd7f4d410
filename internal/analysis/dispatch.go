package analysis

import (
	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/link"
	"goshawk/internal/source"
	"goshawk/internal/terms"
)

// addStranded adds, as guesses, the callers of an interface's method that a seed may have
// implemented until it was removed or its signature changed. No edge leads from them any more.
func (w *walk) addStranded(s *seed) {
	for _, base := range w.formerBases(s) {
		for _, call := range w.g.Sites(nil, base, index.In, 1<<link.Calls|1<<link.CallReference) {
			if s.exists {
				w.uses[call.Other] = append(w.uses[call.Other], use{s.symbol, true})
			}
			w.add(step{Symbol: call.Other, hop: 1, via: link.MayCall.String(), through: base, guessed: true})
		}
	}
}

// formerBases returns the abstract methods of a seed's name whose types lie in its folder or are named in its file.
func (w *walk) formerBases(s *seed) (bases []index.Symbol) {
	g := w.g
	file, indexed := g.Find(s.FilePath)
	switch {
	case !indexed || s.kind != facts.Method || s.IsTest || s.flags.Has(facts.Abstract|facts.Static|facts.Constructor):
		return nil
	case s.change == removed && len(g.Named(s.ParentClass)) > 0:
	case s.change != signature || !s.exists || len(g.Sites(nil, s.symbol, index.Out, 1<<link.Override)) > 0:
		return nil
	}
	for _, n := range g.Named(s.Name) {
		base := n.Symbol()
		if _, flags := g.Traits(base); flags.Has(facts.Abstract) && link.CanCall(g.Language(base.File), g.Language(file)) &&
			(source.Parent(g.Path(base.File)) == source.Parent(s.FilePath) || countWord(terms.View(g.Text(file)), g.ParentClass(n)) > 0) {
			bases = append(bases, base)
		}
	}
	return bases
}
