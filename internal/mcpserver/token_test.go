package mcpserver

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"goshawk/internal/damagetest"
)

func TestADamagedTokenIsNeverAWeakerOne(t *testing.T) {
	file := filepath.Join(t.TempDir(), "http-token")
	whole, err := LoadToken(file)
	if err != nil {
		t.Fatal(err)
	}
	damagetest.Each(t, file, 100, func(what string, damaged []byte) {
		if token, err := LoadToken(file); err == nil && len(token) < len(whole) || err != nil && !strings.Contains(err.Error(), file) {
			t.Errorf("%s gives %q, %v", what, token, err)
		}
		damagetest.Untouched(t, what, file, damaged)
	})
}

func TestATokenOfTheFirstReleaseOpens(t *testing.T) {
	const want = "ABCDEFGHIJKLMNOPQRSTUVWX27"
	file := filepath.Join(t.TempDir(), "http-token")
	if err := os.WriteFile(file, []byte(want+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if token, err := LoadToken(file); token != want {
		t.Errorf("the token is %q, %v", token, err)
	}
}
