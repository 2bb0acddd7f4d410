package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"goshawk/internal/notes"
)

func manageADRTool() *Tool {
	return define(Tool{
		Name:    "manage_adr",
		Summary: "Read or replace the project's architecture decision document. Every earlier version is kept.",
		Details: "It also lists the decision records among the project's files, such as those in docs/adr; read gives their text.",
		Effect:  Additive,
	}, manageADR)
}

type manageADRArguments struct {
	Mode    string `arg:"mode" enum:"get,update,sections,history" help:"get if left out, or update if there is content"`
	Content string `arg:"content" help:"for update: the whole document, in Markdown"`
	Version int    `arg:"version" help:"for get and sections: an earlier version, from 1"`
	Limit   int    `arg:"limit,more" default:"20" min:"1" max:"1000000" help:"most versions or files to list"`
	Offset  int    `arg:"offset" help:"versions or files to pass over"`
}

type adrVersion struct {
	// Version is zero if there is no document.
	Version   int       `json:"version"`
	Author    string    `json:"author,omitempty"`
	WrittenAt time.Time `json:"written_at,omitzero"`
	Content   string    `json:"content"`
}

type manageADRResult struct {
	adrVersion
	Sections []notes.Section `json:"sections,omitzero"`
	// History has the latest first, and Page counts versions.
	History []adrVersion `json:"history,omitzero"`
	DecisionFiles
	Page
	Envelope

	mode string
}

func manageADR(ctx context.Context, c *Call, a *manageADRArguments) (*manageADRResult, error) {
	r := &manageADRResult{mode: a.Mode}
	if a.Mode == "" && a.Content != "" {
		r.mode = "update"
	}
	if (r.mode == "update") != (strings.TrimSpace(a.Content) != "") {
		return nil, Usagef("content, the whole document, goes with mode=update, which needs it")
	}
	if r.mode == "update" && a.Version != 0 {
		return nil, Usagef("an update always makes the next version, so it takes no version")
	}
	versions, err := c.adrVersions(ctx, a.Content)
	if err != nil {
		return nil, asUsage(err)
	}
	if r.Total = len(versions); a.Version > r.Total {
		return nil, Usagef("there is no version %d; the latest is %d", a.Version, r.Total)
	} else if a.Version > 0 {
		r.adrVersion = versions[a.Version-1]
	} else if r.Total > 0 {
		r.adrVersion = versions[r.Total-1]
	}
	switch r.mode {
	case "update": // another writer may have come just after
		for _, v := range versions {
			if v.Content == a.Content {
				r.adrVersion = v
			}
		}
	case "history":
		slices.Reverse(versions)
		r.History, r.Page = paged(versions, a.Offset, a.Limit)
	case "sections":
		r.Sections, r.Content = notes.Sections(r.Content), ""
	default:
		r.DecisionFiles, err = c.decisionFiles(ctx, "", a.Offset, a.Limit)
	}
	return r, err
}

// adrVersions returns the versions of the decision document, having added the content if it is new.
func (c *Call) adrVersions(ctx context.Context, content string) ([]adrVersion, error) {
	why, record := reading, notes.Record{ID: c.request.ID, Kind: notes.ADR, Title: notes.TitleOf(content), Body: content}
	if content != "" {
		why = writing
	}
	if _, err := c.Root(); err != nil {
		return nil, err
	}
	book, err := c.notebook(ctx, why)
	if book == nil {
		return nil, err
	}
	records, err := book.Versions(ctx)
	if last := len(records) - 1; err == nil && why == writing && (last < 0 || records[last].Body != content) {
		if record.Author = book.author; last >= 0 {
			record.Supersedes = records[last].ID
		}
		if _, err = book.Add(ctx, record); err == nil {
			records, err = book.Versions(ctx)
		}
	}
	versions := make([]adrVersion, len(records))
	for i, r := range records {
		versions[i] = adrVersion{i + 1, r.Author, r.WrittenAt, r.Body}
	}
	return versions, err
}

func (v *adrVersion) renderHead(t *Text) {
	t.Linef("%s %s", Name(fmt.Sprint("version ", v.Version)), Faint(fmt.Sprintf("(%s, %s, %d bytes)", v.Author, v.WrittenAt.Format(time.RFC3339), len(v.Content))))
}

func (r *manageADRResult) Render(t *Text) {
	r.render(t)
	switch {
	case r.Version == 0:
		t.Empty("no decision document is recorded; mode=update writes one")
	case r.mode == "history":
		t.List(r.Page, len(r.History), func(i int) { r.History[i].renderHead(t) })
	case r.mode == "sections":
		t.Linef("%d sections in version %d", len(r.Sections), r.Version)
		for _, s := range r.Sections {
			t.Linef("%s\t%s %s", Faint(fmt.Sprint(s.Line)), strings.Repeat("#", s.Level), s.Title)
		}
	case r.mode == "update":
		r.renderHead(t)
	default:
		r.renderHead(t)
		for line := range strings.Lines(r.Content) {
			t.Linef("%s", strings.TrimRight(line, "\r\n"))
		}
	}
}

// DecisionFiles lists decision records that are files of the project.
type DecisionFiles struct {
	Files      []decisionFile `json:"decision_files,omitzero"`
	FilesTotal int            `json:"decision_files_total,omitempty"`
}

type decisionFile struct {
	Path  string `json:"path"`
	Title string `json:"title"`
}

func (c *Call) decisionFiles(ctx context.Context, query string, offset, limit int) (DecisionFiles, error) {
	open, err := c.Project()
	if err != nil {
		return DecisionFiles{}, err
	}
	records, err := notes.DecisionFiles(ctx, open.Folder())
	if query != "" {
		records = notes.Matching(records, query)
	}
	shown, page := paged(records, offset, limit)
	found := DecisionFiles{Files: []decisionFile{}, FilesTotal: page.Total}
	for _, r := range shown {
		found.Files = append(found.Files, decisionFile{r.ID, r.Title})
	}
	if page.HasMore {
		c.Notef("%d of %d decision files are listed; manage_adr lists them all, by limit and offset", len(shown), page.Total)
	}
	return found, err
}

func (d *DecisionFiles) render(t *Text) {
	for _, file := range d.Files {
		t.Linef("%s %s %s", Place(file.Path), Name(file.Title), Faint("(decision file)"))
	}
}
