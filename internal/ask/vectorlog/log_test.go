package vectorlog

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, path string) *Log {
	t.Helper()
	log, err := Open(path)
	check(t, err)
	t.Cleanup(func() { check(t, log.Close()) })
	return log
}

func valueOf(key uint64) []byte { return bytes.Repeat([]byte{byte(key)}, int(key%40)) }

func records(n uint64) (data []byte) {
	for key := range n {
		data = Record{key, valueOf(key)}.appendTo(data)
	}
	return data
}

func TestAFaultCostsOnlyTheRecordsThatItHit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		data := records(100)
		data[random.IntN(len(data))] ^= 1 << random.IntN(8)
		path := filepath.Join(t.TempDir(), "log")
		check(t, os.WriteFile(path, data[:len(data)-1-random.IntN(20)], 0o600))
		check(t, open(t, path).Add(Record{100, valueOf(100)}))
		log := open(t, path)
		for key, value := range log.values {
			if !bytes.Equal(value, valueOf(key)) {
				t.Fatalf("the record %d reads as %v", key, value)
			}
		}
		if _, found := log.Get(100); !found || len(log.values) < 99 {
			t.Fatalf("%d records are left; the one after the tear: %v", len(log.values), found)
		}
	}
}

func TestTrimKeepsWhatIsLive(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	check(t, os.WriteFile(path, records(100), 0o600))
	check(t, open(t, path).Trim(map[uint64]bool{7: true, 40: true, 500: true}))
	if log := open(t, path); len(log.values) != 2 || !bytes.Equal(log.values[7], valueOf(7)) {
		t.Errorf("got %v", log.values)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(records(5))
	f.Fuzz(func(t *testing.T, data []byte) {
		log := Log{values: map[uint64][]byte{}}
		log.read(data)
		for key, value := range log.values {
			if !bytes.Contains(data, Record{key, value}.appendTo(nil)) {
				t.Errorf("the record %d was invented", key)
			}
		}
	})
}

func randomVector(random *rand.Rand, width int) []float32 {
	vector, squares := make([]float32, width), 0.0
	for i := range vector {
		x := random.NormFloat64()
		vector[i], squares = float32(x), squares+x*x
	}
	for i := range vector {
		vector[i] /= float32(math.Sqrt(squares))
	}
	return vector
}

func TestCosineIsNearlyExactAtAnyWidth(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, width := range []int{1, 15, 16, 17, 384, 1000, MaxWidth} {
		a, b := randomVector(random, width), randomVector(random, width)
		var want float32
		for i := range a {
			want += a[i] * b[i]
		}
		question, stored := NewQuestion(a), Pack(b)
		if got, ok := question.Cosine(stored); !ok || math.Abs(float64(got-want)) > 0.005 {
			t.Errorf("%d wide: got %v, want %v", width, got, want)
		}
		if fast, plain := dot(question.numbers, stored[scaleSize:]), plainDot(question.numbers, stored[scaleSize:]); fast != plain {
			t.Errorf("%d wide: the sums are %d and %d", width, fast, plain)
		}
		if _, ok := question.Cosine(Pack(randomVector(random, width+lanes))); ok {
			t.Errorf("%d wide was compared with a wider one", width)
		}
	}
	flat := make([]float32, MaxWidth)
	for i := range flat {
		flat[i] = float32(-1 / math.Sqrt(MaxWidth))
	}
	if got, _ := NewQuestion(flat).Cosine(Pack(flat)); math.Abs(float64(got-1)) > 0.001 {
		t.Errorf("the largest sum gave %v", got)
	}
}

// BenchmarkScan opens a log of 100,000 vectors and compares each with a question.
func BenchmarkScan(b *testing.B) {
	const vectors = 100_000
	random, path := rand.New(rand.NewPCG(5, 6)), filepath.Join(b.TempDir(), "log")
	question, stored := NewQuestion(randomVector(random, 384)), Pack(randomVector(random, 384))
	var data []byte
	for key := range uint64(vectors) {
		data = Record{key, stored}.appendTo(data)
	}
	check(b, os.WriteFile(path, data, 0o600))
	for b.Loop() {
		log := open(b, path)
		for key := range uint64(vectors) {
			value, _ := log.Get(key)
			question.Cosine(value)
		}
		check(b, log.Close())
	}
}
