package services

import "testing"

func FuzzScanners(f *testing.F) {
	f.Add([]byte("query Q($a: Int) { alias: user(id: $a) { name } ...Rest }\ntype Query { user: User }"))
	f.Add([]byte("scope \"/api\", Web do\n  get \"/a\", A, :show\n  resources(\"/b\", B, only: [:index])\nend"))
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, field := range rootFields(text) {
			if field.name == "" || field.offset >= len(text) {
				t.Errorf("the field %q lies at %d of %d bytes", field.name, field.offset, len(text))
			}
		}
		newUnit(0, "router.ex", "elixir", readElixirCalls(text))
	})
}
