package token

import (
	"cmp"
	"slices"
	"strings"
)

// truth is what is known of a preprocessor's test when compiling for Linux with GCC or Clang.
type truth int8

const (
	never  truth = -1
	maybe  truth = 0
	always truth = 1
)

// testTruth evaluates a test made of names joined by "||" and "&&".
func testTruth(test string) truth {
	test, _, _ = strings.Cut(test, "/")
	if strings.Contains(test, "!(") || strings.Contains(test, "||") && strings.Contains(test, "&&") {
		return maybe
	}
	some := never
	for alternative := range strings.SplitSeq(test, "||") {
		all := always
		for term := range strings.SplitSeq(alternative, "&&") {
			all = min(all, termTruth(term))
		}
		some = max(some, all)
	}
	return some
}

func termTruth(term string) truth {
	term, negated := strings.CutPrefix(strings.TrimLeft(term, " \t(\\\n"), "!")
	name := strings.TrimLeft(strings.TrimPrefix(strings.TrimSpace(term), "defined"), " \t(")
	if end := strings.IndexAny(name, " \t)>\\"); end >= 0 {
		name = name[:end]
	}
	known := maybe
	switch name {
	case "__GNUC__", "__linux__", "__linux", "__unix__", "__STDC__":
		known = always
	case "_MSC_VER", "__BORLANDC__", "__WATCOMC__", "__MINGW32__", "__CYGWIN__", "__APPLE__", "__FreeBSD__", "__NetBSD__",
		"__OpenBSD__", "__DragonFly__", "__sun", "_AIX", "__hpux", "__MVS__", "__HAIKU__", "__QNX__", "__VMS", "__ANDROID__":
		known = never
	}
	switch {
	case strings.ContainsAny(term, "<") || strings.Contains(term, "==") || strings.Contains(term, "!="):
		return maybe
	case strings.HasSuffix(name, "WIN32") || strings.HasSuffix(name, "WIN64") || strings.HasSuffix(name, "_WINDOWS"):
		known = never
	}
	if negated {
		return -known
	}
	return known
}

// stretch is a part of the text.
type stretch struct{ start, end uint32 }

// forOtherSystem reports whether an offset is in a branch that is not compiled for Linux.
func (p *preprocessor) forOtherSystem(offset uint32) bool {
	i, _ := slices.BinarySearchFunc(p.otherSystems, offset, func(s stretch, at uint32) int { return cmp.Compare(s.end, at) })
	return i < len(p.otherSystems) && p.otherSystems[i].start <= offset
}
