package install

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"goshawk/internal/configedit"
)

// author writes settings as people and programs do. Each comment and value has a token of its own.
type author struct {
	*rand.Rand
	tokens int
}

func (a *author) pick(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a *author) token() string {
	a.tokens++
	return fmt.Sprintf("mine%d_", a.tokens)
}

func (a *author) jsonGap() string {
	return a.pick("", "", " ", "\n  ", "\n\t", "\n\n    ", " // "+a.token()+" },\n", "/* "+a.token()+" */")
}

// json writes the container of a place's first key, which may lead on to the others.
func (a *author) json(keys []string, endsInList bool) string {
	var elements []string
	isList := len(keys) == 0 && endsInList
	for range a.IntN(3) {
		element := a.pick(`"`+a.token()+`"`, `{"command": "`+a.token()+`", "env": {}}`, `[1.50, null]`, `"é\u00e9 // }"`)
		if !isList {
			element = `"` + a.token() + `":` + a.jsonGap() + element
		}
		elements = append(elements, element)
	}
	if len(keys) > 0 && a.IntN(4) > 0 {
		inner := a.json(keys[1:], endsInList)
		elements = slices.Insert(elements, a.IntN(len(elements)+1), `"`+keys[0]+`": `+a.pick(inner, inner, inner, "null"))
	}
	text := ""
	for i, element := range elements {
		if text += a.jsonGap() + element + a.pick("", "", a.jsonGap()); i < len(elements)-1 || a.IntN(4) == 0 {
			text += ","
		}
	}
	if isList {
		return "[" + text + a.jsonGap() + "]"
	}
	return "{" + text + a.jsonGap() + "}"
}

func (a *author) hashComment() string { return a.pick("", "", " # "+a.token()) }

func (a *author) toml(key string, isList bool) string {
	text := a.pick("", "# "+a.token()+"\n", a.token()+" = '''\n["+key+".goshawk]\n'''\n") + a.token() + " = 1" + a.hashComment() + "\n"
	if isList {
		text += a.pick("", key+" = []\n", key+" = [\n  {name = '"+a.token()+"'}, # c\n]\n", "\n[["+key+"]]\nname = '"+a.token()+"'\n["+key+".env]\n")
	} else {
		text += a.pick("", key+" = {}\n", key+" = { "+a.token()+" = {a = 1} }\n", key+"."+a.token()+".a = 1\n", "["+key+"]\n", "\n["+key+"."+a.token()+"]\na = 1\n")
	}
	return text + a.pick("", "\n\n", "# "+a.token()+"\n", "["+a.token()+"]"+a.hashComment()+"\n")
}

func (a *author) yaml(keys []string, endsInList bool, indent string) (text string) {
	isList := len(keys) == 0 && endsInList
	element := func() string {
		lead := indent + a.token() + ": "
		if isList {
			lead = indent + "- "
		}
		return a.pick("", "", "\n", "# "+a.token()+"\n") + lead + a.pick(a.token()+a.hashComment(), "{a: [1, 2]}", "|+\n"+indent+"    "+a.token()+"\n") + "\n"
	}
	text = element()
	if len(keys) > 0 && a.IntN(4) > 0 {
		empty, full := " {}", " {"+a.token()+": 1}"
		if len(keys) == 1 && endsInList {
			empty, full = " []", a.pick(" ["+a.token()+"]", " "+a.token())
		}
		block := a.hashComment() + "\n" + a.yaml(keys[1:], endsInList, indent+a.pick(" ", "  ", "    "))
		text += indent + keys[0] + ":" + a.pick(block, block, a.pick("", " null", " ~", empty, full)+a.hashComment()+"\n")
	}
	return text + a.pick("", element())
}

func (a *author) file(p part) (text string) {
	keys := p.Keys
	if p.Format != "" && p.Mark == "" {
		keys = keys[:len(keys)-1]
	}
	switch p.Format {
	case "":
		text = a.pick("# "+a.token()+"\n", a.token()+"\n\n\n", "caf\xe9 "+a.token()+"\n")
	case configedit.TOML:
		text = a.toml(keys[0], p.Mark != "")
	case configedit.YAML:
		text = a.pick("", "---\n") + a.yaml(keys, p.Mark != "", "")
	default:
		text = a.jsonGap() + a.json(keys, p.Mark != "") + a.jsonGap()
	}
	text = a.pick(text, text, text, text, strings.TrimRight(text, "\n"), strings.ReplaceAll(text, "\n", "\r\n"), "", "\n")
	return a.pick("", "", "", byteOrderMark) + text
}

// furnish writes some of the files that the clients share with their user, and returns their texts.
func (s *sandbox) furnish(a *author, clients []Client) map[string]string {
	texts := map[string]string{}
	for _, client := range clients {
		for _, p := range client.parts(s.Machine, true) {
			name, _ := filepath.Rel(s.Home, p.File)
			if _, written := texts[name]; written || p.Format == "" && !p.Section || a.IntN(4) == 0 {
				continue
			}
			texts[name] = a.file(p)
			s.must(os.Chmod(s.write(name, texts[name]), os.FileMode(0o600|a.IntN(2)<<5)))
			if a.IntN(5) == 0 {
				s.must(os.Rename(p.File, p.File+".real"))
				s.must(os.Symlink(filepath.Base(p.File)+".real", p.File))
			}
		}
	}
	return texts
}

func tokensIn(text string) (tokens []string) {
	for _, rest := range strings.Split(text, "mine")[1:] {
		number, _, _ := strings.Cut(rest, "_")
		tokens = append(tokens, number)
	}
	return tokens
}

func TestForeignContentSurvivesAndUninstallRestoresIt(t *testing.T) {
	groups := [][]string{{"claude-code"}, {"codex"}, {"gemini-cli", "antigravity"}, {"aider"}, {"kilocode"}, {"openclaw"}, {"hermes"}, {"goose"},
		{"mistral-vibe"}, {"kimi-code"}, {"crush"}, {"continue"}, {"zed", "openhands", "warp"}, {"amp"}, {"cody"}, {"vscode", "copilot-cli"}}
	for seed := range 20 * len(groups) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s, a, names := newSandbox(t), &author{Rand: rand.New(rand.NewPCG(1, uint64(seed)))}, slices.Clone(groups[seed%len(groups)])
			s.optIn()
			texts := s.furnish(a, slices.DeleteFunc(Clients(), func(c Client) bool { return !slices.Contains(names, c.Name) }))
			before := s.state()
			check := func(plan *Plan) {
				t.Helper()
				if plan.Failures != nil || len(plan.Notes) > 1 {
					t.Fatalf("%q %q\nin %q", plan.Failures, plan.Notes, texts)
				}
				for name, text := range texts {
					if now := s.read(name); !slices.Equal(tokensIn(now), tokensIn(text)) {
						t.Fatalf("%s went from\n%s\nto\n%s", name, text, now)
					}
				}
			}
			for range 1 + a.IntN(3) {
				s.Program = a.pick("/usr/bin/goshawk", `/it's "here"/$x #1/goshawk-dev`, `C:\Program Files\goshawk.exe`)
				check(s.run(func(p *Plan, c Client) { p.Install(c, a.IntN(2) == 0) }, names))
			}
			a.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
			for _, name := range names {
				check(s.uninstall(name))
			}
			s.wantState(before, "after uninstalling")
		})
	}
}
