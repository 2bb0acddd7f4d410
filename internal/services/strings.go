package services

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"goshawk/internal/facts"
)

// texts evaluates an operand as a string. It gives at least one text, which may be only a hole.
func (e *evaluator) texts(o operand) texts { return e.textsOf(e.eval(o)) }

func (e *evaluator) textsOf(v value) texts {
	unknown := &hole{}
	switch v := v.(type) {
	case texts:
		return v
	case *hole:
		unknown = v
	case outside:
		unknown.name = string(v[strings.LastIndexByte(string(v), '.')+1:])
	case *handle:
		if n := len(v.steps); n > 0 && v.traits[builds] {
			return joinPaths(v.steps...)
		} else if n > 0 {
			return v.steps[n-1]
		}
		unknown.name, unknown.open = v.last, v.open
	case function:
		if v.expr != 0 && v.family == "jvm" { // one that builds a URL
			if built := e.built(v.operand(v.Exprs[v.expr].X)); built != nil {
				return e.textsOf(built)
			}
		}
	case list:
		var all texts
		for _, item := range v {
			all = append(all, e.texts(item)...)
		}
		if len(all) > 0 && len(all) <= maxTexts {
			return all
		}
	}
	return texts{{{hole: unknown}}}
}

// sum joins strings, or lists.
func (e *evaluator) sum(operands list) value {
	var parts []texts
	var items list
	for _, o := range operands {
		v := e.eval(o)
		if more, isList := v.(list); isList {
			items, v = append(items, more...), nil
		} else if _, isClass := v.(class); isClass && o.family == "php" { // as in Home::class . ':show'
			v = literal(e.word(o))
		}
		parts = append(parts, e.textsOf(v))
	}
	if items != nil && operands[0].Exprs[operands[0].id].Op != facts.Literal {
		return items
	}
	return concatenate(parts...)
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%(\(\w+\))?[-+#\d.]*[sdvqfxi]|\{(\w*)(:[^{}]*)?\}`) })

// format fills the placeholders of a format, in the manner of printf or of braces.
func (e *evaluator) format(operands list) value {
	args := operands[1:]
	if len(args) == 1 && args[0].expr().Op == facts.Tuple {
		args, _ = e.eval(args[0]).(list)
	}
	var parts []texts
	next := 0
	formats := e.texts(operands[0])
	if len(formats) > 1 {
		return &hole{}
	}
	for _, p := range formats[0] {
		from := 0
		for _, match := range placeholder().FindAllStringSubmatchIndex(p.literal, -1) {
			var filler value
			name := p.literal[max(match[4], 0):max(match[5], 0)]
			number, err := strconv.Atoi(name)
			if name == "" {
				number, err, next = next, nil, next+1
			}
			if err == nil && number < len(args) {
				filler = e.eval(args[number])
			} else if err != nil {
				filler = e.namedFiller(operands[0].frame, args, name)
			}
			parts, from = append(parts, literal(p.literal[from:match[0]]), e.textsOf(filler)), match[1]
		}
		parts = append(parts, texts{{{literal: p.literal[from:], hole: p.hole}}})
	}
	return concatenate(parts...)
}

// namedFiller returns the argument of a name, or else the file's constant, as in Rust's format!("{BASE}").
func (e *evaluator) namedFiller(f frame, args list, name string) value {
	for _, arg := range args {
		if x := arg.expr(); x.Op == facts.Named && arg.Text(x.Name) == name {
			return e.eval(arg)
		}
	}
	for id := range f.Decls {
		if d := &f.Decls[id]; d.Flags.Has(facts.Const) && f.Text(d.Name) == name {
			return e.declaration(f, facts.DeclID(id))
		}
	}
	return &hole{name: name}
}

// builtIn evaluates the functions of standard libraries that make strings and lists. For any other it returns nil.
func (e *evaluator) builtIn(call *invocation, on value) value {
	args := call.positional()
	all, _ := e.compose(facts.Tuple, call.frame, call.args).(list)
	_, onText := on.(texts)
	_, onHole := on.(*hole)
	switch name := strings.ToLower(call.name); name {
	case "sprintf", "format", "formatted":
		if onText {
			all = slices.Concat(list{call.object()}, all)
		}
		if len(all) > 0 {
			return e.format(all)
		}
	case "tostring", "to_string", "to_owned", "as_str", "to_s", "into", "freeze", "strip", "trim", "unwrap", "expect", "string", "tolowercase",
		"rstrip", "chomp", "trimend", "encode", "touri", "touristring", "build", "context", "map_err", "__enter__", "__aenter__":
		if onText || onHole {
			return on
		}
		if name == "string" {
			return e.eval(args.first())
		}
	case "unwrap_or", "unwrap_or_else", "orelse":
		if f, isLambda := e.eval(args.first()).(function); isLambda {
			return unite(on, e.result(f, nil))
		}
		return unite(on, e.eval(args.first()))
	case "replace", "replaceall":
		if whole, isText := on.(texts); isText && len(args) == 2 {
			return e.replace(whole, args, call.family == "script" && name == "replace")
		}
	case "concat":
		if onText {
			return e.sum(slices.Concat(list{call.object()}, args))
		}
	case "join", "joinpath", "urljoin", "combine":
		return e.join(call, on, name)
	case "url", "uri":
		if len(args) == 2 && call.family == "script" {
			return joinPaths(e.texts(args[1]), e.texts(args[0]))
		}
		return e.eval(args.first())
	case "str", "ok", "some", "encodeuri", "base_path", "rtrim", "trimsuffix", "trimright":
		return e.eval(args.first())
	case "inject":
		return e.instantiate(args.first(), call.at(call.id))
	case "entries", "items":
		if len(args) == 1 {
			on = e.eval(args[0])
		}
		if fields, isRecord := on.(record); isRecord {
			pairs, _ := e.compose(facts.Tuple, fields.frame, fields.items).(list)
			return entries(pairs)
		}
	case "resolve":
		if path, _ := on.(outside); path == "path" {
			return e.join(call, on, name)
		}
	case "resolvereference":
		return e.eval(args.first())
	case "create", "parse", "from":
		if path, _ := on.(outside); mentions(string(path), "uri", "url", "string") {
			return e.eval(args.first())
		}
	case "aslist", "singletonlist", "singleton", "listof", "arrayof", "setof", "of":
		return args
	}
	return nil
}

// replace evaluates the replacing of a known string, or returns nil.
func (e *evaluator) replace(whole texts, args list, once bool) value {
	sought, with := e.texts(args[0]), e.texts(args[1])
	old := sought.first()
	if len(sought) != 1 || old == "" || len(with) != 1 {
		return nil
	}
	replaced := make(texts, len(whole))
	for i, t := range whole {
		done := false
		for _, p := range t {
			for !done && strings.Contains(p.literal, old) {
				if len(replaced[i]) > maxPieces {
					return nil
				}
				before, after, _ := strings.Cut(p.literal, old)
				replaced[i] = append(append(replaced[i], piece{literal: before}), with[0]...)
				p.literal, done = after, once
			}
			replaced[i] = append(replaced[i], p)
		}
		replaced[i] = replaced[i].compact()
	}
	return replaced
}

// maxPieces bounds a string that grows by replacements.
const maxPieces = 64

// join evaluates the joining of a list by a separator, or of the parts of a path.
func (e *evaluator) join(call *invocation, on value, name string) value {
	args := call.positional()
	items, onList := on.(list)
	separator, onText := on.(texts)
	path, _ := on.(outside)
	switch {
	case onList && len(args) == 1:
		separator = e.texts(args[0])
	case onText && len(args) == 1:
		items, _ = e.eval(args[0]).(list)
	case name != "join" || !call.object().exists() && call.family == "script" || mentions(string(path), "path", "uri"):
		var parts []texts
		for _, arg := range args {
			parts = append(parts, e.texts(arg))
		}
		return joinPaths(parts...)
	}
	var parts []texts
	for _, item := range items {
		parts = append(parts, separator, e.texts(item))
	}
	if parts == nil {
		return nil
	}
	return concatenate(parts[1:]...)
}

// joinPaths puts a slash between strings. Doubled slashes are dropped when a path is spelt.
func joinPaths(parts ...texts) texts {
	var spaced []texts
	for _, part := range parts {
		if len(part) == 1 && part[0].String() == "" {
			continue
		}
		if spaced != nil {
			part = slices.Clone(part)
			for i, t := range part {
				if t.String() != "" {
					part[i] = slices.Concat(text{{literal: "/"}}, t)
				}
			}
		}
		spaced = append(spaced, part)
	}
	return concatenate(spaced...)
}
