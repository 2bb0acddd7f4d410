package analysis

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/lang"
	"goshawk/internal/source"
)

// Overview is what a newcomer asks first.
type Overview struct {
	Name string `json:"name"`
	// About is the opening of the README, in the project's own words.
	About string `json:"about,omitempty"`
	Files int    `json:"files"`
	Lines int    `json:"lines"`
	// CodeFiles and CodeLines count the code that the other aspects describe.
	CodeFiles int `json:"code_files"`
	CodeLines int `json:"code_lines"`
	// Build names the build files at the top.
	Build []string `json:"build"`
	// Aside is what those aspects leave out.
	Aside []Aside `json:"aside"`
}

// Aside counts the files that have one role, and says where most are.
type Aside struct {
	Role  string   `json:"role"`
	Files int      `json:"files"`
	Where []string `json:"where"`
}

// roleName gives a file's foremost role, or "".
func roleName(role source.Role) string {
	for _, r := range []struct {
		source.Role
		name string
	}{{source.Vendored, "vendored"}, {source.Test, "tests"}, {source.Example, "examples"}, {source.Generated, "generated"}, {source.Docs, "docs"}} {
		if role.Has(r.Role) {
			return r.name
		}
	}
	return ""
}

// Overview sums up the folder.
func (s *Survey) Overview() Overview {
	o := Overview{Name: cmp.Or(s.folder, path.Base(s.g.Root())), CodeFiles: len(s.own), Build: []string{}, Aside: []Aside{}}
	places := map[string]map[string]int{}
	for file := s.begin; file < s.end; file++ {
		info := s.g.File(file)
		if !s.g.Indexed(file) {
			continue
		}
		o.Files, o.Lines = o.Files+1, o.Lines+info.Lines
		name, atTop := path.Base(info.Path), graph.Parent(info.Path) == s.folder
		switch role := roleName(s.roles[file]); {
		case s.isOwn[file]:
			o.CodeLines += info.Lines
		case role != "":
			if places[role] == nil {
				places[role] = map[string]int{}
			}
			places[role][placeOf(info.Path)]++
		}
		if atTop && (info.Language.Category == lang.Build && s.roles[file] == 0 || manifestFor(name) != nil) {
			o.Build = append(o.Build, name)
		}
		if atTop && o.About == "" && strings.EqualFold(strings.TrimSuffix(name, path.Ext(name)), "readme") {
			o.About = opening(string(s.g.Text(file)))
		}
	}
	for role, tally := range places {
		aside := Aside{Role: role, Where: []string{}}
		for _, count := range tally {
			aside.Files += count
		}
		for _, place := range first(largest(tally, strings.Compare), 2) {
			if tally[place]*5 >= aside.Files {
				aside.Where = append(aside.Where, place)
			}
		}
		o.Aside = append(o.Aside, aside)
	}
	slices.SortFunc(o.Aside, func(a, b Aside) int { return cmp.Or(b.Files-a.Files, strings.Compare(a.Role, b.Role)) })
	return o
}

// placeOf returns the folder that gives a file its role, or else a pattern for its name.
func placeOf(file string) string {
	for i, c := range file {
		if c == '/' && source.RoleOf(file[:i+1]+"_") != 0 {
			return file[:i+1]
		}
	}
	name := path.Base(file)
	if at := strings.LastIndexAny(strings.TrimSuffix(name, path.Ext(name)), "._"); at > 0 && source.RoleOf("x"+name[at:]) != 0 {
		return "*" + name[at:]
	}
	return "*" + path.Ext(name)
}

