// Package configedit adds, changes and removes one entry of a JSON, TOML or
// YAML document, and leaves its other bytes as they are. Each format only
// proposes splices of the text. A proposal is taken if it decodes to the old
// document with just that entry changed; if none does, the edit is refused.
package configedit

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
)

// Format is a document's syntax.
type Format string

// The formats. JSON may have comments and trailing commas; JSON5 also bare keys, single quotes and more forms of numbers.
const (
	JSON  Format = "JSON"
	JSON5 Format = "JSON5"
	TOML  Format = "TOML"
	YAML  Format = "YAML"
)

// Place is where an entry stands in a document.
type Place struct {
	Format Format   `json:"format,omitempty"`
	Keys   []string `json:"keys,omitempty"`
	// Mark, if set, means that Keys lead to a list, and that the entry is the item whose compact JSON holds this text.
	Mark string `json:"mark,omitempty"`
}

// syntax proposes edits of texts that it has decoded. Values are given as JSON.
type syntax interface {
	decode(text string) (any, error)
	add(text string, p Place, value string) iter.Seq[string]
	// cut drops the member at keys, or, unless item is whole, that item of it.
	cut(text string, keys []string, item int) iter.Seq[string]
	// prune drops the empty container at keys, unless a comment would go with it.
	prune(text string, keys []string) iter.Seq[string]
}

const whole = -1

func (p Place) syntax() syntax {
	switch p.Format {
	case TOML:
		return tomlSyntax{}
	case YAML:
		return yamlSyntax{}
	}
	return jsonSyntax{loose: p.Format == JSON5}
}

func (p Place) isItem() bool { return p.Mark != "" }

func (p Place) String() string { return strings.Join(p.Keys, ".") }

func (p Place) read(text string) (document, error) {
	root, err := p.syntax().decode(text)
	if err != nil {
		return document{}, fmt.Errorf("it is not valid %s: %w", p.Format, err)
	}
	return p.split(plain(root))
}

// Get returns the entry as encoding/json would decode it.
func (p Place) Get(text string) (value any, found bool, err error) {
	d, err := p.read(text)
	return d.entry, d.found, err
}

// Set adds the entry or changes it. If it has the value's shape, just its strings
// are replaced: its numbers, its booleans and members that the value lacks stay.
func (p Place) Set(text, value string) (string, error) {
	old, err := p.read(text)
	if err != nil {
		return "", err
	}
	want := Decode(value)
	if !old.found {
		return p.choose(p.syntax().add(text, p, value), old, func(d document) bool { return reflect.DeepEqual(d.entry, want) })
	}
	changes, sameShape := Compare(old.entry, want)
	if !sameShape {
		if text, err = p.Remove(text); err != nil {
			return "", err
		}
		return p.Set(text, value)
	}
	for i, change := range changes {
		text, err = p.choose(respell(text, change), old, func(d document) bool {
			left, sameShape := Compare(d.entry, want)
			return sameShape && slices.Equal(left, changes[i+1:])
		})
		if err != nil {
			return "", err
		}
	}
	return text, nil
}

// Remove drops the entry, and the containers that this leaves empty.
func (p Place) Remove(text string) (string, error) {
	old, err := p.read(text)
	if err != nil || !old.found {
		return text, err
	}
	fewer := func(d document) bool { return d.copies == old.copies-1 }
	if text, err = p.choose(p.syntax().cut(text, p.Keys, old.item), old, fewer); err != nil {
		return "", err
	}
	if old.copies > 1 {
		return p.Remove(text)
	}
	for depth := len(p.Keys); depth > 0; depth-- {
		if pruned, err := p.choose(p.syntax().prune(text, p.Keys[:depth]), old, fewer); err == nil {
			text = pruned
		}
	}
	return text, nil
}

// ErrLayout refuses a valid document, such as one whose entry would stand in a YAML alias.
var ErrLayout = errors.New("its layout allows no edit that leaves the rest alone")

// choose returns the first proposal that is right about the entry and changes nothing else.
func (p Place) choose(proposals iter.Seq[string], old document, right func(document) bool) (string, error) {
	for text := range proposals {
		if d, err := p.read(text); err == nil && right(d) && reflect.DeepEqual(d.rest, old.rest) {
			return text, nil
		}
	}
	return "", ErrLayout
}

// respell proposes to replace each place where a string may be written.
func respell(text string, change Change) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, old := range []string{Quote(change.From), "'" + strings.ReplaceAll(change.From, "'", "''") + "'", change.From} {
			for at := 0; old != ""; at += len(old) {
				next := strings.Index(text[at:], old)
				if next < 0 {
					break
				}
				if at += next; !yield(splice(text, at, at+len(old), Quote(change.To))) {
					return
				}
			}
		}
	}
}
