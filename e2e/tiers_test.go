package e2e

import (
	"net/http"
	"strings"
	"testing"

	"goshawk/internal/model/modeltest"
)

// An edit that is saved while the model works is in the answer.
func TestDeepOverMCPIsNeverStale(t *testing.T) {
	s := newSandbox(t)
	const text = "def persevere():\n    pass\n"
	s.write("patience.py", text)
	s.write("upload.py", "def retry_upload():\n    pass\n")
	models := modeltest.Start(t, func(modeltest.Request) http.HandlerFunc {
		s.write("patience.py", "\n\n"+text)
		return modeltest.Say("```\nsubmit(symbols('persevere'))\n```")
	})
	server := s.command(binary, "serve")
	server.Env = append(server.Env, "GOSHAWK_LM_API_BASE="+models.URL, "GOSHAWK_VERIFY_METHOD=exists")
	session := s.connect(server)
	if got, _ := s.call(session, "locate", object{"query": "retry_upload"}); !strings.HasPrefix(got, "upload.py:1-2") || len(models.Requests()) > 0 {
		t.Errorf("a name waited for a model, or gave %s", got)
	}
	got, _ := s.call(session, "locate", object{"query": "every place that retries an upload"})
	if !strings.HasPrefix(got, "patience.py:3-4 persevere (function) chosen by deep") || !strings.Contains(got, "tiers run: [0 2]") {
		t.Errorf("got %s", got)
	}
}
