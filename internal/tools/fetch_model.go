package tools

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"goshawk/internal/encoder"
	"goshawk/internal/settings"
)

func fetchModelTool() *Tool {
	return define(Tool{
		Name:    "fetch-model",
		Summary: "Download the encoder for ask, or take it from a folder.",
		Details: "About 100 MB come from Hugging Face, or from the mirror in HF_ENDPOINT. Each file is checked against a pinned SHA-256, " +
			"and a download that was cut off goes on where it stopped.",
		Effect: Additive,
		Verb:   Verb{Usage: "fetch-model", Example: "goshawk fetch-model\ngoshawk fetch-model --from /media/usb/models"},
	}, fetchModel)
}

type fetchModelArguments struct {
	From string `arg:"from" help:"a folder with the publisher's files, or with the file that another machine fetched"`
}

type fetchModelResult struct {
	Encoder string `json:"encoder"`
	Path    string `json:"path"`
	SHA256  string `json:"sha256"`
	Already bool   `json:"already_present"`
	Envelope
}

func fetchModel(ctx context.Context, c *Call, a *fetchModelArguments) (*fetchModelResult, error) {
	pinned, dataDir, shown := encoder.Default(), c.host.Settings.DataDir, ""
	already, err := pinned.Install(ctx, dataDir, encoder.Source{
		Folder: settings.ExpandHome(a.From), Hub: cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"),
		Progress: func(file encoder.File, bytes int64) {
			if status := fmt.Sprintf("downloading %s: %d%% of %s", file.Name, 100*bytes/file.Size, byteSize(int(file.Size))); status != shown {
				shown = status
				c.status(status)
			}
		},
	})
	if _, err := c.launch().Find(); err != nil {
		c.Notef("%v", err)
	}
	return &fetchModelResult{Encoder: pinned.Name(), Path: pinned.Path(dataDir), SHA256: pinned.Weights.SHA256, Already: already}, err
}

func (r *fetchModelResult) Render(t *Text) {
	t.Linef("%s %s", Place(r.Path), Faint("(SHA-256 "+r.SHA256+")"))
	t.Footer("next, in a project: goshawk embed")
}
