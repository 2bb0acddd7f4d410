package tools

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"goshawk/internal/index"
	"goshawk/internal/lang"
	"goshawk/internal/locate"
	"goshawk/internal/model"
	"goshawk/internal/nearest"
	"goshawk/internal/rank"
	"goshawk/internal/terms"
)

func locateTool() *Tool {
	return define(Tool{
		Name:    "locate",
		Summary: "Start here to find where something is. Give a question, name, error or issue; get ranked path:start-end ranges.",
		Details: "Each citation says which words matched where, and spans at most 200 lines. " +
			"A ranking has no end, so total counts only as far as one past this page.",
		UsesModels: true,
		Verb: Verb{Usage: "locate QUERY...", Operands: []string{"query"},
			Example: `goshawk locate "retry a request on a stale idle connection"`},
	}, locateCode)
}

// question is what the tools that rank have in common.
type question struct {
	Query    string `arg:"query,required" help:"a question in words, a name, an error message or a whole issue"`
	FilePath string `arg:"file_path" help:"keep paths that hold this text, in any letter case"`
	Limit    int    `arg:"limit,more" default:"8" min:"1" max:"1000" short:"n" help:"most citations to give"`
	Offset   int    `arg:"offset" max:"1000" help:"citations to pass over"`
}

type locateArguments struct {
	Question      question
	Mode          string `arg:"mode" enum:"auto,fast,deep" default:"auto" help:"how far to ask a model, if one is configured"`
	Language      string `arg:"language" short:"l" help:"keep one language"`
	IncludeSource bool   `arg:"include_source" short:"s" help:"add the cited lines"`
}

type citation struct {
	Path         string  `json:"path"`
	Project      string  `json:"project,omitempty"`
	StartLine    int     `json:"start_line"`
	EndLine      int     `json:"end_line"`
	Symbol       string  `json:"symbol"`
	Kind         string  `json:"kind"`
	Language     string  `json:"language"`
	IsDefinition bool    `json:"is_definition"`
	Role         string  `json:"role"`
	Rationale    string  `json:"rationale"`
	SourceTier   int     `json:"source_tier"`
	Score        float64 `json:"score"`
	Line         int     `json:"line"`
	LineText     string  `json:"line_text"`
	Source       string  `json:"source,omitempty"`
	*surroundings

	of index.Symbol
}

type locateResult struct {
	Citations  []citation  `json:"citations"`
	Confidence string      `json:"confidence"`
	TiersRun   []int       `json:"tiers_run"`
	Elapsed    float64     `json:"elapsed_ms"`
	Usage      model.Usage `json:"model_usage,omitzero"`
	Page
	Envelope
}

func locateCode(ctx context.Context, c *Call, a *locateArguments) (*locateResult, error) {
	language, err := languageNamed(a.Language)
	if err != nil {
		return nil, err
	}
	return c.rank(ctx, a.Question, language, locate.Mode(a.Mode), func(s *index.Snapshot, cited *citation) error {
		if !a.IncludeSource {
			return nil
		}
		return c.addSource(s, cited)
	})
}

func (c *Call) addSource(s *index.Snapshot, cited *citation) error {
	var lines readResult
	lines.Path = cited.Path
	cut, err := lines.fill(s.Text(cited.of.File), cited.StartLine, cited.EndLine)
	if cited.Source = lines.Content; lines.Truncated {
		c.Notef("%s: %s", cited.Path, cut)
	}
	return err
}

func newCitation(s *index.Snapshot, f rank.Citation, tier int) citation {
	return citation{
		Path: f.Path, Project: s.ProjectOf(f.Path), StartLine: f.StartLine, EndLine: f.EndLine, Symbol: f.Symbol, Kind: strings.ToLower(f.Kind.Label()),
		Language: f.Language, IsDefinition: f.IsDefinition, Role: f.Role, Rationale: f.Rationale, SourceTier: tier,
		Score: math.Round(f.Score*1e4) / 1e4, Line: f.Line, LineText: f.LineText, of: f.Of,
	}
}

