package settings

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"goshawk/internal/source"
)

// key is a row of the table of settings, from which the reference in docs/settings.md is generated.
type key struct {
	name, help string
	// inProject allows the key in a project's own file.
	inProject bool
	// set takes a TOML value, or the text of an environment variable.
	set func(*Settings, any) error
	get func(*Settings) any
}

func (k key) variable() string { return "GOSHAWK_" + strings.ToUpper(k.name) }

// field completes a row for a key that is stored in one field.
func field[T any](k key, place func(*Settings) *T, parse func(any) (T, error)) key {
	if k.set == nil {
		k.set = func(s *Settings, value any) (err error) {
			*place(s), err = parse(value)
			return err
		}
	}
	if k.get == nil {
		k.get = func(s *Settings) any { return *place(s) }
	}
	return k
}

var keys = sync.OnceValue(func() []key {
	return append([]key{
		{
			name: "ignore", help: "patterns, as in `.gitignore`, of files to leave out, tracked or not. The layers add up, and a project cannot negate the user's patterns", inProject: true,
			set: addIgnore, get: func(s *Settings) any { return s.Ignore },
		},
		field(key{name: "extensions", help: "the language of files with an extension", inProject: true},
			func(s *Settings) *map[string]string { return &s.Extensions }, parseExtensions),
		{
			name: "languages", help: "further languages, each described by a row", inProject: true,
			set: addLanguages, get: func(s *Settings) any { return slices.Sorted(maps.Keys(s.Languages)) },
		},
		field(key{name: "disabled_languages", help: "languages to read as plain text", inProject: true, get: showDisabled},
			func(s *Settings) *map[string]bool { return &s.DisabledLanguages }, parseLanguages),
		field(key{name: "encoding", help: "the encoding of files that are not valid UTF-8 and have no byte order mark: `latin1`, `shift_jis`, `gbk`, `utf-16le` or another WHATWG name", inProject: true},
			func(s *Settings) *string { return &s.Encoding }, parseEncoding),
		field(key{name: "max_file_size", help: "larger files are skipped. At most 1GB"},
			func(s *Settings) *int64 { return &s.MaxFileSize }, parseSize(largestFile, "1 GB")),
		field(key{name: "watch", help: "whether a server learns of changes from the system. When off, each query checks every file"},
			func(s *Settings) *bool { return &s.Watch }, parseBool),
		field(key{name: "allowed_roots", help: "further folders in which an MCP client may name projects"},
			func(s *Settings) *[]string { return &s.AllowedRoots }, parseFolders),
		field(key{name: "tool_profile", help: "the set of tools that the MCP server offers"},
			func(s *Settings) *string { return &s.ToolProfile }, parseText),
		field(key{name: "http_token", help: "the bearer token of the HTTP server, in place of a generated one", get: maskToken},
			func(s *Settings) *string { return &s.HTTPToken }, parseText),
		field(key{name: "cache_dir", help: "the folder for indexes"},
			func(s *Settings) *string { return &s.CacheDir }, parseFolder),
		field(key{name: "cache_size", help: "the room for indexes; past it, those used longest ago are dropped"},
			func(s *Settings) *int64 { return &s.CacheSize }, parseSize(largestCache, "1024 TB")),
		field(key{name: "data_dir", help: "the folder for the user's own data"},
			func(s *Settings) *string { return &s.DataDir }, parseFolder),
	}, slices.Concat(modelKeys(), encoderKeys(), teamKeys())...)
})

func addIgnore(s *Settings, value any) error {
	patterns, err := parseList(value, ",")
	s.Ignore = append(s.Ignore, patterns...)
	return err
}

func showDisabled(s *Settings) any { return slices.Sorted(maps.Keys(s.DisabledLanguages)) }

func maskToken(s *Settings) any { return masked(s.HTTPToken) }

func masked(secret string) string {
	if secret == "" {
		return ""
	}
	return "(set)"
}

func parseEncoding(value any) (string, error) {
	name, err := parseText(value)
	if err != nil {
		return "", err
	}
	return name, source.CheckEncoding(name)
}
