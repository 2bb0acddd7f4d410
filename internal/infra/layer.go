package infra

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"goshawk/internal/index"
	"goshawk/internal/manifest"
	"goshawk/internal/overlay"
	"goshawk/internal/source"
)

// The labels of the layer's nodes.
const (
	ResourceLabel = "Resource"
	EnvVarLabel   = "EnvVar"
)

const dependsOn, configures, reads = "DEPENDS_ON", "CONFIGURES", "READS"

// builder turns a model into a layer.
type builder struct {
	*model
	overlay.Layer
	ends map[*placed]overlay.End
	// shared has the nodes that no file defines, by qualified name.
	shared map[string]overlay.End
}

// Layer returns a snapshot's resources and environment variables, for its graph.
func Layer(s *index.Snapshot) *overlay.Layer {
	layer, _ := index.Kept(s, "resources", func() (*overlay.Layer, error) { return buildLayer(s), nil })
	return layer
}

func buildLayer(s *index.Snapshot) *overlay.Layer {
	defer overlay.Begin(s, "finding resources", 0).End()
	b := &builder{model: modelOf(s), ends: map[*placed]overlay.End{}, shared: map[string]overlay.End{}}
	twins := map[string]int{}
	for _, p := range b.all {
		qualified := p.path + "::" + p.kind + "/" + b.nameOf(p)
		if twins[qualified]++; twins[qualified] > 1 {
			qualified += fmt.Sprint("#", twins[qualified])
		}
		properties := map[string]any{"kind": p.kind, "tool": p.tool}
		if p.namespace != "" {
			properties["namespace"] = p.namespace
		}
		b.ends[p] = b.Add(overlay.Node{Label: ResourceLabel, Name: b.nameOf(p), QualifiedName: qualified,
			File: p.file, StartLine: p.start, EndLine: p.end, Properties: properties})
	}
	builds := b.builds()
	for _, p := range b.all {
		b.linkResource(p, builds)
		b.linkSettings(p)
	}
	for _, read := range variableReads(s) {
		b.join(overlay.End{Code: read.In}, reads, b.variable(read.Name, read.In.File, int(read.Line)), int(read.Line))
	}
	b.linkManifests()
	return new(b.Layer) // a copy, so that the builder is not kept
}

// nameOf names after its file or folder a resource that has no name of its own.
func (m *model) nameOf(p *placed) string {
	if p.tool == dotenv {
		return path.Base(p.path)
	}
	return cmp.Or(strings.ReplaceAll(p.name, unrendered, "{{}}"), path.Base(path.Join(m.Root(), source.Parent(p.path))))
}

func (b *builder) join(from overlay.End, edgeType string, to overlay.End, line int) {
	if from != to {
		b.Edges = append(b.Edges, overlay.Edge{From: from, To: to, Type: edgeType, Line: uint32(line)})
	}
}

// share returns a node that all the files have in common. It stands where it is first mentioned, outside tests if it can.
func (b *builder) share(node overlay.Node, line int) overlay.End {
	end, known := b.shared[node.QualifiedName]
	isTest := func(file index.FileID) bool { return source.RoleOf(b.Path(file)).Has(source.Test) }
	if node.StartLine, node.EndLine = line, line; !known {
		end = b.Add(node)
		b.shared[node.QualifiedName] = end
	} else if first := &b.Nodes[end.Own-1]; isTest(first.File) && !isTest(node.File) {
		*first = node
	}
	return end
}

func (b *builder) variable(name string, file index.FileID, line int) overlay.End {
	return b.share(overlay.Node{Label: EnvVarLabel, Name: name, QualifiedName: "env:" + name, File: file}, line)
}

// outside returns something that the files need and do not hold.
func (b *builder) outside(kind, tool, key string, name mention, file index.FileID) overlay.End {
	return b.share(overlay.Node{Label: ResourceLabel, Name: name.name, QualifiedName: key, File: file,
		Properties: map[string]any{"kind": kind, "tool": tool, "is_external": true}}, name.line)
}

