package graph

import (
	"strings"
	"unicode"
)

// docFences are the marks around block comments, other than those that also start lines.
var docFences = [...][2]string{
	{"(*", "*)"}, {"{-|", "-}"}, {"{-", "-}"}, {"/-", "-/"}, {"<#", "#>"}, {"#=", "=#"}, {"#|", "|#"}, {"/+", "+/"}, {"--[[", "]]"}, {"{", "}"},
}

// docLeads start the lines of doc comments, and end with a mark that is text elsewhere.
var docLeads = [...]string{"#'", "-- |", "!>", "*>"}

// plainDoc takes the marks of comments and strings from a doc comment.
func plainDoc(doc string) string {
	doc = strings.TrimPrefix(strings.TrimSpace(doc), "@doc ")
	if quoted := strings.TrimLeft(doc, "rRuU"); strings.HasPrefix(quoted, `"`) || strings.HasPrefix(quoted, "'") {
		quote := quoted[:1]
		if strings.Count(quoted, "\n") == strings.Count(trimLines(quoted, ""), "\n"+quote) && !strings.HasSuffix(quoted, quote) {
			return trimLines(quoted, quote) // the quote mark starts a comment, as in Basic
		}
		return trimLines(strings.Trim(quoted, quote), "")
	}
	for _, fence := range docFences {
		if inner, fenced := strings.CutPrefix(doc, fence[0]); fenced && strings.HasSuffix(inner, fence[1]) {
			doc = strings.ReplaceAll(trimLines(inner, "")+"\n", fence[1]+"\n", "\n")
			doc = strings.ReplaceAll(doc, "\n"+fence[0], "\n")
			break
		}
	}
	return trimLines(strings.TrimSuffix(doc, "*/"), "/*#!;%-")
}

// trimLines takes indentation, and then any of some marks, from the start of each line.
func trimLines(text, marks string) string {
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		for _, lead := range docLeads {
			if marks != "" {
				line = strings.TrimPrefix(line, lead)
			}
		}
		lines = append(lines, strings.TrimSpace(strings.TrimLeft(line, marks)))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// cardLeads take from a line of a fixed-form comment what stands before its text, by language.
var cardLeads = [...]struct {
	language string
	trim     func(line string) string
}{{"cobol", fromIndicator}, {"rpg", fromIndicator}, {"fortran", afterLetterC}}

// offCards takes the columns that are no text from a comment in fixed form.
func offCards(doc, language string) string {
	const codeWidth, cardWidth = 72, 80
	for _, lead := range cardLeads {
		if lead.language != language {
			continue
		}
		lines := strings.Split(doc, "\n")
		for i, line := range lines {
			if card := []rune(line); len(card) == cardWidth && len(strings.TrimRight(line, "0123456789")) < len(line)-1 {
				line = string(card[:codeWidth])
			}
			lines[i] = strings.TrimRight(lead.trim(line), " *") // stars may draw a box
		}
		return strings.Join(lines, "\n")
	}
	return doc
}

// fromIndicator drops the sequence number before a comment's mark in column 7.
func fromIndicator(line string) string {
	const indicator = 6
	if len(line) > indicator && strings.IndexAny(line, "*/") == indicator {
		return line[indicator:]
	}
	return line
}

// afterLetterC drops the C that marks a comment in column 1, unless it also starts a word.
func afterLetterC(line string) string {
	text := strings.TrimLeft(line, "Cc")
	if text != "" && unicode.IsLower(rune(text[0])) {
		return line
	}
	return text
}
