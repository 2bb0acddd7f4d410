package link

import (
	"path"
	"slices"

	"github.com/zeebo/xxh3"

	"goshawk/internal/facts"
)

// Changes returns the clues that differ between two trees, given the paths whose
// content or language differs, added and removed files included. They are sorted.
func Changes(before, after Tree, paths []string) []Clue {
	if before.Len() == 0 {
		return nil // no file has consulted anything
	}
	var changed []Clue
	for _, file := range paths {
		changed = append(changed, pathClue(fileText, file))
		if configuresBuild(file) {
			changed = append(changed, pathClue(buildScripts, ""))
		}
		old, now := digest(before, file), digest(after, file)
		if header := pathClue(fileHeader, file); old[header] != now[header] && goPackageChanged(before, after, folderOf(file)) {
			changed = append(changed, pathClue(packageOfFolder, folderOf(file)))
		}
		for clue, hash := range old {
			if other, kept := now[clue]; !kept || other != hash {
				changed = append(changed, clue)
			}
		}
		for clue := range now {
			if _, kept := old[clue]; !kept {
				changed = append(changed, clue)
			}
		}
		for folder := folderOf(file); folder != "" && holdsFiles(before, folder) != holdsFiles(after, folder); folder = folderOf(folder) {
			changed = append(changed, pathClue(folderExists, folder))
		}
	}
	slices.Sort(changed)
	changed = append(changed, staleHeaders(before, after, paths, changed)...)
	slices.Sort(changed)
	return slices.Compact(changed)
}

func holdsFiles(tree Tree, folder string) bool {
	first, end := tree.Under(folder)
	return first < end
}

// digest returns, for each clue that a file bears on, a hash of what the file puts behind it.
// Lines and offsets are left out, and so is all of a body that other files cannot observe.
func digest(tree Tree, file string) map[Clue]uint64 {
	id, exists := tree.Find(file)
	if !exists {
		return nil
	}
	language := tree.Language(id)
	kind := xxh3.HashString(language.ID)
	d := digester{hashes: map[Clue]uint64{
		pathClue(pathExists, file):            kind,
		pathClue(folderFiles, folderOf(file)): kind,
		pathClue(basename, path.Base(file)):   kind,
	}}
	d.unit = newUnit(id, file, policyOfLanguage(language), tree.Facts(id, facts.Linkable))
	d.hashes[nameClue(familyFiles, d.policy, word{})] = kind
	d.header = mix(kind, mix(d.text(d.Package), d.text(d.Condition)))
	d.add(pathClue(fileHeader, file), 0)
	d.keys, d.visits = d.Keys(nil), make([]visit, len(d.Exprs))
	d.declarations()
	d.eachFiling(d.filing)
	return d.hashes
}

type digester struct {
	*unit
	hashes map[Clue]uint64
	header uint64
	keys   []uint32
	decls  []uint64 // the hash of each declaration

	visits         []visit // by ExprID
	round, visited uint32
	whole          uint64
}

// visit numbers an expression within the round of hashing that last reached it.
type visit struct{ round, number uint32 }

func (d *digester) add(c Clue, hash uint64) { d.hashes[c] = mix(d.hashes[c]+d.header, hash) }

func (d *digester) text(s facts.Str) uint64 { return xxh3.HashString(d.Text(s)) }

