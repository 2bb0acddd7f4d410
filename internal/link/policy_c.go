package link

import (
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/condition"
)

func cPolicy() *policy {
	return &policy{
		family:          CFamily,
		locate:          locateInclude,
		includes:        true,
		bareName:        cName,
		bracketedCallee: cBracketedCallee,
		namespaces:      true,
		openEnums:       true,
		isHeader:        isHeader,
		affinity:        includeAffinity,
		conversions:     true,
	}
}

// cName finds what a name means in the translation unit of the file being linked.
// A scope is given only within conditional code, and for a macro's own name, which is not expanded again.
func cName(r *resolver, u *unit, scope facts.DeclID, name word, as role) value {
	d := r.declIn(u, scope)
	return r.inTranslationUnit(u, scope, name, as, d.Kind == facts.Macro && u.Text(d.Name) == name.text)
}

// cBracketedCallee finds the f of (f)(x), which no macro expands. If a type has that name, it is a cast and no call.
func cBracketedCallee(r *resolver, u *unit, name facts.Expr) value {
	if r.inTranslationUnit(u, name.Decl(), u.word(name.Name), asType, true).form == declared {
		return value{form: foreign}
	}
	return r.inTranslationUnit(u, name.Decl(), u.word(name.Name), asCallee, true)
}

func (r *resolver) inTranslationUnit(u *unit, scope facts.DeclID, name word, as role, noMacros bool) value {
	d := r.declIn(u, scope)
	asked, portable := name.hash, !d.Flags.Has(facts.OtherSystem)
	if noMacros {
		asked = mix(asked, 1)
	}
	if !portable {
		asked = mix(asked, uint64(u.id)<<32|uint64(scope))
	} else if scope != 0 {
		asked = mix(^asked, uint64(u.id)<<32|uint64(d.Condition))
	}
	return r.remember(question(ofCName, as, 0, asked), func() value {
		search := cSearch{resolver: r, name: name, as: as, noMacros: noMacros, portable: portable, given: u.Text(d.Condition)}
		if v := search.soleOwn(); v.found() {
			return v
		}
		if search.all = r.namesakesIn(r.home.policy, rootPlace, name); len(search.all) == 0 {
			return value{form: foreign}
		}
		search.standard = standardFunctions()[name.text]
		if v := search.find(); v.found() {
			return v
		}
		return value{form: foreign}
	})
}

// cSearch weighs the declarations of one name.
type cSearch struct {
	*resolver
	name     word
	as       role
	noMacros bool
	portable bool
	given    string // the condition of the code that has the name
	all      []namesake
	// announced is the nearest prototype in sight, if there is one.
	announced *namesake
	// standard says that the name is one of the standardFunctions.
	standard bool
	// crowded says that some definitions in sight were left out.
	crowded bool
}

// soleOwn returns the file's one definition of the name, if it has no other. Most names are such, and need no search of the tree.
func (s *cSearch) soleOwn() value {
	own := none
	for id := range s.filed(s.home, declShelf, 0, s.name) {
		d := &s.home.Decls[id]
		n := namesake{Symbol: Symbol{s.home.id, facts.DeclID(id)}, kind: d.Kind, flags: d.Flags}
		switch {
		case !s.suits(&n) || d.Flags.Has(facts.Prototype):
		case own.found() || d.Flags.Has(facts.Stub) || d.Condition != 0 && standardFunctions()[s.name.text]:
			return none
		default:
			own = n.value()
		}
	}
	return own
}

func (s *cSearch) find() value {
	var buffer, others [8]*namesake
	seen := s.inSight(buffer[:0])
	isReal := func(n *namesake) bool { return !n.flags.Has(facts.Stub) && s.suitsSystem(n) }
	if len(seen) > 0 && (s.announced == nil && !isLinked(seen[0]) || seen[0].File == s.home.id && slices.ContainsFunc(seen, isReal)) {
		return s.among(seen)
	}
	if linked := s.linked(others[:0]); len(linked) > 0 {
		return s.among(append(seen, linked...)).by(ByGlobalName)
	}
	if len(seen) > 0 {
		return s.among(seen)
	}
	return s.outOfSight(others[:0])
}

// suits reports whether a namesake can play the role, going by its traits.
func (s *cSearch) suits(n *namesake) bool {
	switch {
	case n.kind == facts.Macro:
		return !s.noMacros && !n.flags.Has(facts.Unlisted)
	case n.kind.IsType():
		return s.as == asType
	case n.kind == facts.Field:
		return s.as == asValue && n.flags.Has(facts.Const)
	case n.kind == facts.Function:
		return s.as != asType && !n.flags.Has(facts.Hook) // a macro made it, under some other name
	}
	return s.as != asType && n.kind == facts.Variable
}

