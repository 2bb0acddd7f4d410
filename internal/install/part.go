package install

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"goshawk/internal/configedit"
)

// part is one thing of ours in one file: an entry if it has a format, else a section or the whole file.
type part struct {
	File string `json:"-"`
	configedit.Place
	Section bool `json:"section,omitempty"`
	// Text is JSON for an entry.
	Text string `json:"text"`
	// Owners are the clients that have it. It is set only in the record.
	Owners []string `json:"owners"`
	// commonplace is set if the user may have this very entry for a purpose of their own. Only the record then shows it to be ours.
	commonplace bool
}

// errNotOurs means that what stands in a part's place was written or changed by someone else.
var errNotOurs = errors.New("what is there is not as goshawk install writes it")

const sectionStart, sectionEnd = "<!-- goshawk:start -->", "<!-- goshawk:end -->"

func (p part) samePlace(other part) bool {
	return reflect.DeepEqual(p.Place, other.Place) && p.Section == other.Section
}

// put writes the part. recorded is the text that was last written in its place, if any.
func (p part) put(c content, recorded string) (content, error) {
	switch {
	case p.Section:
		section := sectionStart + "\n" + p.Text + sectionEnd
		start, end, err := findSection(c.body())
		if start == end {
			return c.withBody(configedit.AppendParagraph(c.body(), section+"\n")), err
		}
		return c.withBody(c.body()[:start] + configedit.LikeLines(c.body(), section) + c.body()[end:]), nil
	case p.Format != "":
		if _, err := p.findEntry(c, recorded); err != nil {
			return c, err
		}
		text, err := p.Set(c.body(), p.Text)
		if errors.Is(err, configedit.ErrLayout) {
			err = fmt.Errorf("%w; add %s under %s by hand", err, p.Text, p.Place)
		}
		return c.withBody(text), err
	case c.reads(p.Text):
		return c, nil
	case c.exists && (recorded == "" || !c.reads(recorded)):
		return c, errNotOurs
	}
	return content{text: p.Text, exists: true}, nil
}

// remove takes the part out. recorded is as for put.
func (p part) remove(c content, recorded string) (content, error) {
	switch {
	case !c.exists:
		return c, nil
	case p.Section:
		start, end, err := findSection(c.body())
		if start == end {
			return c, err
		}
		return c.withBody(configedit.CutParagraph(c.body(), start, end)), nil
	case p.Format != "":
		if found, err := p.findEntry(c, recorded); !found || err != nil {
			return c, err
		}
		text, err := p.Remove(c.body())
		return c.withBody(text), err
	case !c.reads(p.Text):
		return c, errNotOurs
	}
	return content{}, nil
}

// findSection gives an empty range if there is none. Its markers must have their lines to themselves.
func findSection(text string) (start, end int, err error) {
	var markers []string
	at := 0
	for line := range strings.Lines(text) {
		switch marker := strings.TrimRight(line, " \t\r\n"); marker {
		case sectionStart:
			markers, start = append(markers, marker), at
		case sectionEnd:
			markers, end = append(markers, marker), at+len(marker)
		}
		at += len(line)
	}
	if markers != nil && !slices.Equal(markers, []string{sectionStart, sectionEnd}) {
		return 0, 0, errors.New("its " + sectionStart + " and " + sectionEnd + " lines are not one pair")
	}
	return start, end, nil
}

var runsGoshawk = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(.*[/\\])?goshawk(\.exe)?'?( hook \w+ \w+)?$`)
})

// findEntry fails if an entry is there and is not ours. Clients add members to the
// entries that they read, so a recorded one may have more. Any other must be just
// as we would write it, but for where the program lies, its switches and its numbers.
func (p part) findEntry(c content, recorded string) (found bool, err error) {
	have, found, err := p.Get(c.body())
	if !found || err != nil {
		return false, err
	}
	if _, exact := configedit.Compare(configedit.Decode(p.Text), have); recorded == "" && (!exact || p.commonplace) {
		return true, errNotOurs
	}
	for _, text := range []string{p.Text, recorded} {
		changes, sameShape := configedit.Compare(have, configedit.Decode(text))
		if text != "" && sameShape && !slices.ContainsFunc(changes, func(c configedit.Change) bool { return !runsGoshawk().MatchString(c.From) }) {
			return true, nil
		}
	}
	return true, errNotOurs
}
