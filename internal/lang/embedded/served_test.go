package embedded

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"goshawk/internal/facts"
)

// TestServedScraps joins the marks of all templates at random, which leaves each of them open in every place.
func TestServedScraps(t *testing.T) {
	scraps := append(strings.Fields(`{{ }} {% %} {# {{-- <% %> <? ${ #{ @ @php @await @* ( ) [ { } ' " \ // /* -> :: . ? | a é $`), " ", "\n")
	random := rand.New(rand.NewPCG(1, 2))
	var b facts.Builder
	for range 20_000 {
		var text []byte
		for range random.IntN(12) {
			text = append(text, scraps[random.IntN(len(scraps))]...)
		}
		for _, kind := range []*Served{Blade, Twig, Jinja, ERB, EJS, Handlebars, JSP, Razor} {
			b.Reset(text)
			kind.Read(&b)
			for _, ref := range b.Refs {
				named := ref.Expr
				if ref.Kind == facts.Calls {
					named = b.Exprs[named].X
				}
				line := bytes.Split(text, []byte("\n"))[ref.Line-1]
				if name := b.Text(b.BareName(named)); name == "" || !bytes.Contains(line, []byte(name)) {
					t.Fatalf("%q: line %d does not spell %q", text, ref.Line, name)
				}
			}
		}
	}
}