func (s *cSearch) isGlobal(n *namesake) bool {
	at, named := s.place(n, s.name)
	return named && at == rootPlace
}

// inSight returns the definitions in the file itself, or else in what it includes, and notes the prototypes there.
func (s *cSearch) inSight(seen []*namesake) []*namesake {
	own := false
	for i := range s.all {
		switch n := &s.all[i]; {
		case !s.suits(n) || !s.sees(n.File) || !s.isGlobal(n):
		case !n.flags.Has(facts.Prototype):
			seen, own = append(seen, n), own || n.File == s.home.id
		case !n.flags.Has(facts.FileLocal) && !n.kind.IsType() &&
			(s.announced == nil || s.nearness(s.home, n.File) > s.nearness(s.home, s.announced.File)):
			s.announced = n
		}
	}
	if own {
		return slices.DeleteFunc(seen, func(n *namesake) bool { return n.File != s.home.id })
	}
	if len(seen) < 2 {
		return seen
	}
	// An include such as <asm/io.h> brings every architecture's header into sight. A file
	// has its own architecture's, and of too many to list the generic ones stand for the rest.
	cost := func(n *namesake) int { return searchCost(s.home.folder, folderOf(s.path(n.File)), false) }
	nearest := slices.MaxFunc(seen, func(a, b *namesake) int { return s.nearness(s.home, a.File) - s.nearness(s.home, b.File) })
	if near := s.nearness(s.home, nearest.File); near >= 2*sameTopFolder {
		seen = slices.DeleteFunc(seen, func(n *namesake) bool { return s.nearness(s.home, n.File) == sameTopFolder })
	}
	if len(seen) > maxGuesses {
		lowest := cost(slices.MinFunc(seen, func(a, b *namesake) int { return cost(a) - cost(b) }))
		s.crowded, seen = true, slices.DeleteFunc(seen, func(n *namesake) bool { return cost(n) > lowest })
	}
	return seen
}

// sameTopFolder is the nearness of files that share only their first folder.
const sameTopFolder = 2

// isLinked reports whether a definition is in the linker's namespace.
func isLinked(n *namesake) bool {
	return (n.kind == facts.Function || n.kind == facts.Variable) && !n.flags.Has(facts.FileLocal|facts.Prototype)
}

// linked returns the likeliest definitions in other translation units.
func (s *cSearch) linked(best []*namesake) []*namesake {
	// With no prototype, a standard name is the system's, and a plain word is more likely a member's in a macro's arguments.
	if s.as == asType || s.isSystems() || s.announced == nil && (s.standard || s.as == asValue && isPlainWord(s.name.text)) {
		return nil
	}
	return s.likeliest(best, func(n *namesake) bool {
		return isLinked(n) && !s.sees(n.File) && (s.announced != nil || buildsWith(s.home.path, s.path(n.File)))
	})
}

func isPlainWord(name string) bool {
	return !strings.ContainsFunc(name, func(c rune) bool { return c < 'a' })
}

func (s *cSearch) likeliest(best []*namesake, wanted func(*namesake) bool) []*namesake {
	bestScore := 0
	for i := range s.all {
		if n := &s.all[i]; s.suits(n) && wanted(n) {
			if score := s.evidence(n); score >= bestScore && s.isGlobal(n) {
				if score > bestScore {
					best, bestScore = best[:0], score
				}
				best = append(best, n)
			}
		}
	}
	return best
}

// evidence scores the signs that a definition is built into the same program as the file.
func (s *cSearch) evidence(n *namesake) int {
	const besidePrototype = 1 << 11
	near, at := s.nearness(s.home, n.File), s.path(n.File)
	for folder := range strings.SplitSeq(folderOf(at), "/") {
		if isAside(folder) && !strings.Contains("/"+s.home.folder+"/", "/"+folder+"/") {
			return 0
		}
	}
	if s.announced != nil {
		if near == sameTopFolder && s.nearness(s.home, s.announced.File) < sameTopFolder {
			near = 0 // a name that the whole tree shares is not settled by so little
		}
		if s.announced.File != s.home.id && folderOf(s.path(s.announced.File)) == folderOf(at) {
			near += besidePrototype
		}
	}
	return 1 + near
}

