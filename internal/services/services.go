// Package services finds what a snapshot's code serves and asks of other
// processes: routes, requests, channels and the environment variables it reads.
//
// Libraries are rows of a table. One evaluator follows the stored facts from each
// call that a row names to the strings and routers that it is given. What cannot
// be evaluated is counted, never guessed. A Map is built on first use, from the few
// files that the index nominates, and is reused while they stay the same. Use it under index.Guard.
package services

import (
	"goshawk/internal/index"
	"goshawk/internal/overlay"
)

// Site is a place in code.
type Site struct {
	// In is a file, or a declaration that is a node of the graph.
	In   index.Symbol
	Line uint32
}

// Protocol is the way in which a Route is asked for.
type Protocol string

// The protocols.
const (
	HTTP    Protocol = "http"
	GRPC    Protocol = "grpc"
	GraphQL Protocol = "graphql"
	TRPC    Protocol = "trpc"
)

// AnyMethod is the method of a route that takes all, or of a request whose own is not known.
const AnyMethod = "ANY"

// Route is something that the code serves.
type Route struct {
	Protocol Protocol
	// Method is in capitals: an HTTP method, AnyMethod, RPC, QUERY, MUTATION or SUBSCRIPTION.
	Method string
	// Path is "/users/{id}", "/shop.Cart/AddItem" for gRPC, "Query.user" for GraphQL or "user.byId" for tRPC.
	Path      string
	Framework string
	// Site is where the route is declared: for gRPC and GraphQL in the schema, if there is one.
	Site
	// Handlers run for it. For an anonymous function that is the declaration around it.
	Handlers []Handler
}

// Handler is code that runs for a route or channel.
type Handler struct {
	Site
	// EndLine is set for an anonymous function, which is only the lines from Line to there.
	EndLine uint32
	// Method is set for a function of a class that serves only the HTTP method that it is named for.
	Method string
}

// Name is the route's name in the graph.
func (r *Route) Name() string { return r.Method + " " + r.Path }

// Confidence says how well a request and a route were matched.
type Confidence string

// The degrees of confidence.
const (
	High   Confidence = "high"   // the method and the whole path agree, with one route
	Medium Confidence = "medium" // the method or the start of the URL is not known
	Low    Confidence = "low"    // only the end of the path agrees, or several services serve it
)

// Request is a call that asks for a route, of this project or another.
type Request struct {
	Site
	Protocol Protocol
	Method   string
	// Path has "{}" for each segment that is computed. It is empty if the URL could not be evaluated.
	Path string
	// Host, with any port, is set if the URL spells it. Env names the variables that it, or the URL's start, comes from.
	Host string
	Env  []string
	// OpenStart says that the URL starts with something unknown, which may hold more of the path.
	OpenStart bool
	Client    string
	// Routes indexes Map.Routes: those that the request may reach.
	Routes     []int
	Confidence Confidence
}

// Channel is a named event, topic or queue.
type Channel struct {
	// Transport is what carries it, such as kafka or events. Channels of one name differ by it.
	Transport, Name string
	// Scope is the prefix of the workspace's member that it cannot leave, if there is one.
	Scope    string
	Emitters []Site
	// Listeners are the calls that subscribe, with the lines of any anonymous callback, and the named callbacks.
	Listeners []Handler
}

// EnvRead is a place that reads an environment variable, itself or through a function of the project.
type EnvRead struct {
	Name string
	Site
}

// Map is all that one snapshot serves and asks for, in the order of paths and lines. It must not be changed.
type Map struct {
	Routes   []Route
	Requests []Request
	Channels []Channel
	// UnknownRoutes and UnknownChannels are the calls whose path or name could not be evaluated.
	UnknownRoutes, UnknownChannels []Site
}

// Of returns a snapshot's Map.
func Of(s *index.Snapshot) *Map { return overlay.Reuse(s, "routes", survey) }

// EnvReads returns, in the order of paths and lines, the reads of environment variables whose names are known.
func EnvReads(s *index.Snapshot) []EnvRead { return overlay.Reuse(s, "variables", surveyEnvironment) }
