package model

import (
	"context"
	"fmt"
)

// Embed returns a vector for each text, in order and all of one width.
//
// The caller must keep each text within the encoder's context: llama-server
// refuses a longer one, with [ErrTooLong], but Ollama cuts it without a word.
func (c *Client) Embed(ctx context.Context, encoder string, texts []string) ([][]float32, error) {
	if len(texts) == 0 {
		return nil, nil // Ollama refuses an empty list
	}
	var reply struct {
		Data []struct {
			Index     int
			Embedding []float32
		}
	}
	request := map[string]any{"model": encoder, "input": texts, "encoding_format": "float"}
	if err := c.post(ctx, "embeddings", request, &reply); err != nil {
		return nil, err
	}
	if len(reply.Data) != len(texts) {
		return nil, fmt.Errorf("%w: it has %d vectors for %d texts", ErrMalformed, len(reply.Data), len(texts))
	}
	vectors, width := make([][]float32, len(texts)), len(reply.Data[0].Embedding)
	for _, row := range reply.Data {
		if row.Index < 0 || row.Index >= len(texts) || vectors[row.Index] != nil || width == 0 || len(row.Embedding) != width {
			return nil, fmt.Errorf("%w: its vectors are misnumbered, empty or of unequal width", ErrMalformed)
		}
		vectors[row.Index] = row.Embedding
	}
	return vectors, nil
}
