// Package damagetest damages files as a disk or an interrupted copy does, in the same ways on every run.
package damagetest

import (
	"bytes"
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

// Copies yields a number of damaged copies of some bytes, which must not be empty, each after a
// description. The first is empty, every fifth is cut short, and the others have one byte changed.
func Copies(whole []byte, count int) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		random := rand.New(rand.NewPCG(1, 2))
		for i := range count {
			at := random.IntN(len(whole))
			// Most of a database's page is unused zeros.
			for i%10 != 1 && whole[at] == 0 {
				at = random.IntN(len(whole))
			}
			damaged, bit := bytes.Clone(whole), random.IntN(8)
			what := fmt.Sprintf("with bit %d of byte %d flipped", bit, at)
			if damaged[at] ^= 1 << bit; i%5 == 0 {
				damaged = damaged[:at*min(i, 1)]
				what = fmt.Sprintf("cut to %d bytes", len(damaged))
			}
			if !yield(what, damaged) {
				return
			}
		}
	}
}

// Each runs check with each of those copies in a file's place, and then puts the file back.
func Each(t *testing.T, file string, count int, check func(what string, damaged []byte)) {
	t.Helper()
	whole, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	write := func(data []byte) {
		if err := os.WriteFile(file, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for what, damaged := range Copies(whole, count) {
		write(damaged)
		check(filepath.Base(file)+" "+what, damaged)
	}
	write(whole)
}

// Untouched fails a test if a damaged file has been replaced or removed.
func Untouched(t *testing.T, what, file string, damaged []byte) {
	t.Helper()
	if now, err := os.ReadFile(file); err != nil || !bytes.Equal(now, damaged) {
		t.Errorf("%s was not left alone", what)
	}
}
