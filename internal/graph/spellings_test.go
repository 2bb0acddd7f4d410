package graph

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
)

func TestWholeNames(t *testing.T) {
	for pattern, want := range map[string][]string{
		`^Open$`: {"Open"}, `^(Open|OpenFile|Opens)$`: {"Open", "OpenFile", "Opens"}, `^a$|^b\.c$`: {"a", "b.c"}, `^(x1|x2)s?$`: {"x1", "x1s", "x2", "x2s"},
		`^Open`: nil, `^a|b$`: nil, `^a.$`: nil, `^a+$`: nil, `(?i)^open$`: nil, `(?m)^a$`: nil, `^\w\w$`: nil,
	} {
		if got := slices.Sorted(slices.Values(wholeNames(regexp.MustCompile(pattern)))); !slices.Equal(got, want) {
			t.Errorf("%s gives %q", pattern, got)
		}
	}
}

func TestWholeNamesLeaveOutNoMatch(t *testing.T) {
	random, listed := rand.New(rand.NewPCG(1, 2)), 0
	parts := []string{"a", "b", "A", "ab", "|", "(", ")", "?", "[aA]", "[ab]", "^", "$", "{2}", "*", ".", "(?i)"}
	for range 5000 {
		text := "^"
		for range random.IntN(7) {
			text += parts[random.IntN(len(parts))]
		}
		pattern, _ := regexp.Compile(text + "$")
		names := wholeNames(pattern)
		if names == nil {
			continue
		}
		listed++
		for _, name := range []string{"a", "b", "A", "B", "aa", "ab", "Ab", "ba", "bb", "aab", "aba", "abb", "bab", "abab"} {
			if pattern.MatchString(name) && !slices.Contains(names, name) {
				t.Errorf("%s matches %s, which is not in %q", pattern, name, names)
			}
		}
	}
	if listed < 500 {
		t.Errorf("only %d patterns were listed", listed)
	}
}
