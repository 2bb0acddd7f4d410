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
	changesPerRepo   = 70
	maxFilesInChange = 2
	maxHunksInChange = 6
)

var (
	chore   = regexp.MustCompile(`(?i)\b(typos?|bump|revert|merge|lint\w*|format\w*|style|docs?|javadoc|comments?|polish\w*|clean ?up|tests?|release|warnings?|unused|rename|spelling|chore)\b`)
	trailer = regexp.MustCompile(`(?m)^([A-Z][\w-]+-[\w-]+|Reviewers|Fixes|Updates|Closes|See)\b.*$`)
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
// earlier commit. A commit counts only if it is the first since then to touch
// its files, so its line numbers hold there, and the history there knows nothing of it.
func mine(folder string, out io.Writer) error {
	log, err := git(folder, "log", "--first-parent", "-m", "--reverse", "--no-renames", "--name-only",
		"-n", strconv.Itoa(commitsBack), "--format=%x00%H%x01%B%x01")
	if err != nil {
		return err
	}
	var base string
	touched := map[string]bool{}
	found := 0
	for _, entry := range strings.Split(log, "\x00")[1:] {
		parts := strings.Split(entry, "\x01")
		commit, message := parts[0], strings.TrimSpace(trailer.ReplaceAllString(parts[1], ""))
		if base == "" {
			base = commit
			continue
		}
		c := change{ID: commit, Repo: filepath.Base(folder), BaseCommit: base, Query: message}
		subject, _, _ := strings.Cut(message, "\n")
		usable := len(strings.Fields(subject)) >= 5 && !chore.MatchString(subject)
		for file := range strings.FieldsSeq(parts[2]) {
			if isProductCode(file) {
				usable = usable && !touched[file]
				c.Files = append(c.Files, file)
			}
			touched[file] = true
		}
		if !usable || len(c.Files) == 0 || len(c.Files) > maxFilesInChange || found == changesPerRepo {
			continue
		}
		if c.EditSpans, err = editSpans(folder, commit, c.Files); err != nil {
			return err
		}
		if len(c.EditSpans) > 0 && len(c.EditSpans) <= maxHunksInChange {
			found++
			if err := json.NewEncoder(out).Encode(c); err != nil {
				return err
			}
		}
	}
	return nil
}

func isProductCode(file string) bool {
	return lang.Detector{}.Detect(file, nil).Category == lang.Code && source.RoleOf(file) == 0
}

// editSpans returns the lines that a commit changed, or none if it created one of the files.
func editSpans(folder, commit string, files []string) ([]span, error) {
	var spans []span
	for _, file := range files {
		diff, err := git(folder, "diff", "-U0", commit+"^", commit, "--", file)
		if err != nil || strings.Contains(diff, "\n--- /dev/null") {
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
