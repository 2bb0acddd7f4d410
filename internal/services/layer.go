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

// Layer returns the Map as nodes and edges. Node number i is the Map's route number i; the channels follow.
func Layer(s *index.Snapshot) *overlay.Layer {
	m, l := Of(s), &overlay.Layer{}
	join := func(from Site, edgeType string, to overlay.End, confidence Confidence) {
		l.Edges = append(l.Edges, overlay.Edge{From: overlay.End{Code: from.In}, To: to, Type: edgeType, Line: from.Line, Confidence: string(confidence)})
	}
	answer := func(handlers []Handler, edgeType string, to overlay.End) {
		for _, h := range handlers {
			l.Edges = append(l.Edges, overlay.Edge{From: overlay.End{Code: h.In}, To: to, Type: edgeType, Line: h.Line, EndLine: h.EndLine})
		}
	}
	for _, r := range m.Routes {
		node := l.Add(overlay.Node{Label: RouteLabel, Name: r.Name(), QualifiedName: s.Path(r.In.File) + "::" + r.Name(),
			File: r.In.File, StartLine: int(r.Line), EndLine: int(r.Line),
			Properties: map[string]any{"method": r.Method, "path": r.Path, "protocol": string(r.Protocol), "framework": r.Framework}})
		answer(r.Handlers, "HANDLES", node)
	}
	for _, request := range m.Requests {
		for _, i := range request.Routes {
			join(request.Site, strings.ToUpper(string(request.Protocol))+"_CALLS", overlay.End{Own: i + 1}, request.Confidence)
			for _, handler := range m.Routes[i].Handlers {
				join(request.Site, "DATA_FLOWS", overlay.End{Code: handler.In}, request.Confidence)
			}
		}
	}
	for _, c := range m.Channels {
		sites := slices.Clone(c.Emitters)
		for _, listener := range c.Listeners {
			sites = append(sites, listener.Site)
		}
		first := slices.MinFunc(sites, compareSites)
		node := l.Add(overlay.Node{Label: ChannelLabel, Name: c.Name, QualifiedName: c.Scope + "channel::" + c.Transport + ":" + c.Name,
			File: first.In.File, StartLine: int(first.Line), EndLine: int(first.Line), Properties: map[string]any{"transport": c.Transport}})
		answer(c.Listeners, "LISTENS_ON", node)
		for _, emitter := range c.Emitters {
			join(emitter, "EMITS", node, "")
			if len(c.Emitters)*len(c.Listeners) <= maxFanOut {
				for _, listener := range c.Listeners {
					join(emitter, "ASYNC_CALLS", overlay.End{Code: listener.In}, "")
				}
			}
		}
	}
	return l
}

func compareSites(a, b Site) int {
	return cmp.Or(cmp.Compare(a.In.File, b.In.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.In.Decl, b.In.Decl))
}
