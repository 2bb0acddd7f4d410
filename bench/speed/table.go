//go:build linux

package main

import (
	"fmt"
	"slices"
	"time"
)

// unit formats a measured amount.
type unit func(float64) string

func seconds(s float64) string {
	if s < 1 {
		return fmt.Sprintf("%.3g ms", s*1000)
	}
	return fmt.Sprintf("%.2f s", s)
}

func megabytes(bytes float64) string { return fmt.Sprintf("%.1f MB", bytes/1e6) }

// row is one comparison, in which less is better.
type row struct {
	measure      string
	unit         unit
	ours, theirs float64
	other        string
	// target is the least ratio of theirs to ours, or zero if there is none.
	target float64
}

func (c *corpus) print(r row) {
	ratio, verdict := r.theirs/r.ours, ""
	if r.target > 0 {
		verdict = fmt.Sprintf("%.3gx: met", r.target)
		if ratio < r.target {
			verdict = fmt.Sprintf("%.3gx: **missed**", r.target)
		}
	}
	fmt.Printf("| %s | %s | %s | %s %s | %.2fx | %s |\n", c.name, r.measure, r.unit(r.ours), r.other, r.unit(r.theirs), ratio, verdict)
}

// median times a step for each round and returns the middle time, in seconds.
func median(rounds int, step func(round int) error) (float64, error) {
	times := make([]float64, rounds)
	for round := range rounds {
		start := time.Now()
		if err := step(round); err != nil {
			return 0, err
		}
		times[round] = time.Since(start).Seconds()
	}
	return middle(times), nil
}

func middle(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
