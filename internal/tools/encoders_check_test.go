package tools

import (
	"fmt"
	"strings"
	"testing"

	"goshawk/internal/project"
)

func TestEncodersAreExamined(t *testing.T) {
	b := newAskBench(t, project.AnyFolder)
	want := func(at int, failed bool, detail string) {
		t.Helper()
		if got := b.host.ExamineEncoders(t.Context(), func(string) {})[at]; got.Failed != failed || !strings.Contains(got.Detail, detail) {
			t.Errorf("got %+v, want %q", got, detail)
		}
	}
	want(0, false, "small gives vectors of 200 dimensions")
	b.local.lasts.Store(0)
	want(0, true, "out of order); check embed_api_base")
	b.host.Settings.Encoders.Own.APIBase = ""
	want(0, false, "goshawk fetch-model")

	hosted := startEncoder(t, 2)
	b.host.Settings.Encoders.EscalationMode = "index"
	b.configure(`escalation_mode = "index"`, fmt.Sprintf("escalation_api_base = %q", hosted.URL), `escalation_api_key_env = "HOSTED_KEY"`)
	want(1, true, "HOSTED_KEY holds no key")
	t.Setenv("HOSTED_KEY", "key")
	want(1, false, "in index mode")
	if sent := hosted.sent(); len(sent) > 0 {
		t.Errorf("sent %q", sent)
	}
}

func TestAnEmptyRankingSaysWhy(t *testing.T) {
	b := newAskBench(t, project.AnyFolder)
	b.want(locateTool(), `{"query":"?!"}`, `"citations":[]`, "the query has no word")
	b.want(embedTool(), `{}`, `"encoded":4`)
	b.want(askTool(), `{"query":"?!"}`, "error: the query has no word")
	b.want(locateTool(), `{"query":"在哪里重启"}`, `"citations":[]`, "nothing matches the query's words")
}