// opening returns the first sentences of a README's first paragraph of prose.
func opening(readme string) string {
	const enough, most = 80, 220
	for paragraph := range strings.SplitSeq(readme[:min(len(readme), 8<<10)], "\n\n") {
		var words []string
		for line := range strings.Lines(paragraph) {
			if text := plainText(line); text != "" && !strings.HasPrefix(line, "  ") && unicode.IsLetter([]rune(text)[0]) {
				words = append(words, strings.Fields(text)...)
			}
		}
		text := strings.Join(words, " ")
		if len(words) < 5 || strings.Contains(paragraph, "```") || !strings.ContainsAny(text, ".!") {
			continue
		}
		if end := strings.Index(text[min(enough, len(text)):], ". "); end >= 0 {
			text = text[:enough+end+1]
		}
		if len(text) > most {
			text = text[:strings.LastIndexByte(text[:most], ' ')+1] + "…"
		}
		return text
	}
	return ""
}

// plainText drops emphasis and the targets of links from a line of Markdown.
func plainText(line string) string {
	for {
		before, rest, _ := strings.Cut(line, "](")
		_, after, found := strings.Cut(rest, ")")
		if !found {
			return strings.TrimSpace(strings.NewReplacer("**", "", "[", "", "]", "", "`", "").Replace(line))
		}
		line = before + after
	}
}

// Language counts the files of one language.
type Language struct {
	Language string `json:"language"`
	Files    int    `json:"files"`
	Lines    int    `json:"lines"`
	// IsCode tells programming languages from those of prose, data and builds.
	IsCode bool `json:"is_code"`
}