func (d *digester) declarations() {
	d.decls = make([]uint64, len(d.Decls))
	for i := 1; i < len(d.Decls); i++ {
		decl, in := &d.Decls[i], d.placeOf(facts.DeclID(i))
		d.round, d.visited = d.round+1, 0
		hash := mix(uint64(d.keys[i])<<32|uint64(d.keys[decl.Parent]), uint64(decl.Kind)<<32|uint64(decl.Flags))
		parts := [...]uint64{uint64(in.path), uint64(d.Decls[decl.Parent].Kind), d.text(decl.Name), d.text(decl.Overload), d.text(decl.Condition),
			d.expr(decl.Owner), d.expr(decl.Type), d.list(decl.Bases), d.list(decl.Params), d.list(decl.TypeParams), 0}
		if decl.Type == 0 || !decl.Kind.IsCallable() {
			parts[len(parts)-1] = d.expr(decl.Value)
		}
		for _, part := range parts {
			hash = mix(hash, part)
		}
		d.decls[i] = hash

		name := d.word(decl.FiledName())
		d.add(placeClue(d.policy, in, name), hash)
		if d.policy.modulesAreTypes {
			d.add(nameClue(holders, d.policy, name), uint64(in.path))
		}
		if decl.Kind == facts.Extension {
			d.add(fileClue(d.unit, declShelf, name), hash)
		}
		if d.policy.structural && decl.Kind == facts.Method {
			d.add(placeClue(d.policy, in, anyMethod), name.hash)
			if decl.Flags.Has(facts.Abstract) {
				d.add(nameClue(requirement, d.policy, name), d.companion(facts.DeclID(i)))
			}
		}
		for _, kind := range [...]clueKind{anywhere, requirement, extension} {
			if kind.covers(decl.Kind, decl.Flags) {
				d.add(nameClue(kind, d.policy, name), hash)
			}
		}
	}
}

func (d *digester) filing(on shelf, scope facts.DeclID, name word, number int) {
	var hash uint64
	switch on {
	case declShelf:
		hash = d.decls[number]
	case importShelf, starShelf:
		if name == isBarrel {
			break
		}
		imp := d.Imports[number]
		hash = mix(mix(d.text(imp.Module), d.text(imp.Name)), mix(d.text(imp.As), uint64(imp.Flags)<<32|uint64(d.keys[imp.In])))
		d.add(pathClue(fileImports, d.path), d.text(imp.Module))
		if imp.Flags&facts.Global != 0 {
			d.add(nameClue(globalImport, d.policy, word{}), hash)
		}
	case exportShelf:
		d.round, d.visited = d.round+1, 0
		hash = d.expr(d.Exports[number].Value)
		d.add(pathClue(fileHeader, d.path), name.hash)
	}
	if d.isGlobScope(scope) {
		d.add(nameClue(holders, d.policy, name), uint64(d.keys[scope]))
	}
	d.add(fileClue(d.unit, on, name), mix(hash, uint64(d.keys[scope])))
}

func (d *digester) list(l facts.List) uint64 {
	hash := uint64(len(d.Items(l)))
	for _, id := range d.Items(l) {
		hash = mix(hash, d.expr(id))
	}
	return hash
}

// maxDigested bounds the expressions hashed for one declaration. Past it, any edit to the file counts as a change.
const maxDigested = 2048

// expr hashes all that can be reached from an expression, which may lead back to itself.
func (d *digester) expr(id facts.ExprID) uint64 {
	e := d.Exprs[id]
	hash := mix(uint64(e.Op), d.text(e.Name))
	switch e.Op {
	case facts.Unknown, facts.Literal, facts.Imported:
		return hash
	case facts.Name, facts.Declared, facts.Self, facts.Super:
		return mix(mix(hash, uint64(d.keys[e.Decl()])), d.expr(e.Y))
	}
	if v := d.visits[id]; v.round == d.round {
		return uint64(v.number)
	}
	if d.visited++; d.visited > maxDigested {
		if d.whole == 0 {
			d.whole = xxh3.Hash(d.Append(nil, facts.Linkable))
		}
		return d.whole
	}
	d.visits[id] = visit{d.round, d.visited}
	hash = mix(hash, d.expr(e.X))
	switch e.Op {
	case facts.Call, facts.New, facts.Tuple, facts.Lambda, facts.Generic, facts.Object:
		return mix(hash, d.list(e.List()))
	case facts.Nth, facts.Supplied:
		return mix(hash, uint64(e.Y))
	case facts.Valued, facts.Sequence, facts.Element:
		return hash
	}
	return mix(hash, d.expr(e.Y))
}
