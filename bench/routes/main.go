// Routes scores the HTTP routes that Goshawk finds in applications against an OpenAPI
// specification that they implement, and times the first use of each one's service map.
//
//	go run ./routes -spec openapi.yml -base /api APP...
//	go run ./routes -spec openapi.yml -clients APP...    scores the requests of front ends
//	go run ./routes APP...                               lists what is found
//
// An APP written DIR=BASE has a base path of its own. Routes in tests, and those that
// come from an application's own copy of a specification, are left out.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"goshawk/internal/index"
	"goshawk/internal/project"
	"goshawk/internal/services"
	"goshawk/internal/settings"
	"goshawk/internal/source"
)

var (
	specFile = flag.String("spec", "", "the OpenAPI file that the applications implement")
	base     = flag.String("base", "", "the path under which they serve it")
	clients  = flag.Bool("clients", false, "score requests rather than routes")
)

type endpoint struct{ method, shape string }

type score struct{ right, found, covered, wanted int }

func (s score) String() string {
	return fmt.Sprintf("precision %d/%d = %.1f%%, recall %d/%d = %.1f%%", s.right, s.found, 100*float64(s.right)/float64(max(s.found, 1)),
		s.covered, s.wanted, 100*float64(s.covered)/float64(max(s.wanted, 1)))
}

func main() {
	flag.Parse()
	wanted, err := readSpecification(*specFile)
	if err != nil {
		log.Fatal(err)
	}
	var total score
	for _, app := range flag.Args() {
		dir, own, hasOwn := strings.Cut(app, "=")
		if !hasOwn {
			own = *base
		}
		err := view(dir, func(s *index.Snapshot) {
			start := time.Now()
			m := services.Of(s)
			fmt.Printf("%s: %d files, %d routes, %d requests, %d channels in %v\n", filepath.Base(dir), s.Len(), len(m.Routes), len(m.Requests), len(m.Channels), time.Since(start).Round(time.Millisecond))
			if wanted == nil {
				list(s, m)
				return
			}
			one := compare(endpoints(s, m), wanted, own)
			total = score{total.right + one.right, total.found + one.found, total.covered + one.covered, total.wanted + one.wanted}
		})
		if err != nil {
			log.Fatal(err)
		}
	}
	if wanted != nil {
		fmt.Println("all:", total)
	}
}

func readSpecification(path string) (wanted []endpoint, err error) {
	if path == "" {
		return nil, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var spec struct{ Paths map[string]map[string]any }
	err = yaml.Unmarshal(text, &spec)
	for _, path := range slices.Sorted(maps.Keys(spec.Paths)) {
		for _, method := range []string{"get", "post", "put", "patch", "delete"} {
			if spec.Paths[path][method] != nil {
				wanted = append(wanted, endpoint{strings.ToUpper(method), services.Shape(path)})
			}
		}
	}
	return wanted, err
}

func view(dir string, read func(*index.Snapshot)) error {
	cache, err := os.MkdirTemp("", "routes")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(cache) }()
	root, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	p, err := project.Open(root, settings.Settings{CacheDir: cache}, project.Options{})
	if err != nil {
		return err
	}
	defer p.Close()
	return p.View(context.Background(), project.Need{}, func(s *index.Snapshot) error { read(s); return nil })
}

func endpoints(s *index.Snapshot, m *services.Map) (found []endpoint) {
	add := func(site services.Site, protocol services.Protocol, method, path string) {
		e := endpoint{method, services.Shape(path)}
		if protocol == services.HTTP && path != "" && !source.RoleOf(s.Path(site.In.File)).Has(source.Test) && !slices.Contains(found, e) {
			found = append(found, e)
		}
	}
	for _, r := range m.Routes {
		if !*clients && r.Framework != "openapi" {
			add(r.Site, r.Protocol, r.Method, r.Path)
		}
	}
	for _, r := range m.Requests {
		if *clients {
			add(r.Site, r.Protocol, r.Method, r.Path)
		}
	}
	return found
}

// compare prints the differences. A route that takes any method agrees with each operation of its path.
func compare(found, wanted []endpoint, base string) score {
	agree := func(f, w endpoint) bool {
		return f.shape == base+w.shape && (f.method == w.method || f.method == services.AnyMethod)
	}
	s := score{found: len(found), wanted: len(wanted)}
	for _, f := range found {
		if slices.ContainsFunc(wanted, func(w endpoint) bool { return agree(f, w) }) {
			s.right++
		} else {
			fmt.Println("  not specified:", f.method, f.shape)
		}
	}
	for _, w := range wanted {
		if slices.ContainsFunc(found, func(f endpoint) bool { return agree(f, w) }) {
			s.covered++
		} else {
			fmt.Println("  not found:", w.method, base+w.shape)
		}
	}
	fmt.Println(" ", s)
	return s
}

func list(s *index.Snapshot, m *services.Map) {
	at := func(site services.Site) string { return fmt.Sprintf("%s:%d", s.Path(site.In.File), site.Line) }
	for _, r := range m.Routes {
		fmt.Print("  route ", r.Name(), " ", r.Framework, " ", at(r.Site))
		for _, h := range r.Handlers {
			fmt.Print(" -> ", s.Path(h.In.File), "::", s.Outline(h.In.File).Path(h.In.Decl))
		}
		fmt.Println()
	}
	for _, r := range m.Requests {
		fmt.Println("  request", r.Method, r.Path, r.Client, r.Host, r.Env, at(r.Site), len(r.Routes), r.Confidence)
	}
	for _, c := range m.Channels {
		fmt.Println("  channel", c.Transport, c.Name, len(c.Emitters), len(c.Listeners))
	}
	for _, site := range slices.Concat(m.UnknownRoutes, m.UnknownChannels) {
		fmt.Println("  unresolved", at(site))
	}
}
