package locate

import (
	"slices"
	"testing"

	"goshawk/internal/model/modeltest"
)

func TestALaterPageContinuesTheFirstWithoutTheModel(t *testing.T) {
	f := newFixture(t, Fast, script{scout: modeltest.InTurn(submit(`["net/patience.go:3-6"]`))})
	whole := symbols(f.run())
	f.query.Limit = 9
	f.run()

	f.follow(script{})
	f.query.Limit, f.query.Continues = 20, true
	later := f.run()
	if got := symbols(later); got[0] != "persevere" || !slices.Equal(got, whole) || later.Usage.Requests+len(f.server.Requests()) > 0 {
		t.Errorf("got %v after %d requests, want %v", got, len(f.server.Requests()), whole)
	}
	f.query.FilePath = "net"
	f.want(f.run(), false, "no such model", 0, 1)
	f.query.FilePath, f.query.Continues = "", false
	f.want(f.run(), false, "no such model", 0, 1)
}
