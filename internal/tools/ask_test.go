package tools

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"unicode"

	"github.com/zeebo/xxh3"

	"goshawk/internal/model/modeltest"
	"goshawk/internal/project"
)

// mockEncoder adds up a random vector for each word. It alone knows that "zorp" means "persevere".
type mockEncoder struct {
	*modeltest.Server
	// weights chooses the space. The server fails after answering lasts more requests.
	weights atomic.Uint64
	lasts   atomic.Int64
	seen    int
}

func startEncoder(t *testing.T, weights uint64) *mockEncoder {
	m := &mockEncoder{}
	m.weights.Store(weights)
	m.lasts.Store(1000)
	m.Server = modeltest.Start(t, func(r modeltest.Request) http.HandlerFunc {
		if m.lasts.Add(-1) < 0 {
			return modeltest.Raw(http.StatusServiceUnavailable, "out of order")
		}
		var data []any
		for i, text := range r.Input {
			vector := make([]float64, 200)
			for word := range strings.FieldsFuncSeq(strings.ReplaceAll(text, "zorp", "persevere"), func(r rune) bool { return !unicode.IsLetter(r) }) {
				random := rand.New(rand.NewPCG(m.weights.Load(), xxh3.HashString(word)))
				for d := range vector {
					vector[d] += random.NormFloat64()
				}
			}
			data = append(data, map[string]any{"index": i, "embedding": vector})
		}
		return modeltest.JSON(map[string]any{"data": data})
	})
	return m
}

// sent returns the texts that came since it was last called.
func (m *mockEncoder) sent() (texts []string) {
	for _, r := range m.Requests()[m.seen:] {
		texts, m.seen = append(texts, r.Input...), m.seen+1
	}
	return texts
}

func holding(texts []string, word string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return !strings.Contains(text, word) })
}

type askBench struct {
	*testing.T
	host  *Host
	root  string
	local *mockEncoder
	// hosted, if set, makes the calls those of a team server.
	hosted *Hosted
}

func newAskBench(t *testing.T, access project.Access) askBench {
	b := askBench{T: t, root: t.TempDir(), local: startEncoder(t, 1)}
	t.Setenv("GOSHAWK_EMBED_API_BASE", b.local.URL)
	t.Setenv("GOSHAWK_EMBED_MODEL", "small")
	b.host = testHost(t, access, b.root)
	b.write("patience.py", "def persevere():\n    pass\n")
	b.write("colour.py", "class Palette:\n    def mix(self):\n        return 1\n")
	b.write("menu.go", "package menu\n\n// Draw shows the menu.\nfunc Draw() {}\n")
	return b
}

func (b askBench) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b askBench) write(name, text string) {
	b.check(os.WriteFile(filepath.Join(b.root, name), []byte(text), 0o600))
}

func (b askBench) configure(lines ...string) {
	b.check(os.WriteFile(b.host.Settings.ConfigFile, []byte(strings.Join(lines, "\n")), 0o600))
}

// want runs a tool, whose JSON or error must hold each of some texts.
func (b askBench) want(tool *Tool, arguments string, texts ...string) string {
	b.Helper()
	var got string
	if answer, err := b.host.Run(b.Context(), Request{Tool: tool, Arguments: json.RawMessage(arguments), Hosted: b.hosted}); err != nil {
		got = "error: " + err.Error()
	} else {
		got, err = answer.JSON()
		b.check(err)
	}
	for _, text := range texts {
		if !strings.Contains(got, text) {
			b.Fatalf("%s %s lacks %s:\n%s", tool.Name, arguments, text, got)
		}
	}
	return got
}

const (
	zorp          = `{"query":"zorp"}`
	escalatedZorp = `{"query":"zorp","escalate":true}`
	foundPatience = `{"citations":[{"path":"patience.py","start_line":1,"end_line":2,"symbol":"persevere"`
)

func TestAskWithoutVectorsGivesTheRemedy(t *testing.T) {
	b := newAskBench(t, project.AnyFolder)
	b.want(askTool(), `{"query":"persevere"}`, foundPatience, `"available":false`, `"lane":"built-in"`, "run `goshawk embed`")
	if sent := b.local.sent(); len(sent) > 0 {
		t.Errorf("sent %q", sent)
	}
	b.host.Settings.Encoders.Own.APIBase = ""
	b.want(askTool(), `{"query":"persevere"}`, foundPatience, "goshawk fetch-model")
	b.want(embedTool(), `{}`, "error: there is no encoder")
}