// rank answers a question, with no mode from the index alone, and lets the caller add to each citation.
func (c *Call) rank(ctx context.Context, q question, language string, mode locate.Mode, enrich func(*index.Snapshot, *citation) error) (*locateResult, error) {
	r := &locateResult{Citations: []citation{}, Confidence: string(rank.Low), TiersRun: []int{0}}
	defer func() { r.Elapsed = c.elapsedMilliseconds() }()
	if strings.TrimSpace(q.Query) == "" {
		c.Notef("the query is blank")
		_, err := c.Root()
		return r, err
	}
	return r, c.View(ctx, func(s *index.Snapshot) error {
		found, err := locate.Run(ctx, s, c.host.Settings.Models, locate.Query{
			Query: rank.Query{Text: q.Query, Limit: q.Offset + q.Limit + 1, Language: language, FilePath: q.FilePath},
			Mode:  mode, Page: q.Limit, Continues: q.Offset > 0, Status: c.status,
		})
		if err != nil {
			return err
		}
		r.TiersRun, r.Usage, c.notes = found.Tiers, found.Usage, append(c.notes, found.Notes...)
		found.Citations, r.Page = paged(found.Citations, q.Offset, q.Limit)
		r.Citations, r.Confidence = make([]citation, len(found.Citations)), string(found.Confidence)
		for i, f := range found.Citations {
			r.Citations[i] = newCitation(s, f.Citation, f.Tier)
			if err := enrich(s, &r.Citations[i]); err != nil {
				return err
			}
		}
		admit := func(path string) bool { return strings.Contains(strings.ToLower(path), strings.ToLower(q.FilePath)) }
		if r.Total == 0 {
			c.noteIfNoFile(s, admit)
		}
		if r.Total == 0 && language == "" && q.FilePath == "" && s.Complete() {
			c.Notef("%s", whyNothingMatches(q.Query))
		}
		c.noteCitedFlaws(s, r.Citations, admit)
		return nil
	})
}

func hasWord(query string) bool {
	return strings.ContainsFunc(query, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

func whyNothingMatches(query string) string {
	if !hasWord(query) {
		return "the query has no word; search_code (goshawk grep) finds punctuation"
	}
	return "nothing matches the query's words; try others, in the language that the code and its comments use"
}

// noteCitedFlaws names the flaws of the cited files, and the admitted ones that could not be read.
func (c *Call) noteCitedFlaws(s *index.Snapshot, citations []citation, admit func(path string) bool) {
	c.noteFlaws(s, func(info index.FileInfo) bool {
		return isUnreadText(info) && admit(info.Path) ||
			slices.ContainsFunc(citations, func(cited citation) bool { return cited.Path == info.Path })
	})
}

// languageNamed accepts a language's name, its usual extension or a common spelling.
func languageNamed(given string) (string, error) {
	name := strings.NewReplacer("c++", "cpp", "c#", "csharp", "golang", "go").Replace(strings.ToLower(strings.TrimSpace(given)))
	if name == "" {
		return "", nil
	}
	var names []string
	for _, language := range lang.All() {
		if language.Name == name || language.ID == name {
			return name, nil
		}
		names = append(names, language.Name)
	}
	for _, language := range lang.All() {
		if slices.Contains(language.Extensions, "."+strings.TrimPrefix(name, ".")) {
			return language.Name, nil
		}
	}
	best, _ := nearest.Name(name, names)
	return "", Usagef("there is no language %q; the nearest is %q", terms.Clip(given, 80), best)
}

func (r *locateResult) Render(t *Text) {
	if len(r.Citations) == 0 {
		t.Empty("no citations")
		return
	}
	onThisPage := Page{Offset: r.Offset, Total: r.Offset + len(r.Citations)}
	shown := listCitations(t, onThisPage, r.Citations)
	footer := "confidence: " + r.Confidence
	if len(r.TiersRun) > 1 {
		footer += fmt.Sprintf("; tiers run: %v", r.TiersRun)
	}
	if r.HasMore && shown == len(r.Citations) {
		footer += "; for weaker matches pass " + t.Argument("offset", onThisPage.Total)
	}
	t.Footer(footer)
}

// listCitations returns how many there was room for.
func listCitations(t *Text, page Page, citations []citation) int {
	return t.List(page, len(citations), func(i int) {
		cited := &citations[i]
		what := cited.Kind
		if cited.Role != "source" {
			what += ", " + cited.Role
		}
		t.Linef("%s %s %s", Span(cited.Path, cited.StartLine, cited.EndLine), Name(terms.Clip(cited.Symbol, 200)), Faint("("+what+") "+cited.Rationale))
		switch {
		case cited.surroundings != nil:
			cited.render(t)
		case cited.Source != "":
			t.Excerpt(cited.Path, cited.StartLine, cited.Source, len(citations)-i)
		case cited.LineText != "":
			t.Linef("  %s %s", Faint(fmt.Sprintf("%d:", cited.Line)), terms.Clip(strings.TrimSpace(cited.LineText), 160))
		}
	})
}
