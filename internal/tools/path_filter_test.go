package tools

import (
	"slices"
	"strings"
	"testing"
)

func TestPathFilter(t *testing.T) {
	paths := []string{"a.ts", "a.d.ts", "app/[id]/page.tsx", "app/i/page.tsx", "lib/b.c", "lib/app/b.h"}
	for globs, want := range map[string]string{
		"!*.ts*":            "lib/b.c lib/app/b.h",
		"app":               "app/[id]/page.tsx app/i/page.tsx lib/app/b.h",
		"./app/":            "app/[id]/page.tsx app/i/page.tsx",
		"lib/*.?":           "lib/b.c",
		"lib/**/*.h":        "lib/app/b.h",
		"*.tsx, *.c":        "app/[id]/page.tsx app/i/page.tsx lib/b.c",
		"*.ts,!*.d.ts":      "a.ts",
		"*.{c,h},a.ts":      "a.ts lib/b.c lib/app/b.h",
		"*.[ch]":            "lib/b.c lib/app/b.h",
		"app/[id]/page.tsx": "app/[id]/page.tsx app/i/page.tsx",
		"/srv/shop/app":     "app/[id]/page.tsx app/i/page.tsx",
		"/srv/shop":         strings.Join(paths, " "),
	} {
		admit, err := pathFilter("/srv/shop", globs, "")
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !admit(path) }), " "); got != want {
			t.Errorf("%s admits %s, want %s", globs, got, want)
		}
	}
}
