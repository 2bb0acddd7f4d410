package vectorlog

import "golang.org/x/sys/cpu"

func dot(question []int16, stored []byte) int32 {
	if cpu.X86.HasAVX2 {
		return dotAVX2(&question[0], &stored[0], len(question))
	}
	return plainDot(question, stored)
}

// dotAVX2 needs n to be a positive multiple of lanes.
//
//go:noescape
func dotAVX2(question *int16, stored *byte, n int) int32