func (b *builder) linkResource(p *placed, builds *builds) {
	from := b.ends[p]
	for _, r := range p.references {
		targets := b.targets(p, r)
		for _, target := range targets {
			b.join(from, dependsOn, b.ends[target], r.line)
		}
		if len(targets) == 0 && r.kind == chartKind {
			b.join(from, dependsOn, b.outside(chartKind, helm, "chart:"+r.name, r.mention, p.file), r.line)
		}
	}
	for _, workload := range b.selected(p) {
		b.join(from, dependsOn, b.ends[workload], p.start)
	}
	if c := b.chartAround(p.path); c != nil && p.tool == helm {
		for _, whole := range b.at(c.folder + "Chart.yaml") {
			b.join(b.ends[whole], dependsOn, from, 0)
		}
	}
	images := p.images
	if recipe, _ := builds.of(p); recipe != nil {
		b.join(from, dependsOn, b.ends[recipe], p.start)
		images = images[min(1, len(images)):]
	}
	for _, image := range images {
		image.name, _ = expand(image.name)
		if image.name = repositoryOf(image.name); !strings.Contains(image.name, "\x00") && !strings.Contains(image.name, unrendered) {
			b.join(from, dependsOn, b.outside("Image", docker, "image:"+image.name, image, p.file), image.line)
		}
	}
}

func (b *builder) linkSettings(p *placed) {
	if p.kind == configMap || p.kind == secret { // whose keys are variables only where a pod takes them
		return
	}
	for _, s := range b.environment(p) {
		if strings.Contains(s.name, unrendered) {
			continue
		}
		variable := b.variable(s.name, s.in.file, s.line)
		b.join(b.ends[s.in], configures, variable, s.line)
		if s.in != p {
			b.join(b.ends[p], configures, variable, 0)
		}
	}
}

// requirements is what one manifest says.
type requirements struct {
	publishes string
	requires  []mention
}

type requirementsKey struct{ *manifest.Format }

// linkManifests joins each to the manifests that publish what it requires, or else to a Library.
func (b *builder) linkManifests() {
	type found struct {
		requirements
		format *manifest.Format
		file   index.FileID
	}
	var all []found
	publishers := map[string][]index.FileID{}
	for file := range index.FileID(b.Len()) {
		format := manifest.For(path.Base(b.Path(file)))
		if format == nil || !b.Indexed(file) {
			continue
		}
		said := index.FileMemo(b.Snapshot, file, requirementsKey{format}, func() requirements { return readManifest(format, b.Text(file)) })
		all = append(all, found{said, format, file})
		if key := format.Key(said.publishes); said.publishes != "" && !isAside(b.Path(file)) {
			publishers[key] = append(publishers[key], file)
		}
	}
	for _, f := range all {
		from := overlay.End{Code: index.Symbol{File: f.file}}
		for _, needed := range f.requires {
			key := f.format.Key(needed.name)
			if own := publishers[key]; len(own) == 1 {
				b.join(from, dependsOn, overlay.End{Code: index.Symbol{File: own[0]}}, needed.line)
			} else {
				b.join(from, dependsOn, b.outside("Library", f.format.Ecosystem, key, needed, f.file), needed.line)
			}
		}
	}
}

var manifestWord = lazily(`[\w@][\w@./-]*`)

func readManifest(format *manifest.Format, text []byte) requirements {
	firstLines, number := map[string]int{}, 0
	for line := range strings.Lines(string(text)) {
		number++
		for _, word := range manifestWord().FindAllString(line, -1) {
			firstLines[word] = cmp.Or(firstLines[word], number)
		}
	}
	said := requirements{publishes: format.Publishes(text)}
	for _, name := range format.Requires(text) {
		said.requires = append(said.requires, mention{name, max(1, firstLines[name[strings.LastIndexByte(name, ':')+1:]])})
	}
	return said
}
