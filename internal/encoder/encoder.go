// Package encoder turns texts into vectors with a transformer: the pinned one,
// which it fetches and runs in a llama-server of its own, or one behind an
// embeddings endpoint.
package encoder

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"goshawk/internal/model"
)

// Encoder is a named transformer and the way to it.
type Encoder struct {
	// Name stands for the weights, as far as a name can.
	Name string
	// QueryPrefix and CodePrefix go before each question and each passage, for encoders that were trained so.
	QueryPrefix, CodePrefix string
	// Hosted marks the encoder of escalation, whose vectors are kept apart from those of a local one of the same name.
	Hosted bool

	// model is what the server calls it.
	model string
	// ownServer is set if Goshawk starts the server, whose address then means nothing to the user.
	ownServer bool
	// connect returns a client, and what to call when done with it.
	connect func(context.Context) (*model.Client, func(), error)
}

// AtEndpoint returns the encoder that a server offers under some name.
func AtEndpoint(server model.Options, name string) *Encoder {
	e := &Encoder{Name: name, model: name, connect: func(context.Context) (*model.Client, func(), error) {
		client, err := model.New(server)
		if err != nil {
			return nil, nil, err
		}
		return client, client.Close, nil
	}}
	if name == "" {
		e.Name = server.BaseURL
	}
	return e
}

// Encode returns a vector of length 1 for each text. One that the encoder finds too long is cut until it fits.
func (e *Encoder) Encode(ctx context.Context, texts []string) ([][]float32, error) {
	client, done, err := e.connect(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	vectors, err := e.fit(ctx, client, texts)
	if e.ownServer && errors.Is(err, model.ErrUnreachable) {
		return nil, errors.New("llama-server ended while it was encoding, as it may for lack of memory; try again, and what is encoded is kept")
	}
	if err != nil {
		return nil, err
	}
	for _, vector := range vectors {
		if len(vector) != len(vectors[0]) || !normalize(vector) {
			return nil, fmt.Errorf("%w: its vectors are zero or of unequal width", model.ErrMalformed)
		}
	}
	return vectors, nil
}

// Any encoder takes a text of this many bytes.
const alwaysFits = 64

func (e *Encoder) fit(ctx context.Context, client *model.Client, texts []string) ([][]float32, error) {
	vectors, err := client.Embed(ctx, e.model, texts)
	switch {
	case !errors.Is(err, model.ErrTooLong) || len(texts) == 1 && len(texts[0]) <= alwaysFits:
		return vectors, err
	case len(texts) == 1:
		return e.fit(ctx, client, []string{strings.ToValidUTF8(texts[0][:len(texts[0])*2/3], "")})
	}
	vectors = nil
	for half := range slices.Chunk(texts, (len(texts)+1)/2) {
		some, err := e.fit(ctx, client, half)
		if err != nil {
			return nil, err
		}
		vectors = append(vectors, some...)
	}
	return vectors, nil
}

// normalize scales a vector to length 1, and reports whether it could.
func normalize(vector []float32) bool {
	var squares float64
	for _, x := range vector {
		squares += float64(x) * float64(x)
	}
	length := math.Sqrt(squares)
	for i, x := range vector {
		vector[i] = float32(float64(x) / length)
	}
	return length > 0
}
