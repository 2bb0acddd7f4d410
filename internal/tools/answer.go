package tools

import (
	"encoding/json"
	"runtime"
	"strings"

	"goshawk/internal/index"
)

// Answer is a tool's result, ready to be shown.
type Answer struct {
	// WantsJSON is set if the caller passed format=json.
	WantsJSON bool

	result        Result
	rendered      *Rendered // in place of result's own forms, if a team server answered
	wantsMore     bool
	diagramFormat string
	// snapshot keeps mapped the memory that the result's strings may point into.
	snapshot *index.Snapshot
}

// Notes returns the gaps that bear on the answer.
func (a *Answer) Notes() []string { return a.result.envelope().Notes }

// JSON returns the answer on one line.
func (a *Answer) JSON() (_ string, err error) {
	defer survive(&err)
	defer runtime.KeepAlive(a.snapshot)
	if a.rendered != nil {
		return a.rendered.Text, nil
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(a.result)
	return strings.TrimSuffix(out.String(), "\n"), err
}

// Text returns the answer as compact rows, or as the diagram that was asked for.
func (a *Answer) Text(style Style) (_ string, err error) {
	defer survive(&err)
	defer runtime.KeepAlive(a.snapshot)
	if a.rendered != nil {
		return a.rendered.show(style), nil
	}
	if a.diagramFormat != "" {
		return a.diagram(style), nil
	}
	return render(a.result, style, a.wantsMore), nil
}

// Form is how an answer will be shown. The zero value is text for an agent.
type Form struct {
	JSON   bool `json:"json,omitzero"`
	Person bool `json:"person,omitzero"`
	// Terminal and Color are as in [Style]. A team server is not told, as its text may not drive a terminal.
	Terminal bool `json:"-"`
	Color    bool `json:"-"`
}

// Rendered is an answer in one form, as it crosses the network.
type Rendered struct {
	Text string `json:"text"`
	// Remarks are said about the answer to a person, but are no part of it.
	Remarks []string `json:"remarks,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// Ambiguous is set if Text is no trace, but the symbols that its start could be.
	Ambiguous bool `json:"ambiguous,omitzero"`
}

// Render gives the answer in a form.
func (a *Answer) Render(form Form) (_ *Rendered, err error) {
	r := &Rendered{Notes: a.Notes()}
	if traced, ok := a.result.(*tracePathResult); ok {
		r.Ambiguous = traced.isOpen()
	} else if a.rendered != nil {
		r.Ambiguous = a.rendered.Ambiguous
	}
	style := Style{Person: form.Person, Terminal: form.Terminal, Color: form.Color}
	if form.Person {
		style.Remark = func(remark string) { r.Remarks = append(r.Remarks, remark) }
	}
	if form.JSON {
		r.Text, err = a.JSON()
	} else {
		r.Text, err = a.Text(style)
	}
	return r, err
}

func (r *Rendered) show(style Style) string {
	for i := 0; style.Remark != nil && i < len(r.Remarks); i++ {
		style.Remark(r.Remarks[i])
	}
	if style.Terminal {
		return Visible(r.Text)
	}
	return r.Text
}
