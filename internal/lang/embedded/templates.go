package embedded

import (
	"regexp"
	"sync"
)

// Use is a name that the markup takes from the code, as in @click="save".
type Use struct {
	Name   Stretch
	Called bool
}

// unread matches what holds no expression, whatever it looks like.
const unread = `<!--.*?(?:-->|$)|<style[\s>].*?(?:</style|$)`

// The groups of these hold expressions.
var (
	handlers = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)` + unread + `|\son[a-z]+="([^"]*)"`) })
	bindings = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)` + unread + `|\s(?:[@:]|v-)[\w:.-]*="([^"]*)"|\{([^{}]*)\}|<([A-Z]\w*)`)
	})
	// freeName has a group for a name that is no member, key or part of a string, and one for what follows it.
	freeName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("'[^']*'?|\"[^\"]*\"?|`[^`]*`?|[.#:/@\\d][\\w$]*|([A-Za-z_$][\\w$]*)([(:]?)")
	})
)

// Uses lists the names in the expressions of the markup around the code.
func (c Code) Uses(text []byte) (uses []Use) {
	for _, markup := range c.Markup {
		for _, found := range c.expressions().FindAllSubmatchIndex(text[markup.Start:markup.End], -1) {
			for group := 2; group < len(found); group += 2 {
				if found[group] >= 0 {
					uses = appendUses(uses, text, markup.Start+found[group], markup.Start+found[group+1])
				}
			}
		}
	}
	return uses
}

func appendUses(uses []Use, text []byte, start, end int) []Use {
	for _, found := range freeName().FindAllSubmatchIndex(text[start:end], -1) {
		if found[2] < 0 {
			continue
		}
		if next := string(text[start+found[4] : start+found[5]]); next != ":" {
			uses = append(uses, Use{Stretch{start + found[2], start + found[3]}, next == "("})
		}
	}
	return uses
}