// Languages lists programming languages and then the others, each by their lines.
func (s *Survey) Languages() List[Language] {
	var all []Language
	for file := s.begin; file < s.end; file++ {
		if info := s.g.File(file); s.g.Indexed(file) {
			at := slices.IndexFunc(all, func(l Language) bool { return l.Language == info.Language.Name })
			if at < 0 {
				at, all = len(all), append(all, Language{Language: info.Language.Name, IsCode: info.Language.Category == lang.Code})
			}
			all[at].Files++
			all[at].Lines += info.Lines
		}
	}
	slices.SortStableFunc(all, func(a, b Language) int { return cmp.Or(trueFirst(a.IsCode, b.IsCode), b.Lines-a.Lines) })
	return wholeList(all)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// EntryPoint is a place where use of the code begins.
type EntryPoint struct {
	graph.Row
	// Kind is "main" for a program, or "api" for what tests and examples call most.
	Kind string `json:"kind"`
	// Clients counts the files of tests and examples that call it.
	Clients int `json:"clients,omitempty"`
}

// EntryPoints lists the programs, those that draw on most other files first, and a library's front doors.
func (s *Survey) EntryPoints() List[EntryPoint] {
	const frontDoors, leadingPrograms = 8, 3
	var programs []ranked
	for _, file := range s.own {
		var found []ranked
		for id, unit := range s.g.Units(file) {
			if unit.Flags().Has(facts.EntryPoint) {
				found = append(found, ranked{index.Symbol{File: file, Decl: facts.DeclID(id)}, s.reach(file)})
			}
		}
		if len(found) > 1 && found[0].Decl == 0 {
			found = found[1:] // the file only starts its main function
		}
		programs = append(programs, found...)
	}
	slices.SortFunc(programs, byCount)
	api := s.rank(s.own, s.clients, func(u *index.Unit) bool {
		return isTypeOrCallable(u) && u.Flags().Has(facts.Exported|facts.Constructor)
	})
	api = slices.DeleteFunc(first(api, 20*frontDoors), func(r ranked) bool {
		_, flags := s.g.Traits(r.Symbol)
		return r.count < 2 || flags.Has(facts.EntryPoint) || strings.Contains(strings.ToLower(s.g.Path(r.File)), "test")
	})
	leading := len(first(programs, leadingPrograms))
	return listOf(slices.Concat(programs[:leading], first(api, frontDoors), programs[leading:]), func(r ranked) EntryPoint {
		if _, flags := s.g.Traits(r.Symbol); flags.Has(facts.EntryPoint) {
			return EntryPoint{Row: rowOf(s.g, r.Symbol), Kind: "main"}
		}
		return EntryPoint{rowOf(s.g, r.Symbol), "api", r.count}
	})
}

// reach counts the files within two steps of one.
func (s *Survey) reach(file index.FileID) int {
	seen := map[index.FileID]bool{}
	for _, near := range s.ties[file] {
		seen[near.to] = true
		for _, far := range s.ties[near.to] {
			seen[far.to] = true
		}
	}
	return len(seen)
}

// Hotspot is a function with the measures of how much hangs on it.
type Hotspot struct {
	graph.Row
	// FanIn counts the declarations of the surveyed code that use it.
	FanIn      int `json:"fan_in"`
	Complexity int `json:"complexity"`
}

func (s *Survey) hotspot(r ranked) Hotspot {
	return Hotspot{rowOf(s.g, r.Symbol), int(s.users[s.g.UnitOf(r.Symbol)].Load()), int(s.g.Outline(r.File).Decls[r.Decl].Branches) + 1}
}

// Hotspots lists the functions that are used most.
func (s *Survey) Hotspots() List[Hotspot] {
	return listOf(s.rank(s.own, s.users, func(u *index.Unit) bool { return u.Kind().IsCallable() }), s.hotspot)
}

// Complexity lists the functions that branch, by cyclomatic complexity.
func (s *Survey) Complexity(ctx context.Context) (List[Hotspot], error) {
	all, err := s.gather(ctx, func(file index.FileID) (found []ranked) {
		for symbol, unit := range s.declarations([]index.FileID{file}) {
			if !unit.Kind().IsCallable() {
				continue
			}
			if branches := s.g.Outline(file).Decls[symbol.Decl].Branches; branches > 0 {
				found = append(found, ranked{symbol, int(branches)})
			}
		}
		return found
	})
	return listOf(all, s.hotspot), err
}

// gather sorts what a search finds in each own file.
func (s *Survey) gather(ctx context.Context, search func(index.FileID) []ranked) ([]ranked, error) {
	found := make([][]ranked, s.g.Len())
	err := s.eachFile(ctx, func() func(index.FileID) {
		return func(file index.FileID) {
			if s.isOwn[file] {
				found[file] = search(file)
			}
		}
	})
	all := slices.Concat(found...)
	slices.SortFunc(all, byCount)
	return all, err
}

// TreeEntry is a folder, with all that is below it, or a file.
type TreeEntry struct {
	// Path ends in "/" for a folder.
	Path  string `json:"path"`
	Files int    `json:"files"`
	Lines int    `json:"lines"`
	Role  string `json:"role,omitempty"`
}

// FileTree lists the folders and files, the shallowest first; at one depth folders before files, and large before small.
func (s *Survey) FileTree() List[TreeEntry] {
	entries := map[string]*TreeEntry{}
	for file := s.begin; file < s.end; file++ {
		info := s.g.File(file)
		for at := min(len(s.folder)+1, len(info.Path)); at <= len(info.Path); at++ {
			if name := info.Path[:at]; at == len(info.Path) || name[at-1] == '/' && at > len(s.folder)+1 {
				if entries[name] == nil {
					entries[name] = &TreeEntry{Path: name}
				}
				entries[name].Files++
				entries[name].Lines += info.Lines
			}
		}
	}
	// A file counts as one step deeper than a folder beside it, so that folders are reached before the list is cut.
	depth := func(e *TreeEntry) int {
		if strings.HasSuffix(e.Path, "/") {
			return 2 * strings.Count(e.Path, "/")
		}
		return 2*strings.Count(e.Path, "/") + 5
	}
	return listOf(slices.SortedFunc(maps.Values(entries), func(a, b *TreeEntry) int {
		return cmp.Or(depth(a)-depth(b), b.Lines-a.Lines, strings.Compare(a.Path, b.Path))
	}), func(e *TreeEntry) TreeEntry {
		e.Role = roleName(source.RoleOf(e.Path))
		return *e
	})
}
