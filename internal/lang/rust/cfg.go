package rust

import (
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/condition"
	"goshawk/internal/lang/sitter"
)

// maxCondition bounds a condition's length. Tests that would pass it are left out.
const maxCondition = 400

// conditionOf returns the cfg tests around an item, as package condition writes C's, and whether Linux fails one.
func conditionOf(w *sitter.Walker, item sitter.Node) (tests facts.Str, otherSystem bool) {
	parent, s, own := &w.Decls[w.Current()], stateOf(w), ""
	if s.branch.in == w.Current() {
		own = s.branch.tests
	}
	for a := range attributes(w, item) {
		own += cfgTest(w.Content(a))
	}
	tests, otherSystem = parent.Condition, parent.Flags.Has(facts.OtherSystem)
	if own == "" || len(own)+len(w.Text(tests)) > maxCondition {
		return tests, otherSystem
	}
	for line := range strings.Lines(own) {
		otherSystem = otherSystem || condition.Holds(line, condition.OnLinux) == condition.Never
	}
	return w.Intern(w.Text(tests) + own), otherSystem
}

// branch is the tests that cfg_if puts on the items directly in a declaration.
type branch struct {
	in    facts.DeclID
	tests string
}

// cfgTest turns an attribute into a line of a condition, or into "" if it is no cfg.
func cfgTest(attribute string) string {
	if !strings.HasPrefix(attribute, "cfg(") || !strings.HasSuffix(attribute, ")") || len(attribute) > maxCondition {
		return ""
	}
	rest := strings.Join(strings.Fields(strings.ReplaceAll(attribute[len("cfg("):len(attribute)-1], `"`, "")), "")
	inner, negated := strings.CutPrefix(rest, "not(")
	if negated {
		rest = strings.TrimSuffix(inner, ")")
	}
	var test string
	var joiners []string
	for rest != "" {
		end := strings.IndexAny(rest+",", "(),")
		word, mark := rest[:end], (rest + ",")[end]
		if rest = rest[min(end+1, len(rest)):]; mark != '(' && word != "" {
			test += cfgOption(word)
		}
		switch {
		case mark == '(' && word == "not":
			test, joiners = test+"!(", append(joiners, "")
		case mark == '(' && word == "any":
			test, joiners = test+"(", append(joiners, "||")
		case mark == '(':
			test, joiners = test+"(", append(joiners, "&&")
		case len(joiners) == 0:
		case mark == ')':
			test, joiners = test+")", joiners[:len(joiners)-1]
		case !strings.HasPrefix(rest, ")"):
			test += joiners[len(joiners)-1]
		}
	}
	if strings.HasPrefix(test, "!@") {
		test, negated = test[1:], !negated
	}
	if negated {
		return "-" + test + "\n"
	}
	return "+" + test + "\n"
}

// cfgOption spells an option in the symbols by which a C compiler names systems. Of any other, nothing is known.
func cfgOption(option string) string {
	switch option {
	case "unix", "target_family=unix":
		return "@__unix__"
	case "windows", "target_family=windows", "target_os=windows":
		return "!@__unix__"
	case "target_os=linux":
		return "@__linux__"
	}
	symbol := "@cfg_" + strings.NewReplacer("=", "_", "-", "_").Replace(strings.ToLower(option))
	if strings.HasPrefix(option, "target_os=") {
		return "(!@__linux__&&" + symbol + ")"
	}
	return symbol
}

// negate returns the opposite of a line of a condition.
func negate(line string) string {
	if test, holds := strings.CutPrefix(line, "+"); holds {
		return "-" + test
	}
	return strings.Replace(line, "-", "+", 1)
}
