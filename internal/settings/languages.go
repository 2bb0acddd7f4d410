package settings

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"goshawk/internal/lang"
)

// addLanguages takes a table of rows. A later layer's row replaces one of the same name.
func addLanguages(s *Settings, value any) error {
	rows, ok := value.(map[string]any)
	if !ok {
		return errors.New("expected a table with a row's text for each language's name")
	}
	if s.Languages == nil {
		s.Languages = map[string]*lang.Language{}
	}
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		text, err := parseText(rows[name])
		if err == nil {
			s.Languages[name], err = lang.Define(name, text)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// markLanguages gives the added languages their files, except those that "extensions" assigns.
func (s *Settings) markLanguages() {
	for _, name := range slices.Sorted(maps.Keys(s.Languages)) {
		if s.Extensions == nil {
			s.Extensions = map[string]string{}
		}
		for _, mark := range s.Languages[name].Marks() {
			if mark = strings.ToLower(mark); s.Extensions[mark] == "" {
				s.Extensions[mark] = s.Languages[name].ID
			}
		}
	}
}
