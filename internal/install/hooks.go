package install

import (
	"path/filepath"
	"strings"

	"goshawk/internal/configedit"
)

// hooks is how a client runs "goshawk hook REPLY EVENT".
type hooks struct {
	// file has a list for each event under "hooks", or one for all if the entry names its {event}.
	file string
	// events are written NAME, or NAME=MATCHER.
	events []string
	// entry is JSON with {command}, or {sh} and {powershell}. {matcher} is that member and its comma, if there is one.
	entry string
	// reply is the form of answer that the client reads; see package hook.
	reply string
	// onWindows is the shell that runs hooks there. Without one there are none.
	onWindows shell
	// scripts is a folder for them, if a hook must be a file.
	scripts string
	// whole, if set, is all of a file that is ours alone, with {entries}.
	whole string
}

// nestedHooks are in the form that Claude Code began.
func nestedHooks(file, timeout string, onWindows shell, events ...string) hooks {
	return hooks{file: file, events: events, reply: "nested", onWindows: onWindows,
		entry: `{{matcher}"hooks":[{"type":"command","command":{command},"timeout":` + timeout + `}]}`}
}

func (h hooks) throughScripts(dir string) hooks {
	h.scripts = dir
	return h
}

func copilotHooks() hooks {
	return hooks{file: "$D/hooks/goshawk.json", events: []string{"sessionStart", "subagentStart"}, reply: "flat", onWindows: powerShell,
		entry: `    {event}: [{"type": "command", "bash": {sh}, "powershell": {powershell}, "timeoutSec": 5}]`,
		whole: "{\n  \"version\": 1,\n  \"hooks\": {\n{entries}\n  }\n}\n"}
}

func (h hooks) parts(m Machine) (parts []part) {
	if m.OS == "windows" && h.onWindows == "" {
		return nil
	}
	for _, file := range m.paths(h.file) {
		var entries []string
		for _, event := range h.events {
			parts = append(parts, h.eventParts(m, file, event)...)
			entries = append(entries, parts[len(parts)-1].Text)
		}
		if h.whole != "" {
			return []part{{File: file, Text: strings.Replace(h.whole, "{entries}", strings.Join(entries, ",\n"), 1)}}
		}
	}
	return parts
}

// eventParts ends with the event's entry.
func (h hooks) eventParts(m Machine, file, event string) (parts []part) {
	event, matcher, _ := strings.Cut(event, "=")
	if matcher != "" {
		matcher = `"matcher":` + configedit.Quote(matcher) + ","
	}
	arguments := " hook " + h.reply + " " + event
	command, mark := m.wordFor(posixShell)+arguments, arguments
	if m.OS == "windows" {
		command = m.wordFor(h.onWindows) + arguments
	}
	for _, dir := range m.paths(h.scripts) {
		mark = "goshawk-" + event + ".sh"
		script := part{File: filepath.Join(dir, mark), Text: "#!/bin/sh\nexec " + command + "\n"}
		parts, command = append(parts, script), script.File
	}
	place := configedit.Place{Format: formatOf(file), Keys: []string{"hooks", event}, Mark: mark}
	if strings.Contains(h.entry, "{event}") {
		place.Keys = place.Keys[:1]
	}
	return append(parts, part{File: file, Place: place, Text: strings.NewReplacer(
		"{matcher}", matcher, "{event}", configedit.Quote(event), "{command}", configedit.Quote(command),
		"{sh}", configedit.Quote(m.wordFor(posixShell)+arguments), "{powershell}", configedit.Quote(m.wordFor(powerShell)+arguments),
	).Replace(h.entry)})
}
