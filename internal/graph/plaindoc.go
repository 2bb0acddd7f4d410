package graph

import "strings"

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
