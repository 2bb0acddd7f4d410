package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	trailer = regexp.MustCompile(`(?m)^\s*([A-Za-z]+-[\w-]+:|Cc:|Reviewe|Fixes|Updates|Closes|See|Differential|Ref:).*$|https?://\S+`)
	routine = regexp.MustCompile(`(?i)^(bump|revert|merge|\w+\(deps)`)
)

// addCommits pairs the subjects of a repository's commits with their bodies, which say the same in other words.
func (c *corpus) addCommits(number int, root string) error {
	const maxBodyBytes, minSubjectTerms, minBodyTerms = 700, 4, 10
	log, err := exec.Command("git", "-C", root, "log", "--no-merges", "-n", "30000", "--format=%x00%s%x01%b").Output()
	if err != nil {
		return fmt.Errorf("git log in %s: %w", root, err)
	}
	for message := range strings.SplitSeq(string(log), "\x00") {
		subject, body, _ := strings.Cut(message, "\x01")
		if len(body) < 4*minBodyTerms || c.said[subject] || routine.MatchString(subject) {
			continue
		}
		c.said[subject] = true
		left := c.termsOf(subject, number, maxCommentTerms)
		right := c.termsOf(trailer.ReplaceAllString(body[:min(len(body), maxBodyBytes)], ""), number, maxCodeTerms)
		if len(left) >= minSubjectTerms && len(right) >= minBodyTerms {
			c.commits.WriteString(row(number, left, right))
		}
	}
	return nil
}

// addSenses pairs each word of WordNet with its synonyms and its definition, for the English that code does not use.
func (c *corpus) addSenses(number int, folder string) error {
	// These classes of noun are animals, parts of the body, foods and plants.
	remote := []string{"05", "08", "13", "20"}
	for _, name := range []string{"data.noun", "data.verb", "data.adj", "data.adv"} {
		data, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			return err
		}
		for line := range strings.Lines(string(data)) {
			entry, gloss, isSense := strings.Cut(line, "|")
			var offset, class, kind string
			var count int
			if _, err := fmt.Sscanf(entry, "%s %s %s %x", &offset, &class, &kind, &count); err != nil || !isSense || slices.Contains(remote, class) {
				continue
			}
			definition, _, _ := strings.Cut(gloss, `; "`)
			fields, words := strings.Fields(entry), make([]string, count)
			for i := range words {
				words[i], _, _ = strings.Cut(fields[4+2*i], "(")
			}
			for i, word := range words {
				if word == strings.ToLower(word) && !strings.Contains(word, "_") {
					others := strings.Join(slices.Concat(words[:i], words[i+1:]), " ")
					c.senses.WriteString(row(number, c.termsOf(word, number, maxCommentTerms), c.termsOf(others+definition, number, maxCodeTerms)))
				}
			}
		}
	}
	return nil
}

func row(group int, left, right []string) string {
	return fmt.Sprintf("%d\t%s\t%s\n", group, strings.Join(left, " "), strings.Join(right, " "))
}
