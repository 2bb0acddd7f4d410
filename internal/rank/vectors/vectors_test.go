package vectors

import (
	"math"
	"testing"
)

func TestEveryTermIsFoundAndItsNeighboursAreAsNearAsStored(t *testing.T) {
	if count() < 10000 || len(table) > 16<<20 {
		t.Fatalf("%d terms in %d bytes", count(), len(table))
	}
	var drift float64
	for term := Term(1); int(term) <= count(); term++ {
		if Find(term.String()) != term {
			t.Fatalf("%q is not found", term)
		}
		for neighbour, stored := range term.Neighbours {
			drift += math.Abs(float64(Likeness(term, neighbour)-stored)) / float64(count()*neighbours)
		}
	}
	if drift > 0.01 { // the cosines were taken before the vectors were rounded and clipped
		t.Errorf("stored cosines are off by %v on average", drift)
	}
}

func TestASumAgreesWithPlainArithmetic(t *testing.T) {
	var sum Sum
	var want [dimensions]float64
	for term := Term(1); term <= 256; term++ {
		sum.Add(term * 31)
		for i, value := range (term * 31).row() {
			want[i] += float64(value) - bias
		}
	}
	sum.Add(1) // one more than fits
	var squares float64
	for _, value := range want {
		squares += value * value
	}
	for i, got := range sum.Direction() {
		if math.Abs(float64(got)-want[i]/math.Sqrt(squares)) > 1e-5 {
			t.Fatalf("dimension %d is %v", i, got)
		}
	}
}

func TestMeaning(t *testing.T) {
	asked, alike, unlike, unknown := Of("delet", "folder"), Of("remov", "dir"), Of("pars", "float"), Of("qzxwv")
	if asked.Cosine(&alike) < asked.Cosine(&unlike)+0.3 || asked.Cosine(&unknown) != 0 {
		t.Errorf("alike %v, unlike %v, unknown %v", asked.Cosine(&alike), asked.Cosine(&unlike), asked.Cosine(&unknown))
	}
}

func TestTermsAlongADirectionGiveTheirCosine(t *testing.T) {
	asked, other := Of("delet", "folder"), Of("remov", "dir", "tree")
	var sum Sum
	var along float32
	for _, term := range []string{"remov", "dir", "tree"} {
		sum.Add(Find(term))
		along += asked.Along(Find(term))
	}
	if got, want := along/sum.Length(), asked.Cosine(&other); math.Abs(float64(got-want)) > 1e-4 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOpposed(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"enabl", "disabl"}: true, {"encod", "decod"}: true, {"lock", "unlock"}: true, {"serial", "deseri"}: true,
		{"import", "export"}: true, {"attach", "detach"}: true, {"write", "read"}: true, {"valid", "invalid"}: true,
		{"delet", "remov"}: false, {"folder", "subfold"}: false, {"init", "initi"}: false, {"dup", "duplic"}: false,
	} {
		if Opposed(pair[0], pair[1]) != want || Opposed(pair[1], pair[0]) != want {
			t.Errorf("%v: want %v", pair, want)
		}
	}
}
