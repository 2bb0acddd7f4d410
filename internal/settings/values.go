package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"goshawk/internal/lang"
	"goshawk/internal/nearest"
)

const (
	// largestFile keeps offsets in a file within 32 bits, however decoding grows it.
	largestFile  = 1 << 30
	largestCache = 1 << 50
)

func parseText(value any) (string, error) {
	text, ok := value.(string)
	if !ok {
		return "", errors.New("expected a string in quotes")
	}
	return strings.TrimSpace(text), nil
}

func parseBool(value any) (bool, error) {
	switch strings.ToLower(fmt.Sprint(value)) {
	case "true", "1", "on", "yes":
		return true, nil
	case "false", "0", "off", "no":
		return false, nil
	}
	return false, fmt.Errorf("expected true or false, not %q", fmt.Sprint(value))
}

// parseSize reads sizes up to a limit, which messages spell as given.
func parseSize(limit float64, spelled string) func(any) (int64, error) {
	return func(value any) (int64, error) {
		text, unit := strings.TrimRight(strings.ToUpper(fmt.Sprint(value)), "IB"), 1.0
		for i, prefix := range []string{"K", "M", "G", "T"} {
			if number, ok := strings.CutSuffix(text, prefix); ok {
				text, unit = number, float64(int64(1)<<(10*(i+1)))
			}
		}
		number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if size := number * unit; err == nil && size >= 1 && size <= limit {
			return int64(size), nil
		}
		return 0, fmt.Errorf(`expected a size from 1 byte to %s, such as "64MB", not %q`, spelled, fmt.Sprint(value))
	}
}

// parseList takes an array of strings, or one string of separated items.
func parseList(value any, separator string) ([]string, error) {
	var list []string
	switch value := value.(type) {
	case string:
		for item := range strings.SplitSeq(value, separator) {
			if item = strings.TrimSpace(item); item != "" {
				list = append(list, item)
			}
		}
		return list, nil
	case []any:
		for _, item := range value {
			if text, ok := item.(string); ok {
				list = append(list, text)
			}
		}
		if len(list) == len(value) {
			return list, nil
		}
	}
	return nil, errors.New(`expected a list of strings, such as ["a", "b"]`)
}

func parseFolder(value any) (string, error) {
	if folder, _ := value.(string); folder != "" {
		return filepath.Abs(ExpandHome(folder))
	}
	return "", errors.New("expected the path of a folder, in quotes")
}

func parseFolders(value any) ([]string, error) {
	folders, err := parseList(value, string(os.PathListSeparator))
	for i := 0; err == nil && i < len(folders); i++ {
		folders[i], err = parseFolder(folders[i])
	}
	return folders, err
}

func parseLanguages(value any) (map[string]bool, error) {
	names, err := parseList(value, ",")
	if err != nil {
		return nil, err
	}
	set := map[string]bool{}
	for _, name := range names {
		language, err := findLanguage(name)
		if err != nil {
			return nil, err
		}
		set[language.Name] = true
	}
	return set, nil
}

// parseExtensions takes a table, or a string such as ".inc=php,.h=cpp".
func parseExtensions(value any) (map[string]string, error) {
	table, ok := value.(map[string]any)
	if !ok {
		pairs, err := parseList(value, ",")
		if err != nil {
			return nil, errors.New(`expected a table, such as { ".inc" = "php" }`)
		}
		table = map[string]any{}
		for _, pair := range pairs {
			extension, name, _ := strings.Cut(pair, "=")
			table[strings.TrimSpace(extension)] = strings.TrimSpace(name)
		}
	}
	extensions := map[string]string{}
	for extension, name := range table {
		language, err := findLanguage(fmt.Sprint(name))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", extension, err)
		}
		extensions["."+strings.ToLower(strings.TrimLeft(extension, "*."))] = language.ID
	}
	return extensions, nil
}

func findLanguage(name string) (*lang.Language, error) {
	if language := lang.ByID(strings.ToLower(name)); language != nil {
		return language, nil
	}
	var known []string
	for _, language := range lang.All() {
		if strings.EqualFold(language.Name, name) {
			return language, nil
		}
		known = append(known, language.ID)
	}
	return nil, fmt.Errorf("unknown language %q%s", name, nearest.Hint(name, known))
}
