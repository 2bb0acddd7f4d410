package grep

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func FuzzAutomatonAgreesWithRegexp(f *testing.F) {
	for _, expression := range []string{`^$`, `\bab?\B`, `(?m)^a|b$`, `(?i)K[^\d]+\z`, `^(a|)*b`, `(?s)a.b`, `[^\x00-\x{10FFFF}]`, `\Aa{2,3}?_`, `é?b`} {
		f.Add(expression, "\nab\na_ b\nk\nkK\naab\naaa_\naéb\n\u212aa\n\xffb")
	}
	f.Fuzz(func(t *testing.T, expression, text string) {
		p, err := compile(Query{Pattern: expression, Regexp: true})
		if err != nil {
			return
		}
		a := newAutomaton(p)
		for line := range strings.SplitSeq(text, "\n") {
			if want := p.whole.MatchString(line); a.matches([]byte(line)) != want {
				t.Errorf("%q on %q: want %v", expression, line, want)
			}
		}
	})
}

func TestAPatternOfTooManyStatesStaysWithinBoundsAndRight(t *testing.T) {
	p, err := compile(Query{Pattern: `a[ab]{20}$`, Regexp: true})
	if err != nil {
		t.Fatal(err)
	}
	a, random, line := newAutomaton(p), rand.New(rand.NewPCG(1, 2)), make([]byte, 60)
	for range 500 {
		for i := range line {
			line[i] = "ab"[random.IntN(2)]
		}
		if want := line[len(line)-21] == 'a'; a.matches(line) != want {
			t.Fatalf("%s: want %v", line, want)
		}
	}
	if a.size <= maxAutomatonBytes || a.size > maxAutomatonBytes+8*rowLength {
		t.Errorf("it takes %d bytes, want it to stop at %d", a.size, maxAutomatonBytes)
	}
}
