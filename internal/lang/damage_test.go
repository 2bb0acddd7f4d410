package lang_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"goshawk/internal/lang"
)

// eachSample visits the samples of the languages that are not rows, in a fixed order.
func eachSample(tb testing.TB, visit func(language *lang.Language, text []byte)) {
	samples, rows := sources(tb), rowLanguages()
	for _, language := range lang.All() {
		if !slices.Contains(rows, language) {
			for _, text := range samples[language] {
				visit(language, text)
			}
		}
	}
}

// TestDamagedSamples cuts and splices the samples, as half-made edits do.
// No handler may fail on the trees that the grammars recover.
func TestDamagedSamples(t *testing.T) {
	var reader lang.Reader
	defer reader.Close()
	random := rand.New(rand.NewPCG(1, 2))
	eachSample(t, func(language *lang.Language, sample []byte) {
		for range len(sample) / 10 {
			text := sample
			for range 1 + random.IntN(4) {
				at, from := random.IntN(len(text)+1), random.IntN(len(sample))
				text = slices.Concat(text[:at], sample[from:min(from+random.IntN(20), len(sample))], text[min(at+random.IntN(20), len(text)):])
			}
			checkSound(t, reader.Read(language, text), text)
		}
	})
}

// FuzzRead covers what is parsed by hand around the grammars: the choice of a language, sections, markup,
// notebooks, doc comments, the input of macros, and the texts that are prepared, mended or salvaged.
func FuzzRead(f *testing.F) {
	eachSample(f, func(language *lang.Language, text []byte) { f.Add(language.Extensions[0], text) })
	var reader lang.Reader
	f.Cleanup(reader.Close)
	f.Fuzz(func(t *testing.T, extension string, text []byte) {
		checkSound(t, reader.ReadHere(lang.Detector{}.Detect("a"+extension, text), text), text)
	})
}
