package infra

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"sort"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/lang"
	"goshawk/internal/overlay"
	"goshawk/internal/services"
)

// spelling is a way to read a variable that leaves no call with a string in the
// facts, where package services would find it. The pattern's group is the name.
type spelling struct {
	languages string
	// files, if set, is a glob for the base name.
	files string
	// mark is text that stands on the first line of every match.
	mark    string
	pattern func() *regexp.Regexp
	// quoted is set if it stands within a string.
	quoted bool
}

var spellings = [...]spelling{
	{languages: "c cpp", mark: "getenv", pattern: lazily(`\b(?:secure_|g_|q)?getenv\s*\(\s*"(\w+)"\s*\)`)},
	{languages: "perl", mark: "$ENV{", pattern: lazily(`\$ENV\{\s*["']?([A-Za-z_]\w*)["']?\s*\}(?:\s*==|\s*=~|\s*[^\s=]|\s*$)`), quoted: true},
	{languages: "php", mark: "$_ENV[", pattern: lazily(`\$_ENV\[\s*["'](\w+)["']\s*\](?:\s*==|\s*[^\s=])`)},
	{languages: "elixir", mark: "_env", pattern: lazily(`\bSystem\.(?:get|fetch)_env!?[( ]"(\w+)"`)},
	{languages: "rust", mark: "env!", pattern: lazily(`\b(?:option_)?env!\(\s*"(\w+)"`)},
	{languages: "go", mark: `env:"`, pattern: lazily("[` ]env:\"([A-Z]\\w*)[\",]"), quoted: true},
	{languages: "go", mark: `envconfig:"`, pattern: lazily("[` ]envconfig:\"([A-Z]\\w*)\""), quoted: true},
	{languages: "csharp", mark: `onfiguration["`, pattern: lazily(`[cC]onfiguration\["([A-Z][A-Z0-9_]*)"\]`)},
	{languages: "java kotlin", mark: `@Value("`, pattern: lazily(`@Value\("\\?\$\{([A-Z][A-Z0-9_]*)[:}]`)},
	{languages: "yaml properties", files: "application*", mark: "${", pattern: lazily(`\$\{([A-Z][A-Z0-9_]*)[:}]`), quoted: true},
}

// variableReads returns the places that read environment variables.
func variableReads(s *index.Snapshot) []services.EnvRead {
	found := slices.Clone(services.EnvReads(s))
	for i, read := range found {
		// The facts give an initialiser's calls to the code around the variable, which says less.
		if holder := siteAt(s, read.In.File, int(read.Line)); holder.In.Decl > read.In.Decl {
			if kind, _ := s.Traits(holder.In); kind == facts.Variable || kind == facts.Field {
				found[i].Site = holder
			}
		}
	}
	var reader lang.Reader
	defer reader.Close()
	for i := range spellings {
		way := &spellings[i]
		languages := strings.Fields(way.languages)
		if !slices.ContainsFunc(languages, func(name string) bool { return s.Totals().Languages[name] > 0 }) {
			continue
		}
		for _, file := range s.MustNominate(index.Filter{Literal: way.mark}) {
			if named, _ := path.Match(way.files, path.Base(s.Path(file))); way.files != "" && !named || !slices.Contains(languages, s.Language(file).Name) {
				continue
			}
			for _, name := range index.FileMemo(s, file, way, func() []mention { return way.find(&reader, s.Language(file), s.Text(file)) }) {
				found = append(found, services.EnvRead{Name: name.name, Site: siteAt(s, file, name.line)})
			}
		}
	}
	return found
}

func siteAt(s *index.Snapshot, file index.FileID, line int) services.Site {
	outline := s.Outline(file)
	return services.Site{In: index.Symbol{File: file, Decl: overlay.NodeAround(outline.File, outline.Enclosing(line))}, Line: uint32(line)}
}

// matches searches only from the lines with a mark, as a pattern is far slower than a search for plain text.
func (way *spelling) matches(text []byte) (all [][]int) {
	const runOn = 256 // bytes by which a match may pass the end of its first line
	start := 0
	for line := range bytes.Lines(text) {
		if bytes.Contains(line, []byte(way.mark)) {
			for _, match := range way.pattern().FindAllSubmatchIndex(text[start:min(start+len(line)+runOn, len(text))], -1) {
				if match[0] < len(line) {
					all = append(all, []int{start + match[0], start + match[1], start + match[2], start + match[3]})
				}
			}
		}
		start += len(line)
	}
	return all
}

// find passes over comments and strings, for which it reads the file again.
func (way *spelling) find(reader *lang.Reader, language *lang.Language, text []byte) (names []mention) {
	matches := way.matches(text)
	if len(matches) == 0 {
		return nil
	}
	spans, line, counted := reader.Read(language, text).Spans, 1, 0
	for _, at := range matches {
		i := sort.Search(len(spans), func(i int) bool { return int(spans[i].End) > at[0] })
		if i < len(spans) && int(spans[i].Start) <= at[0] && (spans[i].Kind == facts.Comment || !way.quoted) {
			continue
		}
		line, counted = line+bytes.Count(text[counted:at[2]], []byte("\n")), at[2]
		names = append(names, mention{string(text[at[2]:at[3]]), line})
	}
	return names
}
