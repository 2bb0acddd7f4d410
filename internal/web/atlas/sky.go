package atlas

import (
	"cmp"
	"context"
	"math"
	"path"
	"slices"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
)

const (
	// maxBodies is the budget of one view.
	maxBodies = 16000
	// unseenPerBody is how many declarations cost as much to read as one does to show.
	unseenPerBody = 20
	// nearest is the least distance of an eye.
	nearest = 1e-6
)

// Eye is the point that is looked at, and how far away the viewer is. The whole sky has radius 1.
type Eye struct{ X, Y, Z, Distance float64 }

func (e Eye) point() ball { return ball{x: e.X, y: e.Y, z: e.Z} }

// Sky is what is in view of some projects, as columns with a row for each body.
// A body is a project, a folder, a file or a declaration. An open one is followed, later, by those inside it.
type Sky struct {
	Names []string `json:"names"`
	// Kinds are labels of the graph.
	Kinds []string `json:"kinds"`
	// Parents is -1 for a project.
	Parents []int `json:"parents"`
	// Lines is where a declaration starts, and how long anything else is.
	Lines []int `json:"lines"`
	// Places has x, y, z and a radius for each body.
	Places []float32 `json:"places"`
	// Edges and Crossings have two bodies and a count for each edge, the strongest first. Crossings join projects.
	Edges     []int `json:"edges"`
	Crossings []int `json:"crossings"`
	// Paths are those of the projects, whose bodies come first.
	Paths []string `json:"paths"`
}

// body is something in view that can be opened.
type body struct {
	ball
	number int
	of     *entry
}

// astronomer makes one view.
type astronomer struct {
	Sky
	g      *graph.Graph
	eye    Eye
	closed frontier[body]
	// bodyOf gives, by file, the innermost body in view that holds it, plus one.
	bodyOf []int32
	// stars gives the bodies of the declarations of the open files.
	stars map[index.Symbol]int
	open  []index.FileID
	// unseen counts the declarations of those files that are not shown.
	unseen int
}

// SkyOf lays out one galaxy for each project, in most detail near the eye. A body's place does not depend on the eye.
func SkyOf(ctx context.Context, s *index.Snapshot, eye Eye) (*Sky, error) {
	a := astronomer{g: graph.Of(s), eye: eye, bodyOf: make([]int32, s.Len()), stars: map[index.Symbol]int{}}
	a.eye.Distance = max(eye.Distance, nearest)
	a.Sky = Sky{Names: []string{}, Kinds: []string{}, Parents: []int{}, Lines: []int{}, Places: []float32{}, Paths: []string{}}
	projects := treeOf(s).projects
	for i, place := range ring(projects) {
		a.addEntry(projects[i], -1, place)
		a.Names[i], a.Paths = path.Base(a.Names[i]), append(a.Paths, projects[i].path)
	}
	for a.closed.Len() > 0 && len(a.Names)+a.unseen/unseenPerBody < maxBodies {
		if b := a.closed.take(); b.of.isFile() {
			a.openFile(b)
		} else {
			a.openFolder(b)
		}
	}
	return &a.Sky, a.join(ctx)
}

// ring sets the projects round the middle of the sky, far enough apart for the edges between them to show.
func ring(projects []*entry) []ball {
	if len(projects) == 1 {
		return []ball{{r: 1}}
	}
	largest := 1.0
	for _, p := range projects {
		largest = max(largest, mass(p))
	}
	step := 2 * math.Pi / float64(len(projects))
	room := 0.8 * math.Sin(step/2)
	balls := make([]ball, len(projects))
	for i, p := range projects {
		sin, cos := math.Sincos(step * float64(i))
		balls[i] = ball{x: cos / (1 + room), z: sin / (1 + room), r: room / (1 + room) * max(math.Sqrt(mass(p)/largest), 0.45)}
	}
	return balls
}

// mass grows more slowly than lines, so that a few huge generated files do not crowd out the rest.
func mass(e *entry) float64 { return math.Sqrt(float64(e.lines) * float64(len(e.files))) }

func (a *astronomer) add(name, kind string, parent, lines int, place ball) int {
	a.Names, a.Kinds, a.Parents, a.Lines = append(a.Names, name), append(a.Kinds, kind), append(a.Parents, parent), append(a.Lines, lines)
	a.Places = append(a.Places, float32(place.x), float32(place.y), float32(place.z), float32(place.r))
	return len(a.Names) - 1
}

func (a *astronomer) addEntry(e *entry, parent int, place ball) {
	kind := graph.FolderLabel
	if parent < 0 {
		kind = graph.ProjectLabel
	} else if e.isFile() {
		kind = graph.FileLabel
	}
	number := a.add(e.name, kind, parent, e.lines, place)
	for _, file := range e.files {
		a.bodyOf[file] = int32(number) + 1
	}
	inside := len(e.children)
	if e.isFile() {
		inside = a.g.File(e.files[0]).Symbols
	}
	if inside > 0 {
		away := max(place.distanceTo(a.eye.point())-place.r, 0)
		// What is opened first is what would look largest once it is open.
		apparent := place.r / math.Pow(float64(inside), 0.25) / (a.eye.Distance + away*away/a.eye.Distance)
		a.closed.add(body{place, number, e}, apparent)
	}
}

// tilt is the same for a name in every view.
func tilt(name string) float64 {
	sum := 0
	for _, c := range []byte(name) {
		sum = (sum*31 + int(c)) % 1009
	}
	return float64(sum)/1009 - 0.5
}

func (a *astronomer) openFolder(b body) {
	children := slices.Clone(b.of.children)
	slices.SortStableFunc(children, func(x, y *entry) int { return cmp.Compare(mass(y), mass(x)) })
	children = children[:min(len(children), maxEntries)]
	sizes := make([]float64, len(children))
	for i, child := range children {
		sizes[i] = mass(child)
	}
	lean := tilt(b.of.name)
	if b.of.path == "" {
		lean = 0
	}
	for i, place := range scatter(sizes) {
		a.addEntry(children[i], b.number, b.holds(place, lean))
	}
}

// openFile shows a file's longest declarations, other than fields.
func (a *astronomer) openFile(b body) {
	const maxStars = 300
	file := b.of.files[0]
	outline := a.g.Outline(file)
	var ids []facts.DeclID
	for id := range facts.DeclID(len(outline.Decls)) {
		if d := &outline.Decls[id]; id > 0 && d.IsNode() && d.Kind != facts.Field {
			ids = append(ids, id)
		}
	}
	length := func(id facts.DeclID) int { return int(outline.Decls[id].EndLine - outline.Decls[id].StartLine) }
	slices.SortFunc(ids, func(x, y facts.DeclID) int { return cmp.Or(length(y)-length(x), int(x)-int(y)) })
	sizes := make([]float64, min(len(ids), maxStars))
	for i := range sizes {
		sizes[i] = math.Sqrt(float64(length(ids[i]) + 2))
	}
	for i, place := range scatter(sizes) {
		d := &outline.Decls[ids[i]]
		a.stars[index.Symbol{File: file, Decl: ids[i]}] = a.add(outline.Path(ids[i]), d.Kind.Label(), b.number, int(d.StartLine), b.holds(place, tilt(b.of.name)))
	}
	a.open, a.unseen = append(a.open, file), a.unseen+len(outline.Decls)-len(sizes)
}
