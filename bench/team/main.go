//go:build linux

// Team measures one team server under many workspaces and clients on loopback, and prints a Markdown table.
//
//	go run ./team -goshawk ../goshawk [-workspaces 200] [-clients 64] [-time 20s] [FOLDER...]
//
// The workspaces take turns at the folders, by default parts of Go's own library. Each has an owner
// of its own, so none shares content with another. The server is the embedded one, unless
// GOSHAWK_TEAM_ variables name an empty database and bucket. Run it on an idle machine.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"goshawk/internal/notes"
	"goshawk/internal/settings"
	"goshawk/internal/team/client"
	"goshawk/internal/team/store"
	"goshawk/internal/team/wire"
	"goshawk/internal/tools"
)

// workspace is one that has been uploaded.
type workspace struct {
	id, token string
	// tree is what its owner uploaded, and clean names that checkout in a call.
	tree  wire.Tree
	clean map[string]wire.Checkout
	// functions are what questions ask about.
	functions []function
}

type function struct {
	Name      string `json:"name"`
	Qualified string `json:"qualified_name"`
	Path      string `json:"file_path"`
	Line      int    `json:"start_line"`
}

type bench struct {
	server     *server
	store      *store.Store
	workspaces []workspace
}

func main() {
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "team:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	goshawk := flag.String("goshawk", "goshawk", "the built binary")
	workspaces, clients := flag.Int("workspaces", 200, "workspaces to upload"), flag.Int("clients", 64, "clients that ask at once")
	duration := flag.Duration("time", 20*time.Second, "how long each load lasts")
	flag.Parse()
	folders, err := corpora(flag.Args())
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "goshawk-team-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	b := &bench{server: &server{binary: *goshawk, dir: scratch}, workspaces: make([]workspace, *workspaces)}
	if err := b.server.start(); err != nil {
		return err
	}
	defer b.server.stop()
	if b.store, err = store.Open(ctx, b.server.database()); err != nil {
		return err
	}
	defer b.store.Close()

	fmt.Println("| Measure | Result |\n|---|---|")
	for _, step := range []func() error{
		func() error { return b.upload(ctx, folders) },
		b.askCold,
		func() error { return b.load(ctx, 1, *duration/4) },
		func() error { return b.load(ctx, *clients, *duration) },
		func() error { return b.askAll(ctx) },
	} {
		if err := step(); err != nil {
			return fmt.Errorf("%w\n%s", err, b.server.lastWords())
		}
	}
	return nil
}

func corpora(given []string) (folders []string, err error) {
	if len(given) == 0 {
		root, err := exec.Command("go", "env", "GOROOT").Output()
		if err != nil {
			return nil, err
		}
		for name := range strings.FieldsSeq("net/http go/types encoding/json database text html/template image/draw testing log") {
			given = append(given, filepath.Join(strings.TrimSpace(string(root)), "src", name))
		}
	}
	for _, folder := range given {
		if folder, err = filepath.Abs(folder); err != nil {
			return nil, err
		}
		folders = append(folders, folder)
	}
	return folders, nil
}

func report(measure, format string, a ...any) {
	fmt.Printf("| %s | %s |\n", measure, fmt.Sprintf(format, a...))
}

func megabytes[N int | int64](bytes N) float64 { return float64(bytes) / 1e6 }

// upload sets up each workspace with the real client, and waits until the server has stored every index.
func (b *bench) upload(ctx context.Context, folders []string) error {
	started := time.Now()
	var group errgroup.Group
	group.SetLimit(4)
	for i := range b.workspaces {
		group.Go(func() error { return b.setUp(ctx, i, folders[i%len(folders)]) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var source int64
	for indexed := 0; indexed < len(b.workspaces); time.Sleep(time.Second / 2) {
		usages, err := b.store.Usages(ctx)
		if err != nil {
			return err
		}
		indexed, source = 0, 0
		for _, usage := range usages {
			if source += usage.Bytes; usage.Indexed {
				indexed++
			}
		}
	}
	cpu := b.server.cpu()
	report("Source", "%d workspaces, %.0f MB", len(b.workspaces), megabytes(source))
	report("Uploading, indexing and storing all", "%.0f s; %.0f CPU-s on the server, %.1f MB per CPU-s", time.Since(started).Seconds(), cpu, megabytes(source)/cpu)
	report("Disk", "bucket %.0f MB, database %.0f MB, a full cache %.0f MB",
		megabytes(b.server.size("data/team/objects")), megabytes(b.server.size("data/team/team.db")), megabytes(b.server.size("cache")))
	return nil
}

func (b *bench) setUp(ctx context.Context, i int, folder string) (err error) {
	w, owner := &b.workspaces[i], fmt.Sprint("owner", i)
	if _, w.token, err = b.store.StartSession(ctx, store.Caller{Person: owner}, wire.Access, time.Hour); err != nil {
		return err
	}
	remote, err := client.New(b.server.url, settings.Settings{DataDir: filepath.Join(b.server.dir, owner), Team: settings.Team{RemoteToken: w.token}}, false, "bench")
	if err != nil {
		return err
	}
	defer remote.Close()
	registration, err := remote.Setup(ctx, tools.Setup{Root: folder, Identity: notes.Identity{RepoID: "dir:" + owner}, Untracked: new(true)})
	if err != nil {
		return err
	}
	checkout, _, err := b.store.Newest(ctx, registration.Workspace, owner)
	w.id, w.tree = checkout.Workspace, checkout.Tree
	w.clean = map[string]wire.Checkout{w.id: {ID: checkout.ID, Tree: checkout.TreeID}}
	return err
}
