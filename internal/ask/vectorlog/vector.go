package vectorlog

import (
	"encoding/binary"
	"math"
)

// A stored vector is a float32 scale, then an int8 for each dimension, padded to whole lanes.
const (
	scaleSize = 4
	lanes     = 16
	// A question keeps 12 bits of each number, so that a sum over MaxWidth of them fits 32.
	storedRange, questionRange = 127, 2047
)

// MaxWidth is the most dimensions that a vector may have.
const MaxWidth = 8192

func quantize[T int16 | byte](vector []float32, most float64) (numbers []T, scale float32) {
	var largest float64
	for _, x := range vector {
		largest = max(largest, math.Abs(float64(x)))
	}
	numbers = make([]T, (len(vector)+lanes-1)/lanes*lanes)
	for i, x := range vector {
		numbers[i] = T(int(math.Round(float64(x) * most / largest)))
	}
	return numbers, float32(largest / most)
}

// Pack returns a vector of length 1 as it is stored.
func Pack(vector []float32) []byte {
	numbers, scale := quantize[byte](vector, storedRange)
	return append(binary.LittleEndian.AppendUint32(nil, math.Float32bits(scale)), numbers...)
}

// Question is a vector that is ready to be compared with many stored ones.
type Question struct {
	numbers []int16
	scale   float32
}

// NewQuestion takes a vector of length 1.
func NewQuestion(vector []float32) Question {
	numbers, scale := quantize[int16](vector, questionRange)
	return Question{numbers, scale}
}

// Cosine compares the question with a stored vector. It is not ok if that has another size.
func (q Question) Cosine(stored []byte) (cosine float32, ok bool) {
	if len(stored) != scaleSize+len(q.numbers) {
		return 0, false
	}
	scale := math.Float32frombits(binary.LittleEndian.Uint32(stored))
	return float32(dot(q.numbers, stored[scaleSize:])) * q.scale * scale, true
}

func plainDot(question []int16, stored []byte) (sum int32) {
	for i, x := range stored[:len(question)] {
		sum += int32(question[i]) * int32(int8(x))
	}
	return sum
}
