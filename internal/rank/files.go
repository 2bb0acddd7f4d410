package rank

import (
	"slices"
	"strings"

	"goshawk/internal/index"
)

// byFile yields the candidates of one file after another.
func (s *search) byFile(yield func(index.FileID, []Candidate) bool) {
	for rest := s.candidates; len(rest) > 0; {
		end := 1
		for end < len(rest) && rest[end].of.File == rest[0].of.File {
			end++
		}
		if !yield(rest[0].of.File, rest[:end]) {
			return
		}
		rest = rest[end:]
	}
}

// describeFiles gives each candidate the features of its file.
func (s *search) describeFiles(t totals) {
	var title strings.Builder
	for _, p := range s.question.title {
		title.WriteString(p.spelling)
	}
	for file, candidates := range s.byFile {
		var f [Features]float32
		score := &s.fileScores[file]
		f[fileText], f[fileTitle], f[fileVariants], f[fileCover] = score.words, score.title, score.variants, score.cover/t.all
		f[fileProse], f[fileIdentifiers], f[fileNames] = score.prose, score.identifiers, score.names/t.all
		f[fileNominees] = log1p(len(candidates)) / 2
		for i := range candidates {
			value := candidates[i].Features[textScore]
			for place := fileFirst; place <= fileThird; place++ {
				f[place], value = max(f[place], value), min(f[place], value)
			}
		}
		f[fileDeclares] = log1p(s.declaring[file])
		if named := s.named[file]; named != nil {
			f[fileNamed], f[fileInnermost] = named.certainty, named.certainty/float32(1+named.depth)
		}
		name := s.nameOf(file)
		s.describePath(&f, name, t)
		f[stemWhole] = flag(len(name.joined) > 2 && strings.Contains(title.String(), name.joined)) * log1p(len(name.joined)) / 2
		f[moduleNamed] = s.moduleNamed(s.Path(file), name)
		s.describeRole(&f, file, name)
		for i := range candidates {
			c := &candidates[i]
			copy(c.Features[fileText:historyText], f[fileText:historyText])
			s.describeContext(c, name, t)
		}
		s.describeNesting(file, candidates)
	}
	s.shareOfBest(fileText, fileVariants, fileIdentifiers)
	s.shareOfBest(fileTitle)
	s.shareOfBest(fileProse)
	s.describeTwins()
}

// describeTwins lets a test or a page that matches speak for the source file that it is named after.
func (s *search) describeTwins() {
	named := map[uint32]float32{}
	for file, candidates := range s.byFile {
		if s.roleOf(file)&(test|docs) != 0 {
			for _, t := range s.nameOf(file).stem {
				named[t.hash] = max(named[t.hash], candidates[0].Features[fileFirst])
			}
		}
	}
	for file, candidates := range s.byFile {
		stem := s.nameOf(file).stem
		twin := flag(len(stem) > 0 && s.roleOf(file)&(test|docs) == 0)
		for _, t := range stem {
			twin = min(twin, named[t.hash])
		}
		for i := range candidates {
			candidates[i].Features[fileTwin] = twin
		}
	}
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
	f[stemUnsaid] = name.telling / 2
	for i := range s.question.words {
		w := &s.question.words[i]
		share := w.mass() / t.title
		switch {
		case holds(name.stem, w.hash):
			f[stemPrecision] += min(w.weight, 1) / stem
			f[stemCover] += share
			f[stemTitle] += flag(w.inTitle) / stem
			f[stemLead] = max(f[stemLead], w.lead)
			f[stemTelling] += w.telling * w.telling * min(w.weight, 1) / 2
			f[stemUnsaid] -= w.telling / 2
		case holds(name.folder, w.hash):
			f[folderPrecision] += min(w.weight, 1) / folder
			f[folderCover] += share
		case holds(name.upper, w.hash):
			f[upperCover] += share
		default:
			for _, v := range w.variants {
				if holds(name.stem, s.lists[v.list].hash) {
					f[stemVariant] = min(1, f[stemVariant]+v.likeness/stem)
				}
			}
		}
	}
	f[pathMeaning] = name.meaning.Cosine(&s.question.titleMeaning)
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
	outline := s.Outline(file)
	for i := range candidates {
		c := &candidates[i]
		parent := index.Symbol{File: file, Decl: outline.Decls[c.of.Decl].Parent}
		if parent.Decl == 0 {
			continue
		}
		for _, n := range s.declared[s.UnitOf(parent)] {
			c.Features[ownerNamed] = max(c.Features[ownerNamed], n.weight()*n.distinctness())
		}
		if p := s.candidateOf(parent); p != nil {
			c.Features[parentScore] = p.Features[textScore]
			p.Features[childScore] = max(p.Features[childScore], c.Features[textScore])
		}
	}
}
