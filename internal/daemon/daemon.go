// Package daemon is the optional process that keeps projects open and watched, so
// that a command need not compare every file's stamp. A command that finds no
// daemon, or loses it, does the work itself and gives the same answer.
//
// A daemon listens on a socket in the user's private data folder. The socket's name
// stands for one build and one environment, so that it only ever answers as the
// caller would have. It speaks HTTP:
//
//	GET  /status  a JSON Status; the same in every version
//	POST /stop    the same in every version
//	POST /call    a call in gob, answered by a stream of events
package daemon

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"goshawk/internal/index"
	"goshawk/internal/project"
	"goshawk/internal/settings"
	"goshawk/internal/tools"
)

// keyPolicy is kept by environment, which leaves keys out, and by Serves.
const keyPolicy = "it holds no key; a call that may need one runs in the caller's own process"

// Status describes a running daemon.
type Status struct {
	PID       int       `json:"pid"`
	Version   string    `json:"version"`
	Started   time.Time `json:"started_at"`
	Socket    string    `json:"socket"`
	Calls     int64     `json:"calls"`
	Projects  []string  `json:"projects"`
	KeyPolicy string    `json:"key_policy"`
	// Stuck is set if it is there but did not answer in time. Only its socket is then known.
	Stuck bool `json:"stuck,omitempty"`
	// Ours is set if it is this program's, for this environment.
	Ours bool `json:"serves_this_command"`
}

// Call is a run of a tool, with what the command line knows of its caller.
type Call struct {
	// ID is that of the [tools.Request], which the caller runs itself if it is cut off.
	ID, Tool      string
	Arguments     json.RawMessage
	WorkDir, Repo string
	Form          tools.Form
}

// event is progress, or the end of a call.
type event struct {
	Progress *index.Progress
	Answer   *tools.Rendered
	Failure  string
	BadUsage bool
}

func folder(config settings.Settings) string { return filepath.Join(config.DataDir, "run") }

const socketSuffix = ".sock"

func socketPath(config settings.Settings) string {
	identity := project.BuildIdentity() ^ xxh3.HashString(strings.Join(environment(config), "\x00"))
	return filepath.Join(folder(config), fmt.Sprintf("%016x%s", identity, socketSuffix))
}

// environment returns the variables that bear on answers, with folders made absolute.
func environment(config settings.Settings) []string {
	file, _ := filepath.Abs(config.ConfigFile)
	shaping := append(variables("HOME=", "USERPROFILE=", "XDG_CONFIG_HOME=", "GIT_CONFIG_"),
		"GOSHAWK_CONFIG="+file, "GOSHAWK_CACHE_DIR="+config.CacheDir, "GOSHAWK_DATA_DIR="+config.DataDir)
	for _, v := range config.Values() {
		if value, set := os.LookupEnv(v.Origin); set && v.Key != "cache_dir" && v.Key != "data_dir" {
			shaping = append(shaping, v.Origin+"="+value)
		}
	}
	slices.Sort(shaping)
	return shaping
}

// variables returns those of this process that start in one of some ways, whatever their case.
func variables(prefixes ...string) []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(variable), prefix) })
	})
}
