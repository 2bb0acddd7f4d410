package graph

import "testing"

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
