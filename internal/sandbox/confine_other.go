//go:build !linux || race

package sandbox

// confine leaves memory to the watch on the heap.
func confine(uint64) {}
