package encoder

import (
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// damaged returns a text with one bit flipped, cut short, or with more after it, by turns.
func damaged(random *rand.Rand, round int, text string) []byte {
	data := []byte(text)
	switch round % 3 {
	case 0:
		data[random.IntN(len(data))] ^= 1 << random.IntN(8)
		return data
	case 1:
		return data[:random.IntN(len(data))]
	}
	return append(data, make([]byte, 1+random.IntN(8))...)
}

func TestDamagedWeightsAreNeverRunAndCanBeMended(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	_, e := standInFor(t, toy().Path(dir))
	check(t, os.MkdirAll(filepath.Dir(toy().Path(dir)), 0o700))
	for round := range 9 {
		check(t, os.WriteFile(toy().Path(dir), damaged(random, round, strings.ToUpper(published)), 0o600))
		_, err := e.Encode(t.Context(), []string{"text"})
		wantError(t, err, "the model is damaged")
		source, _ := hub(t, sendRange)
		if already, err := toy().Install(t.Context(), dir, source); already || err != nil {
			t.Fatalf("round %d: the weights were not mended: %v, %v", round, already, err)
		}
	}
	_, err := e.Encode(t.Context(), []string{"text"})
	check(t, err)
}

func TestADamagedDownloadIsNeverInstalled(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 30 {
		dir := t.TempDir()
		source, _ := hub(t, send(published[:20]), http.NotFound, sendRange, sendRange)
		_, err := toy().Install(t.Context(), dir, source)
		wantError(t, err, "404")
		check(t, os.WriteFile(filepath.Join(toy().Path(dir)+".download", "weights"), damaged(random, round, published[:20]), 0o600))

		if _, err = toy().Install(t.Context(), dir, source); err != nil {
			if wantError(t, err, "so it was discarded"); toy().IsInstalled(dir) {
				t.Fatalf("round %d: damaged weights were installed", round)
			}
			_, err = toy().Install(t.Context(), dir, source)
		}
		check(t, err)
		check(t, toy().Weights.check(toy().Path(dir)))
	}
}
