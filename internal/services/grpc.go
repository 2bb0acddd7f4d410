package services

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/link"
	"goshawk/internal/source"
)

// rpcService is a service of a .proto file. It acts as a library whose objects are the generated clients.
type rpcService struct {
	*library
	bare   string
	routes []Route
}

// The names that the generators of each language give to a service's client, base class and registration.
var (
	clientForms = []string{"%Client", "New%Client", "%Stub", "%BlockingStub", "%FutureStub", "%CoroutineStub", "%Grpc", "%PromiseClient", "%ClientImpl"}
	serverForms = []string{"%Servicer", "%ImplBase", "%CoroutineImplBase", "%Base", "Unimplemented%Server", "%Server", "I%Server", "%Interface"}
	enrolForms  = map[string]string{"Register%Server": "1", "add_%Servicer_to_server": "0"}
)

func fill(forms []string, name string) (filled []string) {
	for _, form := range forms {
		filled = append(filled, strings.Replace(form, "%", name, 1))
	}
	return filled
}

// plainRPC drops what differs among the names that languages give one method.
func plainRPC(name string) string {
	return strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(name, "_", "")), "async")
}

// readProtos finds the services, and queues the files that name them. Of a service's copies, the one with the shortest path counts.
func (v *surveyor) readProtos(files []index.FileID) {
	slices.SortStableFunc(files, func(a, b index.FileID) int {
		return cmp.Compare(strings.Count(v.Path(a), "/"), strings.Count(v.Path(b), "/"))
	})
	for _, file := range files {
		outline := v.Outline(file)
		for id := range outline.Decls {
			if d := &outline.Decls[id]; d.Kind == facts.Interface {
				var methods []rpcMethod
				for _, rpc := range v.allFunctionsIn(index.Symbol{File: file, Decl: facts.DeclID(id)}) {
					methods = append(methods, rpcMethod{outline.Text(outline.Decls[rpc.In.Decl].Name), rpc.Site})
				}
				v.addService(outline.Text(outline.Package), outline.Text(d.Name), methods)
			}
		}
	}
}

type rpcMethod struct {
	name string
	Site
}

func isStub(file string) bool {
	return strings.HasSuffix(file, ".pb.go") || strings.HasSuffix(file, "_pb2_grpc.py") || strings.HasSuffix(file, "_grpc_pb.js")
}

var fullMethod = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`["']/((?:([\w.]+)\.)?([A-Z]\w*))/(\w+)["']`) })

// readStubs finds the services that no .proto file declares, by the full names of methods in their generated code.
func (v *surveyor) readStubs(files []index.FileID) {
	for _, file := range files {
		text, line, counted := v.Text(file), 1, 0
		methods := map[[2]string][]rpcMethod{}
		var services [][2]string
		for _, m := range fullMethod().FindAllSubmatchIndex(text, -1) {
			line, counted = line+bytes.Count(text[counted:m[0]], []byte("\n")), m[0]
			service := [2]string{string(text[max(m[4], 0):max(m[5], 0)]), string(text[m[6]:m[7]])}
			if methods[service] == nil {
				services = append(services, service)
			}
			methods[service] = append(methods[service], rpcMethod{string(text[m[8]:m[9]]), Site{index.Symbol{File: file}, uint32(line)}})
		}
		for _, service := range services {
			if v.stubs[service[1]] == nil {
				v.addService(service[0], service[1], methods[service])
			}
		}
	}
}

func (v *surveyor) addService(inPackage, name string, methods []rpcMethod) {
	i := slices.IndexFunc(v.rpcs, func(s *rpcService) bool { return s.transport == qualify(inPackage, name) })
	if i < 0 {
		i, v.rpcs = len(v.rpcs), append(v.rpcs, &rpcService{library: newLibrary("grpc", ""), bare: name})
	}
	s := v.rpcs[i]
	s.protocol, s.transport, s.objects = GRPC, qualify(inPackage, name), fill(clientForms, name)
	for _, rpc := range methods {
		if key, whole := plainRPC(rpc.name), "/"+s.transport+"/"+rpc.name; s.rules[key] == nil {
			s.routes, v.names[key] = append(s.routes, Route{GRPC, "RPC", whole, "grpc", rpc.Site, nil}), true
			s.rules[key] = []*rule{{action: requests, verb: "RPC", options: map[string][]string{"rpc": {whole}}}}
		}
	}
	names := slices.Concat(s.objects, []string{name})
	for form, argument := range enrolForms {
		enrol := strings.Replace(form, "%", name, 1)
		names, v.names[plainRPC(enrol)] = append(names, enrol), true
		s.rules[plainRPC(enrol)] = []*rule{{action: registers, options: map[string][]string{"handler": {argument}}}}
	}
	for _, own := range names {
		if !slices.Contains(v.stubs[own], s.library) {
			v.stubs[own] = append(v.stubs[own], s.library)
		}
	}
	for _, file := range v.holding(slices.Concat(names, fill(serverForms, name), []string{name + "Service"})...) {
		if !v.isGenerated(file) {
			v.visit(file)
		}
	}
}

