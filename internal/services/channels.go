package services

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
)

// inProcess is the transport that never leaves its program, and so joins no two members of a workspace.
const inProcess = "events"

func (v *surveyor) channel(transport, name string, at Site) *Channel {
	key := [3]string{transport, name}
	if transport == inProcess && v.MemberOf(at.In.File) > 0 {
		key[2] = v.Members()[v.MemberOf(at.In.File)].Prefix
	}
	if v.channels[key] == nil {
		v.channels[key] = &Channel{Transport: transport, Name: name, Scope: key[2]}
	}
	return v.channels[key]
}

// signal evaluates a call that emits on a channel or listens to one.
func (v *surveyor) signal(on *handle, call *invocation, r *rule) outcome {
	given, doubt := v.seek(call, r.options["path"])
	var names texts
	switch {
	case r.word("path", "") == "all":
		names = v.textsOf(slices.DeleteFunc(call.positional(), func(o operand) bool { return o.expr().Op == facts.Lambda }))
	case given.exists():
		names = v.texts(given)
	case doubt != nil:
		names = v.textsOf(doubt)
	case on.steps == nil && r.options["path"] != nil:
		return outcome{}
	default:
		names = v.textsOf(on)
	}
	handler := v.argument(call, r, "handler")
	callback, _ := v.eval(handler).(function)
	var named []Handler
	var endLine uint32
	for _, h := range v.handlersOf(handler, call) {
		if endLine = max(h.EndLine, call.site.Line); h.EndLine == 0 {
			named = append(named, h)
		}
	}
	return outcome{open: names.open(), moves: given.exists() || doubt != nil, commit: func(site Site) {
		if r.traits[supplies] && callback.unit != nil {
			v.put(callback.place, on, call)
		}
		subscriber := Handler{Site: site}
		if site == call.site {
			subscriber.EndLine = endLine
		}
		spelled := channelNames(names, r.traits[short])
		if spelled == nil {
			v.UnknownChannels = append(v.UnknownChannels, site)
		}
		for _, name := range spelled {
			if slices.Contains(on.ignored, name) {
				continue
			}
			if c := v.channel(r.word("transport", on.transport), name, site); r.action == emits {
				c.Emitters = append(c.Emitters, site)
			} else {
				c.Listeners = append(append(c.Listeners, subscriber), named...)
			}
		}
	}}
}

// channelNames returns the names that are known. One that only the environment gives is "$VARIABLE".
func channelNames(names texts, shorten bool) (known []string) {
	for _, t := range names {
		name := t.String()
		if shorten {
			name = name[strings.LastIndexAny(name, "/:")+1:]
		}
		if name != "" && !strings.Contains(name, holeMark) {
			known = append(known, name)
		}
	}
	if only := names[0]; known == nil && len(only) == 1 && only[0].hole != nil && only[0].env != "" {
		return []string{"$" + only[0].env}
	}
	return known
}

// defineJob makes a channel of an annotated function, named as Celery names it.
func (v *surveyor) defineJob(on *handle, call *invocation, r *rule) outcome {
	if !call.annotates {
		return outcome{}
	}
	name := cmp.Or(v.word(v.argument(call, r, "path")), v.pythonModule(call.path)+"."+call.Text(call.Decls[call.in].Name))
	return outcome{commit: func(site Site) { v.addJob(site.In, on.transport, name, site) }}
}

func (v *surveyor) pythonModule(file string) string {
	name := strings.TrimSuffix(path.Base(file), ".py")
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if _, isPackage := v.Find(folder + "/__init__.py"); !isPackage {
			break
		}
		name = path.Base(folder) + "." + name
	}
	return strings.TrimSuffix(name, ".__init__")
}

// noteJobClass makes a channel of a class that a library's mixin makes a job.
func (v *surveyor) noteJobClass(f frame, id facts.DeclID) {
	job := f.declared(id).Symbol
	base := v.inherited(job)
	if base == nil {
		return
	}
	for _, r := range base.rulesFor(base.last) {
		if r.action == defines {
			for _, method := range v.methodNamed(job, r.word("runs", "")) {
				v.addJob(job, base.transport, strings.ReplaceAll(f.Path(id), ".", "::"), method.Site)
			}
		}
	}
}

func (v *surveyor) addJob(job index.Symbol, transport, name string, listener Site) {
	c := v.channel(transport, name, listener)
	c.Listeners, v.jobs[job] = append(c.Listeners, Handler{Site: listener}), c
	v.mounts++
	v.visitReferrers(job)
}

// enqueue records a call that sends a job. If the call has the form of one, it reports whether that job is known yet.
func (v *surveyor) enqueue(call *invocation) (sent, hasForm bool) {
	sends := func(l *library) bool {
		return slices.ContainsFunc(l.rulesFor(call.name), func(r *rule) bool { return r.action == enqueues })
	}
	if !slices.ContainsFunc(v.byFamily[call.family], sends) {
		return false, false
	}
	var c *Channel
	v.steps = 0
	switch job := v.eval(call.object()).(type) {
	case function:
		c = v.jobs[job.Symbol]
	case class:
		c = v.jobs[index.Symbol(job)]
	default:
		return false, false
	}
	if c != nil {
		c.Emitters = append(c.Emitters, call.site)
	}
	return c != nil, true
}
