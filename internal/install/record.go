package install

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"

	"goshawk/internal/sealed"
)

// record is what has been installed. Without it, parts are still removed if they are just as this version writes them.
type record struct {
	Version int                   `json:"version"`
	Files   map[string]fileRecord `json:"files"`
	// Folders were made for the files, and go once they are empty.
	Folders []string `json:"folders"`
	// Hooks lists the owners that asked for them.
	Hooks []string `json:"hooks"`
}

const recordVersion = 1

type fileRecord struct {
	Parts []part `json:"parts"`
	// Existed is set if the file was there before any of the parts.
	Existed bool `json:"existed"`
	// Taking the parts out may not give back the file's old spacing or empty containers.
	// If it gives the text with this Sum, putting Lost in place of Start to End does.
	Sum   string `json:"sum"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Lost  []byte `json:"lost"`
}

func (m Machine) recordFile() string { return filepath.Join(m.DataDir, "installed.json") }

func loadRecord(m Machine) (record, error) {
	r := record{Version: recordVersion, Files: map[string]fileRecord{}}
	stored, err := readContent(m.recordFile())
	if stored.exists && err == nil {
		err = sealed.Unmarshal([]byte(stored.text), &r)
	}
	switch {
	case err != nil:
		return r, fmt.Errorf("cannot read %s, the record of what is installed (delete it to go on without): %w", m.recordFile(), err)
	case r.Version != recordVersion || r.Files == nil:
		return r, fmt.Errorf("%s was written by a later Goshawk; use that one", m.recordFile())
	}
	return r, nil
}

// has reports whether an owner has any part.
func (r record) has(owner string) bool { return len(r.filesOf(owner)) > 0 }

func (r record) filesOf(owner string) (files []string) {
	for file, f := range r.Files {
		if slices.ContainsFunc(f.Parts, func(p part) bool { return slices.Contains(p.Owners, owner) }) {
			files = append(files, file)
		}
	}
	return files
}

func sum(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// stripped returns the content without those of the parts that are still ours.
func (f fileRecord) stripped(c content) content {
	for _, p := range slices.Backward(f.Parts) {
		if without, err := p.remove(c, p.Text); err == nil {
			c = without
		}
	}
	return c
}

// restored gives a stripped file back what stripping lost.
func (f fileRecord) restored(c content) content {
	if c.exists && f.Sum == sum(c.text) && 0 <= f.Start && f.Start <= f.End && f.End <= len(c.text) {
		c.text = c.text[:f.Start] + string(f.Lost) + c.text[f.End:]
	}
	if !f.Existed && c.isHollow() {
		return content{}
	}
	return c
}

// remember notes how to get from the file as it now is to the original.
func (f *fileRecord) remember(now, original content) {
	from, to := f.stripped(now).text, original.text
	start, tail := 0, 0
	for start < min(len(from), len(to)) && from[start] == to[start] {
		start++
	}
	for start+tail < min(len(from), len(to)) && from[len(from)-1-tail] == to[len(to)-1-tail] {
		tail++
	}
	f.Existed, f.Sum, f.Start, f.End, f.Lost = original.exists, sum(from), start, len(from)-tail, []byte(to[start:len(to)-tail])
}
