//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"goshawk/internal/lang"
	"goshawk/internal/source"
)

const (
	commitsBack      = 1200
	changesPerRepo   = 120
	minMessageWords  = 20
	maxFilesInChange = 2
	maxHunksInChange = 6
)

var (
	chore   = regexp.MustCompile(`(?i)\b(typos?|bump|revert|merge|lint\w*|format\w*|style|docs?|javadoc|comments?|polish\w*|clean ?up|tests?|release|warnings?|unused|rename|spelling|chore)\b`)
	trailer = regexp.MustCompile(`(?m)^([A-Z][\w-]+-[\w-]+|Reviewers|Fixes|Updates|Closes|See|git-svn-id)\b.*$`)
	hunk    = regexp.MustCompile(`(?m)^@@ -(\d+)(?:,(\d+))? `)
)

func git(folder string, arguments ...string) (string, error) {
	out, err := exec.Command("git", append([]string{"-C", folder}, arguments...)...).Output()
	if err != nil {
		return "", fmt.Errorf("git %s in %s: %w", arguments[0], folder, err)
	}
	return strings.TrimSpace(string(out)), nil
}

// mine turns a repository's recent commit messages into questions about one
// earlier commit, whose history knows nothing of them. A change has lines to find only
// in the files that it is the first since then to touch, where its line numbers still hold.
func mine(folder string, out io.Writer) error {
	log, err := git(folder, "log", "--first-parent", "-m", "--reverse", "--no-renames", "--name-only",
		"-n", strconv.Itoa(commitsBack), "--format=%x00%H%x01%B%x01", "origin/HEAD")
	if err != nil {
		return err
	}
	entries := strings.Split(log, "\x00")[1:]
	base, _, _ := strings.Cut(entries[0], "\x01")
	listing, err := git(folder, "ls-tree", "-r", "-z", "--name-only", base)
	if err != nil {
		return err
	}
	untouched := map[string]bool{} // of the files that the base has
	for file := range strings.SplitSeq(listing, "\x00") {
		untouched[file] = true
	}
	found := 0
	for _, entry := range entries[1:] {
		parts := strings.Split(entry, "\x01")
		c := change{ID: parts[0], Repo: filepath.Base(folder), BaseCommit: base, Query: strings.TrimSpace(trailer.ReplaceAllString(parts[1], ""))}
		subject, _, _ := strings.Cut(c.Query, "\n")
		usable := len(strings.Fields(subject)) >= 4 && len(strings.Fields(c.Query)) >= minMessageWords && !chore.MatchString(subject)
		var fresh []string
		for file := range strings.FieldsSeq(parts[2]) {
			isFresh, existed := untouched[file]
			if isProductCode(file) {
				c.Files, usable = append(c.Files, file), usable && existed
				if isFresh {
					fresh = append(fresh, file)
				}
			}
			if existed {
				untouched[file] = false
			}
		}
		if !usable || len(c.Files) == 0 || len(c.Files) > maxFilesInChange || found == changesPerRepo {
			continue
		}
		if c.EditSpans, err = editSpans(folder, c.ID, fresh); err != nil {
			return err
		}
		if len(c.EditSpans) > maxHunksInChange {
			c.EditSpans = nil
		}
		found++
		if err := json.NewEncoder(out).Encode(c); err != nil {
			return err
		}
	}
	return nil
}

func isProductCode(file string) bool {
	return lang.Detector{}.Detect(file, nil).Category == lang.Code && source.RoleOf(file) == 0
}

// editSpans returns the lines that a commit changed.
func editSpans(folder, commit string, files []string) ([]span, error) {
	var spans []span
	for _, file := range files {
		diff, err := git(folder, "diff", "-U0", commit+"^", commit, "--", file)
		if err != nil {
			return nil, err
		}
		for _, match := range hunk.FindAllStringSubmatch(diff, -1) {
			start, _ := strconv.Atoi(match[1])
			count, _ := strconv.Atoi(match[2])
			spans = append(spans, span{file, max(start, 1), max(start, 1) + max(count, 1) - 1})
		}
	}
	return spans, nil
}
