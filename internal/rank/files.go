package rank

import (
	"context"
	"slices"
	"strings"

	"goshawk/internal/index"
)

// byFile yields the candidates of one file after another.
func (s *search) byFile(yield func(index.FileID, []Candidate) bool) {
	for run := range groups(s.candidates, func(a, b *Candidate) bool { return a.of.File == b.of.File }) {
		if !yield(run[0].of.File, run) {
			return
		}
	}
}

// eachFile does some work on the candidates of each file, on several goroutines.
func (s *search) eachFile(ctx context.Context, work func(*search, []Candidate)) error {
	var files [][]Candidate
	for _, candidates := range s.byFile {
		files = append(files, candidates)
	}
	return s.inParallel(ctx, len(files)/filesPerWorker, len(files), func(s *search, i int) { work(s, files[i]) })
}

// describeFiles gives each candidate the features of its file.
func (s *search) describeFiles(ctx context.Context, t totals) error {
	var title strings.Builder
	for _, p := range s.question.title {
		title.WriteString(p.spelling)
	}
	err := s.eachFile(ctx, func(s *search, candidates []Candidate) { s.describeFile(candidates, title.String(), t) })
	if err != nil {
		return err
	}
	s.shareOfBest(fileText, fileIdentifiers)
	s.shareOfBest(fileTitle)
	s.describeTwins()
	s.describeFolders()
	return nil
}

// describeFile describes one file's candidates. The title is the question's, with nothing between its words.
func (s *search) describeFile(candidates []Candidate, title string, t totals) {
	var f [Features]float32
	file := candidates[0].of.File
	for i := range candidates {
		f[fileFirst] = max(f[fileFirst], candidates[i].Features[textScore])
	}
	f[fileDeclares] = log1p(s.declaring[file])
	if named := s.named[file]; named != nil {
		f[fileNamed], f[fileInnermost] = named.certainty, named.certainty/float32(1+named.depth)
	}
	name := s.nameOf(file)
	s.describePath(&f, name, t)
	f[stemWhole] = flag(len(name.joined) > 2 && strings.Contains(title, name.joined)) * log1p(len(name.joined)) / 2
	f[moduleNamed] = s.moduleNamed(s.Path(file), name)
	s.describeRole(&f, file, name)
	around := s.describeText(&f, file, name, t)
	for i := range candidates {
		c := &candidates[i]
		copy(c.Features[fileText:historyText], f[fileText:historyText])
		s.describeContext(c, name, t)
		for j := range c.supports {
			c.supports[j].around += around[j]
		}
		s.poolSupport(c, c.supports)
	}
	s.describeNesting(file, candidates)
}

// describeText scores a file as one document, and measures how much of the source's
// use of the question's words is in it. It returns the support that the file gives each.
func (s *search) describeText(f *[Features]float32, file index.FileID, name *fileName, t totals) (around [maxSupported]float32) {
	s.frequencies = zeroed(s.frequencies, len(s.lists))
	for r := range s.runsOf(file) {
		s.frequencies[r.list] = r.sum
	}
	words := s.question.words
	for i := range words {
		w := &words[i]
		if i < maxSupported {
			around[i] = s.supportByPath(w, name)
		}
		if w.list < 0 {
			continue
		}
		l, inFile := &s.lists[w.list], s.frequencies[w.list]
		share := s.shareOfFile(inFile, file)
		// A misspelt word may share its term with another, and the term counts once.
		if inFile > 0 && !slices.ContainsFunc(words[i+1:], func(other word) bool { return other.list == w.list }) {
			f[fileText] += l.strength * share
			f[fileTitle] += w.mass() * flag(w.inTitle) * share
			f[fileCover] += w.mass() / t.all
		}
		if i < maxSupported {
			around[i] += byFile * share
			f[fileWordShare] += w.rareShare * roughLog(1+50*min(1, inFile.Uses()/float32(l.source.frequency+3))) / 2
		}
	}
	var share float32
	for i := range s.lists {
		if l := &s.lists[i]; l.identifier > 0 {
			inFile := s.frequencies[i]
			f[fileIdentifiers] += l.strength * s.shareOfFile(inFile, file) * flag(!l.isWord)
			share += l.identifier * min(1, inFile.Uses()/float32(l.source.frequency+2))
		}
	}
	f[fileIdentifierShare] = log1p(4*share) / 2
	return around
}