func TestAskFollowsEdits(t *testing.T) {
	b := newAskBench(t, project.KnownFolders)
	b.want(embedTool(), `{}`, `"passages":4,"encoded":4`)
	b.want(askTool(), zorp, foundPatience, `"source":"def persevere`, `"available":true,"remedy":"","lane":"local","query_encoder":"small","index_encoder":"small","key_custody":"none"`)
	if got := b.want(askTool(), `{"query":"zorp","language":"go"}`, "menu.go"); strings.Contains(got, ".py") {
		t.Errorf("got %s", got)
	}
	b.local.sent()

	// Moved, shifted and saved with other line ends, it is the same text.
	b.check(os.Remove(filepath.Join(b.root, "patience.py")))
	b.write("moved.py", "def other():\r\n    pass\r\n\r\ndef persevere():\r\n    pass\r\n")
	b.want(askTool(), zorp, `[{"path":"moved.py","start_line":4,"end_line":5`, `"unencoded":0`)
	if code := holding(b.local.sent(), "pass"); len(code) != 1 || !strings.Contains(code[0], "other") {
		t.Errorf("encoded %q", code)
	}

	// An encoder that fails on the edit leaves no old vector in its place.
	b.write("moved.py", "def give_up():\n    pass\n")
	b.local.lasts.Store(1)
	if got := b.want(askTool(), `{"query":"zorp give up"}`, `"symbol":"give_up"`, `"unencoded":1`, "out of order"); strings.Contains(got, "persevere") {
		t.Errorf("got %s", got)
	}
	b.want(askTool(), `{"query":"give up"}`, `"symbol":"give_up"`, `"lane":"built-in"`, "out of order")
}

func TestALongDeclarationIsEncodedWholeAndWithoutSecrets(t *testing.T) {
	b := newAskBench(t, project.AnyFolder)
	token := strings.Repeat("a1B2c3D4", 8)
	b.write("patience.py", "def long():\n    key = '''-----BEGIN PRIVATE KEY-----\n"+token+"\n-----END PRIVATE KEY-----'''\n"+
		strings.Repeat("    step()\n", 396)+"    persevere()\n")
	b.want(embedTool(), `{}`, `"passages":6`)
	b.want(askTool(), zorp, `[{"path":"patience.py","start_line":401,"end_line":401,"symbol":"long"`)
	if leaked := holding(b.local.sent(), token); len(leaked) > 0 {
		t.Errorf("sent %q", leaked)
	}
}

func TestEmbedResumesAndItsVectorsOutliveTheIndex(t *testing.T) {
	b := newAskBench(t, project.AnyFolder)
	for i := range 96 {
		b.write(fmt.Sprint("f", i, ".py"), fmt.Sprintf("def f%d():\n    pass\n", i))
	}
	b.local.lasts.Store(2)
	b.want(embedTool(), `{}`, "error:", "out of order")
	b.local.lasts.Store(1000)
	b.want(embedTool(), `{}`, `"passages":100,"encoded":36`)

	// Other settings for reading make another edition, as another build does.
	b.host.Close()
	t.Setenv("GOSHAWK_MAX_FILE_SIZE", "900000")
	var err error
	b.host, err = NewHost(project.AnyFolder, b.root)
	b.check(err)
	t.Cleanup(b.host.Close)
	b.want(embedTool(), `{}`, `"passages":100,"encoded":0`)

	b.want(deleteProjectTool(), fmt.Sprintf(`{"project":%q}`, b.root), `"complete":true`)
	b.want(askTool(), zorp, `"lane":"built-in"`)
}

func TestTwoSpacesAreNeverMixed(t *testing.T) {
	b := newAskBench(t, project.AnyFolder)
	b.want(embedTool(), `{}`, `"encoded":4`)
	b.host.Settings.Encoders.Own.Model = "another"
	b.want(askTool(), zorp, `"lane":"built-in"`, "has not been encoded with this encoder")
	b.host.Settings.Encoders.Own.Model = "small"
	b.local.weights.Store(2)
	b.want(askTool(), zorp, `"lane":"built-in"`, "no longer gives the vectors")
	b.want(embedTool(), `{}`, `"encoded":4`, "discarded")
	b.want(askTool(), zorp, foundPatience, `"lane":"local"`)
}

// hostedAt returns the settings for a hosted encoder, whose key is in the environment.
func (b askBench) hostedAt(hosted *mockEncoder, mode string) string {
	b.Setenv("HOSTED_KEY", "s3cret")
	return fmt.Sprintf("escalation_mode = %q\nescalation_api_base = %q\nescalation_model = 'large'\nescalation_api_key_env = 'HOSTED_KEY'", mode, hosted.URL)
}

