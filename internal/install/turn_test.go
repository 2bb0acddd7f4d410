package install

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestInstallsTakeTurnsEverywhere(t *testing.T) {
	home := t.TempDir()
	t.Setenv("TMPDIR", t.TempDir())
	for _, m := range []Machine{{OS: "linux", Home: home}, {OS: "windows", Home: home}, {OS: "linux", Home: filepath.Join(home, "absent")}} {
		for range 2 { // the turn is free again once it is released
			release, err := m.TakeTurn(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			brief, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
			if _, err := m.TakeTurn(brief); err == nil || !strings.Contains(err.Error(), "another install") {
				t.Errorf("%s, %s: a second install got %v", m.OS, m.Home, err)
			}
			cancel()
			release()
		}
	}
	if left, _ := os.ReadDir(home); len(left) > 0 {
		t.Errorf("the home folder is left with %v", left)
	}
}
