package locate

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"goshawk/internal/model/modeltest"
	"goshawk/internal/settings"
)

func TestExamineGivesTheFix(t *testing.T) {
	read := func(tokens int) http.HandlerFunc {
		return modeltest.Raw(200, fmt.Sprintf(`{"choices":[{"message":{}}],"usage":{"prompt_tokens":%d}}`, tokens))
	}
	list, calls := modeltest.Raw(200, `{"data":[{"id":"m"}]}`), modeltest.Call("grep", `{"pattern":"retry"}`)
	yes, no := verdict("yes"), verdict("no")
	for want, replies := range map[string][]http.HandlerFunc{
		"":                        {list, calls, read(3910), yes, no},
		"failed: .*lm_api_key":    {modeltest.Raw(401, "who?")},
		"failed: .*wait until":    {modeltest.Raw(503, "Loading model")},
		"weak: .*--jinja":         {list, modeltest.Say("I would grep."), read(3910), yes, no},
		"failed: .*only 2048 of":  {list, calls, read(2048), yes, no},
		"failed: .*--ctx-size 40": {list, calls, modeltest.Raw(400, "exceed_context_size_error"), yes, no},
		"weak: .*judge_model":     {list, calls, read(3910), yes, yes},
	} {
		config := settings.DefaultModels()
		config.APIBase = modeltest.Start(t, inTurn(replies...)).URL
		var got string
		for _, check := range Examine(t.Context(), config) {
			if check.Failed {
				got += "failed: " + check.Detail
			} else if check.Weak {
				got += "weak: " + check.Detail
			}
		}
		if status, text, _ := strings.Cut(want, ".*"); !strings.HasPrefix(got, status) || !strings.Contains(got, text) || want == "" && got != "" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
