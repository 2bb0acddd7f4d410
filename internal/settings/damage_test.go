package settings

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"goshawk/internal/damagetest"
)

// People edit settings, so a changed byte may give other valid ones. Any that are not valid must be refused by name.
func TestDamagedSettingsAreNamedAndLeftAlone(t *testing.T) {
	_, home, err := load(t, "encoding = 'gbk'\nmax_file_size = '1.5 MB'\nallowed_roots = ['~/src']\nscout_max_turns = 3\nlm_api_base = 'http://localhost:1'\n",
		"ignore = ['a']\ndisabled_languages = ['Go']\n[extensions]\ninc = 'php'\n")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"user.toml", FileName} {
		file, refused := filepath.Join(home, name), 0
		damagetest.Each(t, file, 300, func(what string, damaged []byte) {
			if _, err := Load(home); err != nil {
				if refused++; !strings.HasPrefix(err.Error(), file+":") {
					t.Errorf("%s gives: %v", what, err)
				}
			}
			damagetest.Untouched(t, what, file, damaged)
		})
		if refused < 150 {
			t.Errorf("only %d damaged copies of %s were refused", refused, name)
		}
	}
}

func TestSettingsThatCannotBeReachedAreNotTakenForNone(t *testing.T) {
	_, home, _ := load(t, "", "")
	file := filepath.Join(home, "user.toml")
	if os.Remove(file) != nil || os.Symlink(file, file) != nil {
		t.Skip("links cannot be made here")
	}
	if _, err := Load(""); err == nil || !strings.Contains(err.Error(), file) {
		t.Errorf("a link to itself gives %v", err)
	}
}