// outOfSight looks in the headers that the file is not seen to include. It may
// be a header that leans on its includers, or have a type only by pointer.
func (s *cSearch) outOfSight(found []*namesake) value {
	inHeader := isHeader(s.home.path)
	if s.as == asValue && (!inHeader || isPlainWord(s.name.text)) || s.announced != nil || s.standard {
		return none
	}
	found = s.likeliest(found, func(n *namesake) bool {
		at := s.path(n.File)
		if n.flags.Has(facts.Prototype) || !isHeader(at) || s.as == asType && !n.kind.IsType() {
			return false
		}
		// A header in some other part's folder is private to that part.
		return s.as == asType || strings.HasPrefix("/"+s.home.path, "/"+at[:strings.LastIndexByte(at, '/')+1]) || strings.Contains("/"+at, "/include/")
	})
	switch {
	case len(found) == 1 && (inHeader || s.as == asType):
		return s.among(found).by(ByGlobalName)
	case len(found) == 0 || s.as != asCallee:
		return none
	}
	return s.undecided(found)
}

// among chooses from the definitions that different configurations have. If the
// evidence leaves one, that one is called and the rest may be.
func (s *cSearch) among(twins []*namesake) value {
	chosen, likely := s.likeliestTwin(twins)
	one := twins[chosen].value()
	if one.file != s.home.id {
		one.via = ByImport
	}
	switch {
	case s.as == asCallee && twins[chosen].flags.Has(facts.Const) && s.isSystems(),
		s.as == asCallee && s.standard && !s.suitsSystem(twins[chosen]),
		s.as == asCallee && s.standsInForSystems(twins[chosen]):
		return s.undecided(twins) // "#define open _open" holds only where the system lacks it
	case s.crowded && s.as == asCallee:
		return s.undecided(twins)
	case s.crowded && len(twins) > maxGuesses:
		return value{}
	case len(twins) == 1 || s.as == asType:
		return one
	case likely != 1:
		return s.undecided(twins)
	}
	return value{form: union, list: s.listOf(one, s.undecided(slices.Delete(twins, chosen, chosen+1)))}.by(one.via)
}

// likeliestTwin returns the best of the twins that the build may have, and how many are as likely. Stubs come last.
func (s *cSearch) likeliestTwin(twins []*namesake) (chosen, likely int) {
	if len(twins) == 1 {
		return 0, 1
	}
	// Only a call has one target: any other use of a name is a use of every twin.
	weighsConditions := s.as == asCallee && !s.crowded
	best, b := 0, s.build()
	for i, n := range twins {
		if !s.suitsSystem(n) {
			continue
		}
		score := 2
		if n.flags.Has(facts.Stub) {
			score = 1
		}
		if !weighsConditions || b.compiles(n, s.name.text, twins) != condition.Never {
			score += 2
		}
		if score > best {
			best, chosen, likely = score, i, 0
		}
		if score == best {
			if likely++; s.home.policy.rank(n.kind, s.as) > s.home.policy.rank(twins[chosen].kind, s.as) {
				chosen = i
			}
		}
	}
	return chosen, likely
}

// standsInForSystems reports whether a definition of a standard name is only for builds that lack the system's.
func (s *cSearch) standsInForSystems(n *namesake) bool {
	return s.standard && (condition.Defines(s.conditionOf(n), s.name.text) == condition.Never ||
		s.isSystems() && s.build().compiles(n, s.name.text, nil) != condition.Always)
}

func (s *cSearch) build() build {
	return build{resolver: s.resolver, given: s.given, onLinux: s.portable && buildsWith("", s.home.path)}
}

func (s *cSearch) undecided(twins []*namesake) value {
	mark := len(s.stack)
	for _, n := range twins[:min(len(twins), maxGuesses)] {
		s.push(n.value())
	}
	return s.overloadsOf(s.pop(mark)...)
}

// isSystems reports whether the name is a standard one, in a file that includes the system's headers.
func (s *cSearch) isSystems() bool {
	return s.standard && slices.ContainsFunc(s.home.Imports, func(imp facts.Import) bool {
		return standardHeaders()[s.home.Text(imp.Module)] && len(s.included(s.home, imp)) == 0
	})
}

// suitsSystem reports whether nothing says that a definition is for another system than the code that names it.
func (s *cSearch) suitsSystem(n *namesake) bool {
	if !s.portable {
		return true
	}
	return buildsWith(s.home.path, s.path(n.File)) && (!n.flags.Has(facts.OtherSystem) || !buildsWith("", s.home.path))
}
