package graph

import (
	"fmt"
	"testing"
)

func TestPlainDoc(t *testing.T) {
	for _, doc := range []string{
		"/** One.\n * Two. */", "(** One.\n    Two. *)", "{ One. }\n{ Two. }", "{-| One.\nTwo. -}", "-- | One.\n-- Two.", "/-- One.\nTwo. -/",
		"#' One.\n#' Two.", "!> One.\n!! Two.", "<#\n  One.\n  Two.\n#>", "' One.\n  ' Two.", "\" One.\n\" Two.",
		"r\"\"\"One.\n  Two.\n  \"\"\"", "@doc \"\"\"\n  One.\n  Two.\n  \"\"\"",
	} {
		if got := plainDoc(doc); got != "One.\nTwo." {
			t.Errorf("%q gives %q", doc, got)
		}
	}
	if got := plainDoc("{a} is replaced."); got != "{a} is replaced." {
		t.Errorf("a brace that opens no comment gives %q", got)
	}
}

func TestDocOnCards(t *testing.T) {
	for _, c := range []struct{ language, doc string }{
		{"cobol", "000100* Counts.\n000200*> Two."},
		{"cobol", fmt.Sprintf("%-71s*PAY00010\n      * Two.", "PAY001* Counts.")},
		{"cobol", "*> Counts.\n  *> Two."},
		{"rpg", "     C* Counts.\n00020C* Two."},
		{"fortran", fmt.Sprintf("CCCCCC\n%-72sSUM00010\nc     Two.", "C     Counts.")},
		{"fortran", "Counts.\n*     Two."},
		{"fortran", "! Counts.\n  ! Two."},
	} {
		if got := plainDoc(offCards(c.doc, c.language)); got != "Counts.\nTwo." {
			t.Errorf("%s: %q gives %q", c.language, c.doc, got)
		}
	}
}
