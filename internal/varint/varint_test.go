package varint

import (
	"encoding/binary"
	"math"
	"testing"
)

func TestNumbersComeBackAndAnEarlyEndShows(t *testing.T) {
	for _, v := range []uint32{0, 1, 127, 128, 1 << 14, math.MaxInt32, 1 << 31, math.MaxUint32} {
		data := AppendDelta(binary.AppendUvarint(nil, uint64(v)), v)
		r := Reader{Data: data}
		if plain, delta := r.Uint(), r.Delta(); plain != v || delta != v || r.At != len(data) {
			t.Errorf("%d came back as %d and %d, from %d of %d bytes", v, plain, delta, r.At, len(data))
		}
		r = Reader{Data: data[:len(data)-1]}
		if r.Uint(); r.Delta() != 0 || r.At <= len(r.Data) {
			t.Errorf("%d was cut short unnoticed", v)
		}
	}
}
