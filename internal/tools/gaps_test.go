package tools

import (
	"fmt"
	"strings"
	"testing"

	"goshawk/internal/project/projecttest"
)

func TestOnlyFlawedFilesThatHoldANameAreNoted(t *testing.T) {
	var archive strings.Builder
	for i, words := range []string{"target", "get all", "get_all", "get_all", "get_all", "get_all", "get_all"} {
		fmt.Fprintf(&archive, "-- f%d.go --\npackage a\n// %s\nfunc (\n", i, words)
	}
	snapshot := projecttest.Snapshot(t, archive.String()+"-- whole.go --\npackage a\n// get_all targ\n")
	for name, want := range map[string][]string{"targ": nil, "get_all": {"f2.go", "f3.go", "f4.go", "up to 2 more"}} {
		var c Call
		if err := c.noteFlawsNaming(t.Context(), snapshot, name); err != nil || len(c.notes) != len(want) {
			t.Fatalf("%s: got %q, %v", name, c.notes, err)
		}
		for i, note := range c.notes {
			if !strings.HasPrefix(note, want[i]) {
				t.Errorf("%s: got %q, want %s", name, note, want[i])
			}
		}
	}
}
