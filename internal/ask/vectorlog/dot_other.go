//go:build !amd64

package vectorlog

func dot(question []int16, stored []byte) int32 { return plainDot(question, stored) }
