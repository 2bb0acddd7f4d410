// Package jobs is the team server's background work, on River's queue:
// indexing shared trees and sweeping what is no longer needed. Each job may run
// twice or late. No answer depends on one, as a node indexes whatever it finds missing.
package jobs

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"path/filepath"
	"time"

	"github.com/riverqueue/river"

	"goshawk/internal/index"
	"goshawk/internal/project"
	"goshawk/internal/team/node"
	"goshawk/internal/team/store"
	"goshawk/internal/team/telemetry"
)

// Queue adds jobs.
type Queue struct{ river *river.Client[*sql.Tx] }

// NewQueue returns the queue in a database.
func NewQueue(database *store.Store) (*Queue, error) {
	client, err := river.NewClient(database.Jobs, &river.Config{Logger: slog.New(slog.DiscardHandler)})
	return &Queue{client}, err
}

// Index asks for a workspace's shared tree to be indexed, if the transaction commits. That may be nil.
func (q *Queue) Index(ctx context.Context, tx *sql.Tx, workspace string) (err error) {
	if tx == nil {
		_, err = q.river.Insert(ctx, indexJob{workspace}, nil)
	} else {
		_, err = q.river.InsertTx(ctx, tx, indexJob{workspace}, nil)
	}
	return err
}

type indexJob struct {
	Workspace string `json:"workspace"`
}

func (indexJob) Kind() string { return "index" }

type sweepJob struct{}

func (sweepJob) Kind() string { return "sweep" }

// Worker does jobs.
type Worker struct {
	Node *node.Node
	// Timeout bounds a job. One whose worker has died is run again soon after that.
	Timeout   time.Duration
	Log       *slog.Logger
	Telemetry *telemetry.Recorder
}

// Indexing uses every core, so a second job only fills the waits of the first.
const jobsAtOnce = 2

// Run works until the context ends, and then lets the jobs under way finish for a while.
func (w *Worker) Run(ctx context.Context) error {
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[indexJob]) error {
		return w.observe(ctx, job.Kind, job.Args.Workspace, func() error { return w.index(ctx, job.Args.Workspace) })
	}))
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[sweepJob]) error {
		return w.observe(ctx, job.Kind, "", func() error { return w.Sweep(ctx, time.Now()) })
	}))
	hourly := river.NewPeriodicJob(river.PeriodicInterval(time.Hour),
		func() (river.JobArgs, *river.InsertOpts) { return sweepJob{}, &river.InsertOpts{MaxAttempts: 1} }, &river.PeriodicJobOpts{RunOnStart: true})
	client, err := river.NewClient(w.Node.Store.Jobs, &river.Config{
		Workers: workers, PeriodicJobs: []*river.PeriodicJob{hourly},
		Queues:     map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: jobsAtOnce}},
		JobTimeout: w.Timeout, RescueStuckJobsAfter: w.Timeout + time.Second, SoftStopTimeout: 20 * time.Second,
		MaxAttempts: 10, PollOnly: true, FetchCooldown: 10 * time.Millisecond,
		Logger: slog.New(warningsOnly{w.Log.Handler()}),
	})
	if err != nil {
		return err
	}
	if err := client.Start(ctx); err != nil && ctx.Err() == nil {
		return err
	}
	<-client.Stopped()
	return nil
}

type warningsOnly struct{ slog.Handler }

func (warningsOnly) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

func (w *Worker) observe(ctx context.Context, kind, workspace string, work func() error) error {
	_, span := w.Telemetry.Start(ctx, telemetry.Internal)
	log := w.Log.With("job", kind, "workspace", workspace)
	log.Info("job started")
	err := work()
	if err != nil {
		log.Error("job failed", "error", err)
	} else {
		log.Info("job done")
	}
	span.End(telemetry.Outcome{Operation: "job " + kind, Workspace: workspace, Failed: err != nil})
	return err
}

func (w *Worker) index(ctx context.Context, workspace string) error {
	database := w.Node.Store
	shared, found, err := database.Checkout(ctx, workspace, "", "")
	if !found {
		return err
	}
	open, release, err := w.Node.Open(ctx, shared)
	if err != nil {
		return err
	}
	defer release()
	object := fmt.Sprintf("indexes/%s-%s-%s", workspace, shared.TreeID, filepath.Base(open.IndexDir()))
	if done, err := w.isStored(ctx, workspace, object); done || err != nil {
		return err
	}
	spool, discard, err := w.Node.Spool()
	if err != nil {
		return err
	}
	defer discard()
	var artifact store.Artifact
	err = open.View(ctx, project.Need{}, func(s *index.Snapshot) error {
		totals := s.Totals()
		artifact = store.Artifact{Object: object, Files: totals.Files, Symbols: totals.Symbols, IndexBytes: totals.IndexBytes}
		_, err := spool.Seek(0, io.SeekStart)
		return errors.Join(err, spool.Truncate(0), open.Export(ctx, s, spool))
	})
	if err != nil {
		return err
	}
	if err := w.Node.Put(ctx, object, spool); err != nil {
		return err
	}
	unneeded, err := database.SetArtifact(ctx, workspace, shared.TreeID, artifact)
	if err == nil && unneeded != "" {
		err = w.Node.Bucket.Delete(ctx, unneeded)
	}
	return err
}

// isStored asks the bucket too, as a restored one may lack what the database names.
func (w *Worker) isStored(ctx context.Context, workspace, object string) (bool, error) {
	if named, err := w.Node.Store.ArtifactObject(ctx, workspace); named != object {
		return false, err
	}
	stored, err := w.Node.Bucket.Get(ctx, object)
	return err == nil && stored.Close() == nil, nil
}

// Sweep removes what nothing has needed for a while, as of some time.
func (w *Worker) Sweep(ctx context.Context, now time.Time) error {
	workspaces, err := w.Node.Store.Expire(ctx, now)
	for _, workspace := range workspaces {
		if ctx.Err() == nil {
			err = errors.Join(err, w.sweepWorkspace(ctx, workspace, now))
		}
	}
	return errors.Join(err, w.Node.Store.SweepObjects(ctx, now, w.Node.Bucket.Delete))
}

func (w *Worker) sweepWorkspace(ctx context.Context, workspace string, now time.Time) error {
	trees, err := w.Node.Store.Trees(ctx, workspace)
	if err != nil {
		return err
	}
	needed, read := map[string]bool{}, map[string]bool{}
	for _, tree := range trees {
		hashes := tree.Contents(nil)
		if !read[tree.Base] {
			base, err := w.Node.Manifest(ctx, workspace, tree.Base)
			if err != nil {
				return err
			}
			hashes, read[tree.Base] = tree.Contents(base), true
		}
		for _, hash := range hashes {
			needed[hash] = true
		}
	}
	return w.Node.Store.SweepContents(ctx, workspace, needed, now)
}
