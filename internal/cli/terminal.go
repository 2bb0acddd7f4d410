package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"goshawk/internal/index"
	"goshawk/internal/tools"
)

// stream is standard output or standard error, and what it can show.
type stream struct {
	file  *os.File
	style tools.Style
}

func newStream(file *os.File) stream {
	terminal := term.IsTerminal(int(file.Fd()))
	if terminal {
		enableEscapes(file)
	}
	return stream{file, tools.Style{
		Person: true, Terminal: terminal,
		Color: terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}}
}

// println writes text that may come from a repository, and so may not drive a terminal.
func (s stream) println(text string) error {
	if s.style.Terminal {
		text = tools.Visible(text)
	}
	_, err := fmt.Fprintln(s.file, text)
	return err
}

// remark is println for messages whose loss cannot be reported anywhere.
func (s stream) remark(text string) { _ = s.println(text) }

func (s stream) printJSON(value any) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return s.println(string(text))
}

const (
	// Work that ends sooner than barDelay shows no bar.
	barDelay, barInterval = 150 * time.Millisecond, 60 * time.Millisecond
	barWidth              = 24
	eraseLine             = "\r\x1b[K"
)

// progressBar draws progress on one line of a terminal.
type progressBar struct {
	stream
	nextDraw time.Time
	drawn    bool
}

func newProgressBar(s stream) *progressBar {
	return &progressBar{stream: s, nextDraw: time.Now().Add(barDelay)}
}

func (b *progressBar) update(p index.Progress) {
	if !b.style.Terminal || os.Getenv("TERM") == "dumb" {
		return
	}
	if p.Status != "" {
		b.drawn = true
		fmt.Fprint(b.file, eraseLine+tools.Visible(p.Status))
		return
	}
	if p.Total == 0 || time.Now().Before(b.nextDraw) {
		return
	}
	b.nextDraw, b.drawn = time.Now().Add(barInterval), true
	filled := min(p.Done*barWidth/p.Total, barWidth)
	fmt.Fprintf(b.file, "%s%s %s%s %d/%d", eraseLine, p.Phase,
		strings.Repeat("█", filled), strings.Repeat("░", barWidth-filled), p.Done, p.Total)
}

func (b *progressBar) erase() {
	if b.drawn {
		fmt.Fprint(b.file, eraseLine)
	}
}

// report prints a value if JSON is wanted, and else some text.
func (a *app) report(value any, text string) error {
	if a.json {
		encoded, err := json.Marshal(value)
		if err != nil {
			return err
		}
		text = string(encoded)
	}
	return a.out.println(text)
}
