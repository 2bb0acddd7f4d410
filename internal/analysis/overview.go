package analysis

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"goshawk/internal/lang"
	"goshawk/internal/manifest"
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
	}{{source.Vendored, "vendored"}, {source.Test, "tests"}, {source.Example, "examples"}, {source.Generated, "generated"}, {source.Docs, "docs"},
		{source.Translation, "translations"}} {
		if role.Has(r.Role) {
			return r.name
		}
	}
	return ""
}

// Overview sums up the folder.
func (s *Survey) Overview() Overview {
	o := Overview{Name: cmp.Or(s.folder, filepath.Base(s.g.Root())), CodeFiles: len(s.own), Build: []string{}, Aside: []Aside{}}
	places := map[string]map[string]int{}
	for file := s.begin; file < s.end; file++ {
		info := s.g.File(file)
		if !s.g.Indexed(file) {
			continue
		}
		o.Files, o.Lines = o.Files+1, o.Lines+info.Lines
		name, atTop := path.Base(info.Path), source.Parent(info.Path) == s.folder
		switch role := roleName(s.roles[file]); {
		case s.isOwn[file]:
			o.CodeLines += info.Lines
		case role != "":
			if places[role] == nil {
				places[role] = map[string]int{}
			}
			places[role][placeOf(info.Path)]++
		}
		if atTop && (info.Language.Category == lang.Build && s.roles[file] == 0 || manifest.For(name) != nil) {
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
	if folder := translationsFolder(file); folder != "" && source.RoleOf(file) == 0 {
		return folder
	}
	for i, c := range file {
		if c == '/' && source.RoleOf(file[:i+1]+"_") != 0 {
			return file[:i+1]
		}
	}
	name := path.Base(file)
	if at := strings.LastIndexAny(strings.TrimSuffix(name, path.Ext(name)), "._"); at > 0 && source.RoleOf("x"+name[at:]) != 0 {
		return "*" + name[at:]
	}
	if path.Ext(name) == "" {
		return name
	}
	return "*" + path.Ext(name)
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
	return WholeList(all)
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
