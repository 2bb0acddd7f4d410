package facts

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"strconv"
	"testing"
)

// randomFile has cells of every size in every table that is encoded.
func randomFile(random *rand.Rand) *File {
	var b Builder
	b.Reset(nil)
	for i := range random.IntN(40) {
		b.Intern(strconv.Itoa(i))
	}
	for _, t := range b.tables(Linkable)[1:] {
		memory := make([]byte, random.IntN(1000))
		for i := range memory {
			if random.IntN(3) == 0 {
				memory[i] = byte(random.Uint32())
			}
		}
		t.load(memory)
	}
	b.header = header{Package: 1, Condition: 2, Gap: TooComplex, GapLine: random.Uint32()}
	return &b.File
}

func TestEncodedFactsComeBackOrAreRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var decoded, loaded File
	for range 50 {
		file := randomFile(random)
		data, image := file.Append(nil, Linkable), file.AppendImage(nil)
		if err := decoded.Decode(data, Linkable); err != nil || !bytes.Equal(decoded.AppendImage(nil), image) {
			t.Fatalf("decoding gave other facts, or the error %v", err)
		}
		if rest := loaded.LoadImage(image); len(rest) > 0 || !bytes.Equal(loaded.Append(nil, Linkable), data) {
			t.Fatalf("the image gave other facts, or left %d bytes", len(rest))
		}
		for size := range data {
			if err := decoded.Decode(data[:size], Linkable); !errors.Is(err, ErrEncoding) {
				t.Fatalf("%d of %d bytes gave the error %v", size, len(data), err)
			}
		}
	}
}
