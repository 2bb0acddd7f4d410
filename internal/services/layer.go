package services

import (
	"cmp"
	"slices"
	"strings"

	"goshawk/internal/index"
	"goshawk/internal/overlay"
)

// The labels of the nodes that Layer makes.
const (
	RouteLabel   = "Route"
	ChannelLabel = "Channel"
)

// maxFanOut bounds the pairs of emitters and listeners of one channel that get an edge of their own.
const maxFanOut = 400

// VerbsOf returns the set of one HTTP method. Any other word stands for them all.
func VerbsOf(method string) overlay.Verbs {
	if i := slices.Index(verbs, method); i >= 0 {
		return 1 << i
	}
	return overlay.AllVerbs
}

// layer is an overlay.Layer in the making.
type layer struct{ overlay.Layer }

// Layer returns the Map as nodes and edges. Node number i is the Map's route number i; the channels follow.
func Layer(s *index.Snapshot) *overlay.Layer {
	var l layer
	m := Of(s)
	for _, r := range m.Routes {
		node := l.Add(overlay.Node{Label: RouteLabel, Name: r.Name(), QualifiedName: s.Path(r.In.File) + "::" + r.Name(),
			File: r.In.File, StartLine: int(r.Line), EndLine: int(r.Line),
			Properties: map[string]any{"method": r.Method, "path": r.Path, "protocol": string(r.Protocol), "framework": r.Framework}})
		l.addAnswers(r.Handlers, "HANDLES", node)
	}
	for _, request := range m.Requests {
		l.addRequest(request, m.Routes)
	}
	for _, c := range m.Channels {
		l.addChannel(c)
	}
	return &l.Layer
}

// join adds an edge that starts at a site.
func (l *layer) join(from Site, e overlay.Edge) {
	e.From, e.Line = overlay.End{Code: from.In}, from.Line
	l.Edges = append(l.Edges, e)
}

func (l *layer) addAnswers(handlers []Handler, edgeType string, to overlay.End) {
	for _, h := range handlers {
		l.join(h.Site, overlay.Edge{To: to, Type: edgeType, EndLine: h.EndLine, Verbs: VerbsOf(h.Method)})
	}
}

func (l *layer) addRequest(r Request, routes []Route) {
	confidence, asked := string(r.Confidence), VerbsOf(r.Method)
	for _, i := range r.Routes {
		l.join(r.Site, overlay.Edge{To: overlay.End{Own: i + 1}, Type: strings.ToUpper(string(r.Protocol)) + "_CALLS", Confidence: confidence, Verbs: asked})
		for _, h := range routes[i].Handlers {
			if VerbsOf(h.Method)&asked != 0 {
				l.join(r.Site, overlay.Edge{To: overlay.End{Code: h.In}, Type: "DATA_FLOWS", Confidence: confidence})
			}
		}
	}
}

func (l *layer) addChannel(c Channel) {
	sites := slices.Clone(c.Emitters)
	for _, listener := range c.Listeners {
		sites = append(sites, listener.Site)
	}
	first := slices.MinFunc(sites, compareSites)
	node := l.Add(overlay.Node{Label: ChannelLabel, Name: c.Name, QualifiedName: c.Scope + "channel::" + c.Transport + ":" + c.Name,
		File: first.In.File, StartLine: int(first.Line), EndLine: int(first.Line), Properties: map[string]any{"transport": c.Transport}})
	l.addAnswers(c.Listeners, "LISTENS_ON", node)
	for _, emitter := range c.Emitters {
		l.join(emitter, overlay.Edge{To: node, Type: "EMITS"})
		if len(c.Emitters)*len(c.Listeners) <= maxFanOut {
			for _, listener := range c.Listeners {
				l.join(emitter, overlay.Edge{To: overlay.End{Code: listener.In}, Type: "ASYNC_CALLS"})
			}
		}
	}
}

func compareSites(a, b Site) int {
	return cmp.Or(cmp.Compare(a.In.File, b.In.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.In.Decl, b.In.Decl))
}
