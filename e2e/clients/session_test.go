//go:build integration

package clients

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// toolUse is a step of a scripted model.
type toolUse struct{ name, input string }

// scriptedModel speaks enough of the Messages API to make given calls, and keeps the last request of each conversation.
type scriptedModel struct {
	mu sync.Mutex
	// scripts and last are by a word of the conversation's first message.
	scripts map[string][]toolUse
	last    map[string]string
}

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var request struct{ Messages, Tools []json.RawMessage }
	if json.Unmarshal(body, &request) != nil || len(request.Messages) == 0 || !strings.HasSuffix(r.URL.Path, "/messages") {
		http.NotFound(w, r)
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":"Done."}`, "end_turn"
	for word, script := range m.scripts {
		if len(request.Tools) == 0 || !bytes.Contains(request.Messages[0], []byte(word)) {
			continue
		}
		m.last[word] = string(body)
		if step := bytes.Count(body, []byte(`"type":"tool_use"`)); step < len(script) {
			block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%s%d","name":%q,"input":{}}`, word, step, script[step].name)
			delta, stop = `{"type":"input_json_delta","partial_json":`+strconv.Quote(script[step].input)+`}`, "tool_use"
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range [][2]string{
		{"message_start", fmt.Sprintf(`,"message":{"id":"m%d","role":"assistant","model":"scripted","content":[],"usage":{"input_tokens":1,"output_tokens":1}}`, len(body))},
		{"content_block_start", `,"index":0,"content_block":` + block},
		{"content_block_delta", `,"index":0,"delta":` + delta},
		{"content_block_stop", `,"index":0`},
		{"message_delta", `,"delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":1}`},
		{"message_stop", ""},
	} {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", event[0], event[1])
	}
}

// TestClaudeCodeSession checks what reaches the model: instructions, skill, hooks, and each sub-agent's own tools.
func TestClaudeCodeSession(t *testing.T) {
	u := newUser(t)
	delegate := func(agent, word string) toolUse {
		return toolUse{"Agent", `{"subagent_type":"` + agent + `","description":"find","prompt":"` + word + `","run_in_background":false}`}
	}
	const question = `{"query":"retry upload"}`
	model := &scriptedModel{last: map[string]string{}, scripts: map[string][]toolUse{
		"MAINTASK": {{"Grep", `{"pattern":"RetryUpload"}`}, {"mcp__goshawk__locate", question},
			delegate("goshawk", "VERIFYTASK"), delegate("goshawk-scout", "SCOUTTASK"), delegate("goshawk-auditor", "AUDITTASK")},
		"VERIFYTASK": {{"mcp__goshawk__locate", question}},
		"SCOUTTASK":  {{"mcp__goshawk-scout__locate", question}},
		"AUDITTASK":  {{"mcp__goshawk-analysis__context_search", question}},
	}}
	server := httptest.NewServer(model)
	defer server.Close()
	claude := u.claude()
	u.goshawk("install", "--hooks", "--yes")
	u.goshawk("index")
	u.env = []string{"ANTHROPIC_BASE_URL=" + server.URL, "ANTHROPIC_API_KEY=unused"}
	u.run(claude, "-p", "MAINTASK", "--allowedTools", "Grep,Agent,mcp__goshawk,mcp__goshawk-scout,mcp__goshawk-analysis")

	model.mu.Lock()
	defer model.mu.Unlock()
	const cited, reminder = `upload\.go:3\S* +(Function )?RetryUpload`, `Its locate tool answers`
	u.want(model.last["MAINTASK"], cited, reminder, `Lists take limit and offset`, `goshawk: Use first`, `names in that search are declared here`)
	u.want(model.last["VERIFYTASK"], cited, reminder, `citations that you have checked`)
	u.want(model.last["SCOUTTASK"], cited, `your answer is provisional`)
	u.want(model.last["AUDITTASK"], cited, `within a bounded scope`)
}

func TestGeminiCLISession(t *testing.T) {
	u := newUser(t)
	var last atomic.Value
	last.Store("")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		part := `{"functionCall":{"name":"grep_search","args":{"pattern":"RetryUpload"}}}`
		if bytes.Contains(body, []byte(`"functionResponse"`)) {
			part = `{"text":"Done."}`
			last.Store(string(body))
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, `data: {"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}]}`+"\n\n", part)
	}))
	defer server.Close()
	gemini := u.gemini()
	u.write(filepath.Join(u.home, ".gemini/settings.json"), `{"security": {"auth": {"selectedType": "gemini-api-key"}}}`)
	u.goshawk("install", "--hooks", "--yes")
	u.goshawk("index")
	u.env = []string{"GOOGLE_GEMINI_BASE_URL=" + server.URL, "GEMINI_API_KEY=unused", "PATH=/usr/bin:/bin"}
	u.run("node", gemini, "--model", "gemini-2.5-flash", "--prompt", "Find it.")
	u.want(last.Load().(string), `goshawk-scout`, `goshawk-auditor`, `Its tools are on the`, `Its locate tool answers`, `names in that search are declared here`)
}
