package infra

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// dockerWord is a word of an instruction, which may hold quoted parts.
var dockerWord = lazily(`(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^\s"'\\])+`)

// hereDocument opens text that an instruction carries, and gives the word that ends it.
var hereDocument = lazily(`^\d?<<-?([A-Za-z_]\w*)$`)

// startsAsDockerfile tells Dockerfile.py, an image for Python, from a module of that name.
func startsAsDockerfile(text []byte) bool {
	all := instructions(text)
	return len(all) > 0 && (all[0][0].name == "FROM" || all[0][0].name == "ARG")
}

func lineCount(text []byte) int { return 1 + bytes.Count(bytes.TrimRight(text, "\n"), []byte("\n")) }

// readDockerfile gives one nameless resource: a file's facts do not depend on its path.
func readDockerfile(text []byte) document {
	r := resource{kind: "Dockerfile", tool: docker, start: 1, end: lineCount(text)}
	stages, arguments := []string{"scratch"}, map[string]string{}
	for _, words := range instructions(text) {
		switch verb, rest := strings.ToUpper(words[0].name), words[1:]; {
		case len(rest) == 0:
		case verb == "ARG":
			if name, given, valued := strings.Cut(rest[0].name, "="); valued {
				arguments[name] = given
			}
		case verb == "FROM":
			rest = slices.DeleteFunc(rest, func(word mention) bool { return strings.HasPrefix(word.name, "--") })
			if len(rest) == 0 {
				continue
			}
			image := interpolation().ReplaceAllStringFunc(rest[0].name, func(use string) string {
				return cmp.Or(arguments[strings.Trim(use, "${}")], use)
			})
			if !slices.Contains(stages, strings.ToLower(image)) {
				r.images = append(r.images, mention{image, rest[0].line})
			}
			if len(rest) == 3 {
				stages = append(stages, strings.ToLower(rest[2].name))
			}
		case verb == "ENV" && !strings.Contains(rest[0].name, "="):
			r.set(rest[0], rest[len(rest)-1].name)
		case verb == "ENV":
			for _, word := range rest {
				r.assign(word.name, word.line)
			}
		}
	}
	return document{resources: []resource{r}}
}

// instructions returns the words of each, without their quotes.
func instructions(text []byte) (all [][]mention) {
	continued, number, unquote := false, 0, strings.NewReplacer(`"`, "", "'", "")
	var awaited []string // the words that end the open here-documents
	for line := range strings.Lines(string(text)) {
		number++
		line = strings.TrimSpace(line)
		if len(awaited) > 0 && !continued {
			if line == awaited[0] {
				awaited = awaited[1:]
			}
			continue
		}
		if line == "" || line[0] == '#' {
			continue
		}
		var words []mention
		for _, word := range dockerWord().FindAllString(strings.TrimSuffix(line, `\`), -1) {
			words = append(words, mention{unquote.Replace(word), number})
			if end := hereDocument().FindStringSubmatch(unquote.Replace(word)); end != nil && word[0] != '"' && word[0] != '\'' {
				awaited = append(awaited, end[1])
			}
		}
		if continued && len(all) > 0 {
			all[len(all)-1] = append(all[len(all)-1], words...)
		} else if len(words) > 0 {
			all = append(all, words)
		}
		continued = strings.HasSuffix(line, `\`)
	}
	return all
}

// readDotenv gives the keys. The values were hidden before the text came here.
func readDotenv(text []byte) document {
	r, number := resource{kind: "EnvFile", tool: dotenv, start: 1, end: lineCount(text)}, 0
	for line := range strings.Lines(string(text)) {
		number++
		if name, _, valued := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "="); valued {
			r.set(mention{strings.TrimSpace(name), number}, "")
		}
	}
	return document{resources: []resource{r}}
}

func readCompose(text []byte) (d document) {
	for root := range d.documents(text) {
		for name, service := range root.get("services").pairs() {
			d.resources = append(d.resources, composed(name, service))
		}
	}
	return d
}

func composed(name, service value) resource {
	r := resource{kind: composeService, name: name.text(), tool: compose, runs: true, start: name.line(), end: max(name.line(), service.lastLine())}
	if image := service.get("image"); image.text() != "" {
		r.images = []mention{image.mention()}
	}
	if build := service.get("build"); build.node != nil {
		r.context, _ = expand(cmp.Or(build.text(), build.get("context").text(), "."))
		r.dockerfile, _ = expand(cmp.Or(build.get("dockerfile").text(), "Dockerfile"))
	}
	for key, item := range service.get("environment").pairs() {
		r.set(key.mention(), cmp.Or(item.text(), "${"+key.text()+"}"))
	}
	for _, item := range service.get("environment").items() {
		r.assign(item.text(), item.line())
	}
	r.takeVariables(service, "", "", "env_file", "env_file.path")
	r.refer(service, composeService, "depends_on")
	for other := range service.get("depends_on").pairs() {
		r.references = append(r.references, reference{mention: other.mention(), kind: composeService})
	}
	for _, link := range service.all("links") {
		other, _, _ := strings.Cut(link.text(), ":")
		r.references = append(r.references, reference{mention: mention{other, link.line()}, kind: composeService})
	}
	aliases := slices.Concat(service.all("container_name"), service.all("hostname"))
	for _, network := range service.get("networks").pairs() {
		aliases = append(aliases, network.all("aliases")...)
	}
	for _, alias := range aliases {
		r.aliases = append(r.aliases, alias.text())
	}
	return r
}
