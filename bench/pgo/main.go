// Pgo indexes and questions some folders, and writes the CPU profile that guides the compiler.
//
//	go run ./pgo ../cmd/goshawk/default.pgo FOLDER...
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/pprof"

	"github.com/google/pprof/profile"

	"goshawk/internal/cli"
	"goshawk/internal/facts"
	"goshawk/internal/lang"
	"goshawk/internal/lang/sitter"
)

// commands are run in each folder, starting from an empty cache.
var commands = [][]string{
	{"index"},
	{"locate", "where is a failed request retried"},
	{"locate", "readFile"},
	{"locate", "free the buffer when the connection is closed"},
	{"grep", "timeout"},
	{"query", "MATCH (a)-[:CALLS]->(f) RETURN f.name, count(a) AS n ORDER BY n DESC LIMIT 5"},
	{"arch"},
}

func main() {
	if len(os.Args) < 3 {
		fmt.Fprintln(os.Stderr, "usage: pgo OUTPUT FOLDER...")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "pgo:", err)
		os.Exit(1)
	}
}

func run(output string, folders []string) (err error) {
	scratch, err := os.MkdirTemp("", "pgo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	for _, variable := range []string{"GOSHAWK_CACHE_DIR", "GOSHAWK_DATA_DIR"} {
		if err := os.Setenv(variable, scratch); err != nil {
			return err
		}
	}
	var recorded bytes.Buffer
	if err := pprof.StartCPUProfile(&recorded); err != nil {
		return err
	}
	for _, folder := range folders {
		if err := errors.Join(ask(folder), readAsWorker(os.DirFS(folder))); err != nil {
			return fmt.Errorf("%s: %w", folder, err)
		}
	}
	pprof.StopCPUProfile()
	return write(output, recorded.Bytes())
}

func ask(folder string) error {
	for _, command := range commands {
		if status := cli.Main(append(command, "--repo", folder)); status != 0 {
			return fmt.Errorf("%s ended with status %d", command[0], status)
		}
	}
	return nil
}

// readAsWorker does the work of the parser workers, which are other processes and so are not profiled.
func readAsWorker(folder fs.FS) error {
	var parser sitter.Parser
	var builder facts.Builder
	defer parser.Close()
	return fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := fs.ReadFile(folder, path)
		if grammar := (lang.Detector{}).Detect(path, text).Grammar(); grammar != nil && len(text) > 0 {
			builder.Reset(text)
			parser.Read(grammar, &builder)
		}
		return err
	})
}

// write keeps what the compiler reads, the last call of each sample, and so no path of this machine.
func write(output string, recorded []byte) error {
	p, err := profile.ParseData(recorded)
	if err != nil {
		return err
	}
	for _, sample := range p.Sample {
		sample.Location = sample.Location[:min(2, len(sample.Location))]
	}
	for _, location := range p.Location {
		location.Mapping, location.Address = nil, 0
	}
	for _, function := range p.Function {
		function.Filename = ""
	}
	p.Mapping, p.TimeNanos = nil, 0
	var encoded bytes.Buffer
	if err := p.Compact().Write(&encoded); err != nil {
		return err
	}
	return os.WriteFile(output, encoded.Bytes(), 0o600)
}
