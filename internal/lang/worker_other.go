//go:build !linux || race

package lang

// capMemory leaves it to the parser's arena, which has a limit of its own.
func capMemory() {}
