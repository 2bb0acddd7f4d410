package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestChangesSaysWhoseUnboundUsersItDidNotLookFor(t *testing.T) {
	s := newSandbox(t)
	settings := func(value int) {
		var text strings.Builder
		for i := range 201 {
			fmt.Fprintf(&text, "OPTION_%d = %d\n", i, value)
		}
		s.write("conf.py", text.String())
	}
	settings(1)
	for _, args := range [][]string{{"init", "-q"}, {"add", "."}, {"commit", "-qm", "first"}} {
		s.check(s.command("git", args...).Run())
	}
	settings(2)
	if got := s.output("changes"); !strings.Contains(got, "only the bound users are listed for OPTION_200,") {
		t.Errorf("got\n%s", got)
	}
}
