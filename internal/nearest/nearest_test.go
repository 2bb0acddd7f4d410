package nearest

import "testing"

func TestHint(t *testing.T) {
	known := []string{"limit", "file_pattern", "query"}
	for name, want := range map[string]string{
		"LIMT": `; did you mean "limit"?`, "pattern": `; did you mean "file_pattern"?`, "colour": "",
	} {
		if got := Hint(name, known); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