func holds(tokens []token, hash uint32) bool {
	for _, t := range tokens {
		if t.hash == hash {
			return true
		}
	}
	return false
}

func (s *search) describePath(f *[Features]float32, name *fileName, t totals) {
	stem, folder := float32(max(1, len(name.stem))), float32(max(1, len(name.folder)))
	var said, rare float32
	f[stemUnsaid] = name.telling / 2
	for i := range s.question.words {
		w := &s.question.words[i]
		switch {
		case holds(name.stem, w.hash):
			f[stemPrecision] += min(w.weight, 1) / stem
			if said++; w.list >= 0 {
				rare += min(w.weight, 1.5) * s.fileRarity(&s.lists[w.list]) / 6
			}
			f[stemLead] = max(f[stemLead], w.lead)
			f[stemUnsaid] -= w.telling / 2
		case holds(name.folder, w.hash):
			f[folderPrecision] = min(1, f[folderPrecision]+min(w.weight, 1)/folder)
		case holds(name.upper, w.hash):
			f[upperCover] += w.mass() / t.title
		default:
			for _, v := range w.variants {
				if holds(name.stem, s.lists[v.list].hash) {
					f[stemVariant] = min(1, f[stemVariant]+v.likeness/stem)
				}
			}
		}
	}
	f[stemRare] = log1p(rare) * flag(said >= stem)
}

// moduleNamed says how fully the question spells a file as a module, as an import does.
func (s *search) moduleNamed(path string, name *fileName) (most float32) {
	for i := range s.question.names {
		n := &s.question.names[i]
		isStem := func(written string) bool { return strings.EqualFold(written, name.written) }
		if isStem(n.text) || slices.ContainsFunc(n.qualifiers, isStem) {
			most = max(most, log1p(pathAgrees(path, n.qualifiers)+int(flag(isStem(n.text)))))
		}
	}
	return most
}

func (s *search) describeRole(f *[Features]float32, file index.FileID, name *fileName) {
	r := s.roleOf(file)
	for i, one := range [...]role{test, docs, example, vendored, generated, config} {
		f[roleTest+Feature(i)] = flag(r&one&^s.question.asksFor != 0)
	}
	f[roleAskedFor] = flag(r&s.question.asksFor != 0)
	f[fileSize] = log1p(s.Size(file)>>10) / 4
	f[fileDepth] = log1p(name.depth)
	f[fileIsMain], f[fileIsHeader] = flag(name.isMain), flag(name.isHeader)
}

func (s *search) describeContext(c *Candidate, name *fileName, t totals) {
	for i := range s.question.words {
		w := &s.question.words[i]
		if w.inTitle && (c.countsOf(w.list) != 0 || name.holds(w.hash)) {
			c.Features[coverInContext] += w.mass() / t.title
		}
	}
}

func (n *fileName) holds(hash uint32) bool {
	return holds(n.stem, hash) || holds(n.folder, hash) || holds(n.upper, hash)
}

// describeNesting lets a type and its members speak for each other.
func (s *search) describeNesting(file index.FileID, candidates []Candidate) {
	if len(candidates) == 1 && s.declaring[file] == 0 {
		return
	}
	for i := range candidates {
		c := &candidates[i]
		if s.Unit(c.of).Lengths()[index.Container] == 0 { // this spares decoding the outline of a file of macros
			continue
		}
		parent := index.Symbol{File: file, Decl: s.Outline(file).Decls[c.of.Decl].Parent}
		if parent.Decl == 0 {
			continue
		}
		for _, n := range s.declared[parent] {
			c.Features[ownerNamed] = max(c.Features[ownerNamed], n.weight()*n.distinctness())
		}
		if p := s.candidateOf(parent); p != nil {
			c.Features[parentScore] = p.Features[textScore]
			p.Features[childScore] = max(p.Features[childScore], c.Features[textScore])
		}
	}
}