func TestQueryEscalation(t *testing.T) {
	b, hosted := newAskBench(t, project.AnyFolder), startEncoder(t, 2)
	b.want(askTool(), escalatedZorp, "error: escalation is off")
	b.configure(b.hostedAt(hosted, "query"))
	b.want(askTool(), escalatedZorp, "error:", "run `goshawk embed`")
	b.want(embedTool(), `{}`, `"encoded":4`)
	b.want(askTool(), zorp, `"lane":"local"`)
	b.want(askTool(), escalatedZorp, "error:", "no measurement")
	if sent := hosted.sent(); len(sent) > 0 {
		t.Fatalf("sent %q", sent)
	}
	b.want(embedTool(), `{"escalation":true}`, "error: large does not share the space of small")
	b.want(askTool(), escalatedZorp, "error:", "no measurement")

	hosted.weights.Store(1)
	b.want(embedTool(), `{"escalation":true}`, `"probes_matched":8`)
	if code := holding(hosted.sent(), "persevere"); len(code) > 0 {
		t.Errorf("the measurement sent %q", code)
	}
	b.write("new.py", "def fresh():\n    pass\n")
	b.want(askTool(), escalatedZorp, foundPatience, `"lane":"escalation-query","query_encoder":"large","index_encoder":"small","key_custody":"caller","unencoded":0`)
	if sent := hosted.sent(); !slices.Equal(sent, []string{"zorp"}) || hosted.Requests()[2].Header.Get("Authorization") != "Bearer s3cret" {
		t.Errorf("sent %q", sent)
	}
	if slices.ContainsFunc(b.local.Requests(), func(r modeltest.Request) bool { return r.Header.Get("Authorization") != "" }) {
		t.Error("the local encoder was given the key")
	}

	hosted.lasts.Store(0)
	b.want(askTool(), escalatedZorp, "error: the question was not escalated", "out of order")
	b.configure(strings.Replace(b.hostedAt(hosted, "query"), "large", "larger", 1))
	b.want(askTool(), escalatedZorp, "error:", "no measurement")
	t.Setenv("HOSTED_KEY", "")
	b.want(askTool(), escalatedZorp, "error: the variable HOSTED_KEY holds no key")
	b.configure("escalation_api_key_env = 'sk-s3cret'")
	if got := b.want(askTool(), escalatedZorp, "not the key itself"); strings.Contains(got, "s3cret") {
		t.Errorf("got %s", got)
	}
}

func TestIndexEscalation(t *testing.T) {
	b, hosted := newAskBench(t, project.AnyFolder), startEncoder(t, 2)
	b.configure(b.hostedAt(hosted, "index"))
	b.want(embedTool(), `{}`, `"encoded":4`)
	b.want(askTool(), escalatedZorp, "error:", "run `goshawk embed --escalation`")
	b.want(embedTool(), `{"escalation":true}`, `"encoder":"large"`, `"encoded":4`)
	b.write("new.py", "def fresh():\n    pass\n")
	b.want(askTool(), escalatedZorp, foundPatience, `"lane":"escalation-index","query_encoder":"large","index_encoder":"large"`, "1 of 5 passages")
	b.want(askTool(), zorp, foundPatience, `"lane":"local"`)
	if code := holding(hosted.sent(), "fresh"); len(code) > 0 {
		t.Errorf("a question sent %q", code)
	}
}

func TestASharedServerSpendsItsKeyOnlyWhileAllowed(t *testing.T) {
	b, hosted := newAskBench(t, project.GivenFolders), startEncoder(t, 2)
	config := b.hostedAt(hosted, "index")
	b.configure(config, "escalation_for_callers = true")
	b.want(embedTool(), `{"escalation":true}`, `"encoded":4`)
	b.want(askTool(), escalatedZorp, foundPatience, `"key_custody":"server"`)
	hosted.sent()
	b.configure(config)
	b.want(askTool(), escalatedZorp, "error: this server is shared")
	if sent := hosted.sent(); len(sent) > 0 {
		t.Errorf("sent %q", sent)
	}
}

func TestOnATeamServerQuestionsDoTheEncoding(t *testing.T) {
	b, hosted := newAskBench(t, project.AnyFolder), startEncoder(t, 2)
	lease, err := b.host.pool.Acquire(b.root)
	b.check(err)
	defer lease.Release()
	b.hosted = &Hosted{Workspace: "shop", Lease: lease}
	b.want(askTool(), zorp, foundPatience, `"lane":"local"`, `"unencoded":0`)

	config := b.hostedAt(hosted, "query")
	b.configure(config)
	b.want(askTool(), escalatedZorp, "error: this server is shared")
	b.configure(config, "escalation_for_callers = true")
	b.want(askTool(), escalatedZorp, "error:", "does not share the space")
	if sent := hosted.sent(); slices.Contains(sent, "zorp") {
		t.Errorf("sent %q", sent)
	}
	hosted.weights.Store(1)
	b.want(askTool(), escalatedZorp, foundPatience, `"lane":"escalation-query"`, `"key_custody":"server"`)
}
