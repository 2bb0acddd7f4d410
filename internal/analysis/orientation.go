package analysis

import (
	"context"

	"goshawk/internal/index"
)

// Orientation is what a newcomer is told first.
type Orientation struct {
	Overview    Overview
	Languages   Top[Language]
	Packages    Top[Package]
	EntryPoints Top[EntryPoint]
	Hotspots    Top[Hotspot]
}

// OrientationRows is how many rows of each aspect an Orientation holds.
const OrientationRows = 12

// Top is the first rows of a List.
type Top[T any] struct {
	Total int
	Rows  []T
}

func topOf[T any](list List[T]) Top[T] { return Top[T]{list.Total, list.Page(0, OrientationRows)} }

// List may be paged only as far as the rows go.
func (t Top[T]) List() List[T] { return List[T]{t.Total, func(i int) T { return t.Rows[i] }} }

// Orient describes a folder; "" is the root, whose description other processes need not work out again.
func Orient(ctx context.Context, snapshot *index.Snapshot, folder string) (Orientation, error) {
	build := func() (Orientation, error) {
		s, err := SurveyOf(ctx, snapshot, folder)
		if err != nil {
			return Orientation{}, err
		}
		return Orientation{s.Overview(), topOf(s.Languages()), topOf(s.Packages()), topOf(s.EntryPoints()), topOf(s.HotspotsByFile())}, nil
	}
	if folder != "" {
		return build()
	}
	return index.Kept(snapshot, "orientation", build)
}
