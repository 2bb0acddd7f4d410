package tools

import (
	"context"
	"fmt"

	"goshawk/internal/encoder"
	"goshawk/internal/locate"
)

// ExamineEncoders tries the encoder of ask, if there is one, and tells status first.
// Of escalation it checks only the settings, as a request there may cost money.
func (h *Host) ExamineEncoders(ctx context.Context, status func(string)) []locate.Check {
	c := &Call{host: h}
	checks := []locate.Check{c.examineOwnEncoder(ctx, status)}
	mode := h.Settings.Encoders.EscalationMode
	if mode == "off" {
		return checks
	}
	hosted, err := c.escalation()
	if err != nil {
		return append(checks, locate.Check{Name: "escalation", Failed: true, Detail: err.Error()})
	}
	return append(checks, locate.Check{Name: "escalation", Detail: fmt.Sprintf("%s, in %s mode; nothing was sent to it", hosted.Name, mode)})
}

func (c *Call) examineOwnEncoder(ctx context.Context, status func(string)) locate.Check {
	config := c.host.Settings
	configured := config.Encoders.Own.APIBase != ""
	if !configured && !encoder.Default().IsInstalled(config.DataDir) {
		return locate.Check{Name: "encoder", Detail: "none; ask answers from the built-in vectors until you run `goshawk fetch-model`"}
	}
	own, err := c.ownEncoder()
	if err != nil {
		return locate.Check{Name: "encoder", Failed: true, Detail: err.Error()}
	}
	status("trying the encoder")
	vectors, err := own.Encode(ctx, []string{own.QueryPrefix + "retry a failed upload"})
	switch {
	case err == nil:
		return locate.Check{Name: "encoder", Detail: fmt.Sprintf("%s gives vectors of %d dimensions", own.Name, len(vectors[0]))}
	case configured:
		err = fmt.Errorf("%w; check embed_api_base and embed_model, and that the server runs (llama-server needs --embeddings)", err)
	}
	return locate.Check{Name: "encoder", Failed: true, Detail: err.Error()}
}