func (e *evaluator) isGenerated(file index.FileID) bool {
	generated, known := e.generated[file]
	if !known {
		_, flags := e.Traits(index.Symbol{File: file})
		generated = flags.Has(facts.Generated) || source.RoleOf(e.Path(file)).Has(source.Generated) || mentions(path.Base(e.Path(file)), "_pb2", ".pb.", "_pb.")
		e.generated[file] = generated
	}
	return generated
}

// stub returns the generated client or registration that an expression names, or nil. A class that the project wrote itself is neither.
func (e *evaluator) stub(o operand, name string) value {
	services := e.stubs[name]
	if len(services) != 1 { // of two packages, it is not known which
		return nil
	}
	if m := e.meaning(o, (*link.Inquiry).Value); m.Sort == link.Declaration && !e.isGenerated(m.File) {
		return nil
	}
	h := services[0].named(name)
	// A service's own name makes a client where the definition is loaded at run time, or holds one, as in Ruby's Cart::Stub.
	if !h.knows(name) && (o.expr().Op != facts.Member && o.family != "ruby" || o.family != "script" && o.family != "ruby" && o.family != "elixir") {
		return nil
	}
	if h.isObject = h.rulesFor(name) == nil; h.isObject {
		h.origin = new(o.at(o.id))
	}
	return h
}

// register evaluates a call that gives a service its implementation. A rule of a library names the service in an argument.
func (v *surveyor) register(h *handle, call *invocation, r *rule) outcome {
	i := slices.IndexFunc(v.rpcs, func(s *rpcService) bool {
		for o := v.argument(call, r, "path"); o.exists() && o.id != 0; o = o.operand(o.expr().X) {
			if name := o.nameOf(o.id); name == s.bare || name == s.bare+"Service" {
				return true
			} else if o.expr().Op != facts.Member {
				break
			}
		}
		return s.library == h.library
	})
	if i < 0 {
		return outcome{}
	}
	s, implementation := v.rpcs[i], v.eval(v.argument(call, r, "handler"))
	if unknown, isHole := implementation.(*hole); isHole {
		return outcome{open: unknown.open}
	}
	return outcome{commit: func(Site) {
		fields, _ := implementation.(record)
		if typ, ok := cmp.Or(fields.of, implementation).(instance); fields.items == nil && ok || fields.of != nil && ok {
			v.implement(s, index.Symbol(typ))
			return
		}
		for _, id := range fields.items {
			if route := s.routeNamed(fields.nameOf(id)); route != nil && !call.isTest {
				route.Handlers = append(route.Handlers, v.handlersOf(fields.operand(fields.Exprs[id].X), call)...)
			}
		}
	}}
}

func (s *rpcService) routeNamed(method string) *Route {
	for i := range s.routes {
		if plainRPC(path.Base(s.routes[i].Path)) == plainRPC(method) {
			return &s.routes[i]
		}
	}
	return nil
}

// implement makes the methods of a type the handlers of a service.
func (v *surveyor) implement(s *rpcService, typ index.Symbol) {
	if isTest(v.Path(typ.File)) {
		return
	}
	for i := range s.routes {
		route := &s.routes[i]
		name := path.Base(route.Path)
		found := v.functionsIn(typ, func(own string) bool { return plainRPC(own) == plainRPC(name) })
		if kind, _ := v.Traits(typ); found == nil && kind != facts.Extension {
			found = slices.DeleteFunc(v.methodNamed(typ, name), func(h Handler) bool { return v.isGenerated(h.In.File) })
		}
		route.Handlers = append(route.Handlers, found...)
	}
}

// addRPCs finds the types that extend a service's generated base, and adds the routes of all services.
func (v *surveyor) addRPCs() {
	for _, s := range v.rpcs {
		bases := fill(serverForms, s.bare)
		for _, file := range v.holding(append(bases, s.bare)...) {
			if v.Language(file).ID == "protobuf" || v.isGenerated(file) || !v.isOwn(file) {
				continue
			}
			f := v.frameOf(file)
			for id := range f.Decls {
				if slices.ContainsFunc(f.Items(f.Decls[id].Bases), func(base facts.ExprID) bool { return v.isServerBase(f.operand(base), s, bases) }) {
					typ := f.declared(facts.DeclID(id)).Symbol
					v.implement(s, typ)
					for _, heir := range v.Sites(typ, index.In, 1<<link.Inherits) {
						v.implement(s, heir.Other)
					}
				}
			}
		}
		v.Routes = append(v.Routes, s.routes...)
	}
}

// isServerBase also knows Cart::Service, of C++ and Ruby, and Rust's trait of the service's own name.
func (v *surveyor) isServerBase(base operand, s *rpcService, names []string) bool {
	name, x := base.nameOf(base.id), base.expr()
	holder := base.operand(x.X)
	if x.Op == facts.Member && holder.expr().Op == facts.Qualifier {
		holder = base.operand(holder.expr().X)
	}
	if !slices.Contains(names, name) && (name != "Service" || x.Op != facts.Member || base.nameOf(holder.id) != s.bare) && (name != s.bare || base.family != "rust") {
		return false
	}
	m := v.meaning(base, (*link.Inquiry).Type)
	return m.Sort != link.Declaration || v.isGenerated(m.File)
}
