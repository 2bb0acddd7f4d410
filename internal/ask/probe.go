package ask

import (
	"context"
	"fmt"

	"github.com/zeebo/xxh3"

	"goshawk/internal/ask/vectorlog"
	"goshawk/internal/encoder"
)

// probes are texts of no project, by whose vectors an encoder is known. Changing the first orphans every space.
func probes() []string {
	return []string{
		"retry a failed upload after a delay",
		"def area(radius):\nreturn math.pi * radius ** 2",
		"SELECT name FROM customers WHERE city = ?",
		"func (q *Queue) Push(job Job) { q.jobs = append(q.jobs, job) }",
		"check the signature of a certificate",
		"static void swap(int *a, int *b) { int t = *a; *a = *b; *b = t; }",
		"draw the menu when the window is resized",
		"public Date parseDate(String text) throws ParseException",
	}
}

func probeKey(i int) uint64 { return xxh3.HashString("\x00probe " + probes()[i]) }

// identityKey names the first probe's vector with no stamp, as the stamp is made from it.
func identityKey() uint64 { return xxh3.HashString("\x00identity") }

const (
	// sameWeights leaves room for other hardware and for quantising.
	sameWeights = 0.99
	// sharedSpace leaves room for a larger model that was trained to search the vectors of a smaller.
	sharedSpace = 0.8
)

// cosineToProbe is zero for a vector of another width.
func (s *Space) cosineToProbe(vector []float32, i int) float32 {
	cosine, _ := s.cosine(vectorlog.NewQuestion(vector), probeKey(i))
	return cosine
}

func (s *Space) isOwn(firstProbe []float32) bool {
	cosine, _ := vectorlog.NewQuestion(firstProbe).Cosine(s.identity())
	return cosine >= sameWeights
}

// Agreement is how near another encoder's vectors of the probes lie to a space's own.
type Agreement struct {
	Cosine float32 `json:"mean_cosine"`
	// Matched counts the probes that lie nearer to their own counterpart than to any other.
	Matched int `json:"probes_matched"`
	Probes  int `json:"probes"`
}

// Shared reports whether the other encoder's questions can search the space.
func (a Agreement) Shared() bool { return a.Cosine >= sharedSpace && a.Matched == a.Probes }

func (a Agreement) String() string {
	return fmt.Sprintf("mean cosine %.2f, of %.2f needed; %d of %d probes matched", a.Cosine, sharedSpace, a.Matched, a.Probes)
}

// Measure sends the probes to another encoder, and records for Admits whether it shares the space.
// The identity must change whenever that encoder may have.
func (s *Space) Measure(ctx context.Context, other *encoder.Encoder, identity string) (Agreement, error) {
	if !s.Exists() {
		return Agreement{}, ErrNotEmbedded
	}
	vectors, err := other.Encode(ctx, prefixed(other.CodePrefix, probes()))
	if err != nil {
		return Agreement{}, err
	}
	a := Agreement{Probes: len(vectors)}
	for i, vector := range vectors {
		own, nearest := s.cosineToProbe(vector, i), true
		for j := range vectors {
			nearest = nearest && (j == i || s.cosineToProbe(vector, j) < own)
		}
		if a.Cosine += own / float32(a.Probes); nearest {
			a.Matched++
		}
	}
	verdict := vectorlog.Record{Key: s.stamped(admittedKey())}
	if a.Shared() {
		verdict.Value = []byte(identity)
	}
	return a, s.log.Add(verdict)
}

// Admits reports whether the last measurement was of some encoder, and showed that it shares the space.
func (s *Space) Admits(identity string) bool {
	return string(s.get(admittedKey())) == identity
}

func admittedKey() uint64 { return xxh3.HashString("\x00admitted") }
