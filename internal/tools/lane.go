package tools

import (
	"context"
	"errors"
	"fmt"
	"time"

	"goshawk/internal/ask"
	"goshawk/internal/encoder"
	"goshawk/internal/index"
	"goshawk/internal/model"
)

// The lanes, of which the first is also the name of its encoder.
const (
	builtInLane = "built-in"
	localLane   = "local"
	queryLane   = "escalation-query"
	indexLane   = "escalation-index"
)

// fallbackTime is kept back from a server's deadline, for the built-in vectors to answer in.
const fallbackTime = 4 * time.Second

// lane is a way for ask to answer.
type lane struct {
	name, custody string
	// index made the vectors. hosted, if set, encodes the question in its place.
	index  *encoder.Encoder
	hosted *escalation
	// unready is why index cannot run.
	unready error
	// onTeam is set on a team server. Nobody can run embed there, so questions do its work.
	onTeam bool
}

func (c *Call) lane(escalate bool) (lane, error) {
	l := lane{name: localLane, custody: c.custodyOf(c.host.Settings.Encoders.Own), onTeam: c.request.Hosted != nil}
	if l.index, l.unready = c.ownEncoder(); l.onTeam && l.unready != nil {
		l.unready = errors.New("the team server has no working encoder; its operator can install llama-server and run `goshawk fetch-model`, or set embed_api_base")
	}
	if !escalate {
		return l, nil
	}
	hosted, err := c.escalation()
	switch {
	case err != nil:
		return lane{}, err
	case hosted.queryOnly:
		l.name, l.custody, l.hosted = queryLane, hosted.custody, hosted
		return l, nil
	case l.onTeam:
		return lane{}, errors.New("a team server keeps no second index, and can escalate only in query mode")
	}
	return lane{name: indexLane, custody: hosted.custody, index: hosted.Encoder}, nil
}

// blocked says why the lane cannot work, if it cannot. Stored vectors answer a hosted encoder's question by themselves.
func (l lane) blocked() error {
	if l.hosted != nil && !l.onTeam {
		return nil
	}
	return l.unready
}

func (l lane) ask(ctx context.Context, s *index.Snapshot, indexDir string, q ask.Query) (found ask.Result, err error) {
	if err := l.blocked(); err != nil {
		return found, err
	}
	space, err := ask.Open(indexDir, l.index)
	if err != nil {
		return found, err
	}
	defer space.Close()
	ctx, cancel := model.Sparing(ctx, fallbackTime)
	defer cancel()
	// Code goes to a hosted encoder only through embed.
	if q.FollowEdits = l.name != indexLane && l.unready == nil; l.hosted != nil {
		q.Encoder = l.hosted.Encoder
	}
	if err = l.prepare(ctx, space); err == nil {
		found, err = space.Ask(ctx, s, q)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("the encoder did not answer in time; ask again, or on the command line, which waits")
	}
	return found, err
}

// prepare makes sure that the question will be encoded in the space of the vectors.
func (l lane) prepare(ctx context.Context, space *ask.Space) error {
	if l.onTeam {
		if _, err := space.Begin(ctx); err != nil {
			return err
		}
	}
	switch {
	case l.hosted == nil || !space.Exists() || space.Admits(l.hosted.identity):
		return nil
	case l.onTeam:
		_, err := l.measure(ctx, space)
		return err
	}
	return fmt.Errorf("no measurement shows that %s shares the space of %s; `goshawk embed --escalation` takes one", l.hosted.Name, l.index.Name)
}

// measure fails unless the hosted encoder shares the space.
func (l lane) measure(ctx context.Context, space *ask.Space) (ask.Agreement, error) {
	agreement, err := space.Measure(ctx, l.hosted.Encoder, l.hosted.identity)
	if err == nil && !agreement.Shared() {
		err = fmt.Errorf("%s does not share the space of %s (%v), so query mode cannot use it", l.hosted.Name, l.index.Name, agreement)
	}
	return agreement, err
}

// explain adds the remedy to an error that embed mends.
func (l lane) explain(err error) error {
	switch {
	case !errors.Is(err, ask.ErrNotEmbedded) && !errors.Is(err, ask.ErrOtherSpace):
		return err
	case l.hosted != nil && !l.onTeam:
		return fmt.Errorf("%w; run `goshawk embed`, then `goshawk embed --escalation`", err)
	}
	return fmt.Errorf("%w; %s", err, l.remedy())
}

// remedy says how passages get their vectors.
func (l lane) remedy() string {
	switch {
	case l.onTeam:
		return "each question encodes more"
	case l.name == indexLane:
		return "run `goshawk embed --escalation`"
	}
	return "run `goshawk embed`"
}
