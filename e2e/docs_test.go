package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```.*?^```$")
	codeSpan  = regexp.MustCompile("`[^`]+`")
	link      = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.+)$`)
	// GitHub leaves these characters of a heading out of its anchor.
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

	quoted = regexp.MustCompile(`"[^"\n]*"|'[^'\n]*'`)
	// A command starts a line, a code span or a shell's command, and ends with one.
	shownCommand = regexp.MustCompile("(?m)(?:^|[`($|&]|\\./cmd/|/opt/goshawk/) *goshawk ([^`|&;>)#\n]+)")
	verbWord     = regexp.MustCompile(`^[a-z][a-z-]*$`)
	flagWord     = regexp.MustCompile(`^--?[a-zA-Z][a-zA-Z-]*`)
)

// docPages returns the text of the README and of each page under docs, by path.
func docPages(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("../docs/*.md")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no pages: %v", err)
	}
	pages := map[string]string{}
	for _, path := range append(paths, filepath.Join("..", "README.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

func TestDocsLinksResolve(t *testing.T) {
	t.Parallel()
	pages := docPages(t)
	for page, text := range pages {
		prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(text, ""), "")
		for _, found := range link.FindAllStringSubmatch(prose, -1) {
			if strings.Contains(found[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(found[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", page, found[1], err)
			} else if anchor != "" && !slices.Contains(anchors(pages[target]), anchor) {
				t.Errorf("%s links to %s, but there is no such heading", page, found[1])
			}
		}
	}
}

func anchors(page string) []string {
	var all []string
	for _, found := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		all = append(all, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return all
}

func TestDocsCommandsExist(t *testing.T) {
	t.Parallel()
	help := helpPages{t, environment(t.TempDir()), map[string]string{}}
	checked := 0
	for page, text := range docPages(t) {
		for _, code := range slices.Concat(codeBlock.FindAllString(text, -1), codeSpan.FindAllString(codeBlock.ReplaceAllString(text, ""), -1)) {
			for _, found := range shownCommand.FindAllStringSubmatch(quoted.ReplaceAllString(code, "TEXT"), -1) {
				checked++
				if err := help.check(strings.Fields(found[1])); err != nil {
					t.Errorf("%s shows `goshawk %s`: %v", page, strings.TrimSpace(found[1]), err)
				}
			}
		}
	}
	if checked == 0 {
		t.Error("the docs show no command")
	}
}

// helpPages asks the binary for the help of each command once.
type helpPages struct {
	t           *testing.T
	environment []string
	known       map[string]string
}

func (h helpPages) of(verbs []string) string {
	name := strings.Join(verbs, " ")
	if h.known[name] == "" {
		command := exec.Command(binary, append(slices.Clone(verbs), "--help")...)
		command.Env = h.environment
		out, err := command.Output()
		if err != nil {
			h.t.Fatalf("goshawk %s --help: %v", name, err)
		}
		h.known[name] = string(out)
	}
	return h.known[name]
}

// check finds the verbs and flags among a command's words in the help. Other words are operands or placeholders.
func (h helpPages) check(words []string) error {
	var verbs []string
	for _, word := range words {
		help := h.of(verbs)
		if !verbWord.MatchString(word) || !strings.Contains(help, " [command]\n") {
			break
		}
		if strings.Contains(help, "\n  "+word+" ") {
			verbs = append(verbs, word)
		} else if !strings.Contains(help, "...] [flags]\n") { // as in `notes [QUERY...]`, it may be an operand
			return fmt.Errorf("there is no verb %s", word)
		}
	}
	for _, word := range words {
		flag := flagWord.FindString(strings.TrimPrefix(word, "["))
		if flag != "" && !regexp.MustCompile(`(?m)^ +(-\w, )?`+flag+`[ ,\[]`).MatchString(h.of(verbs)) {
			return fmt.Errorf("there is no flag %s", flag)
		}
	}
	return nil
}
