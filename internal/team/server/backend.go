package server

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"goshawk/internal/settings"
	"goshawk/internal/team/bucket"
	"goshawk/internal/team/jobs"
	"goshawk/internal/team/node"
	"goshawk/internal/team/store"
	"goshawk/internal/team/telemetry"
)

// OpenStore opens the database that the settings name, which by default is a file in the data folder.
func OpenStore(ctx context.Context, config settings.Settings) (*store.Store, error) {
	return store.Open(ctx, databaseOf(config))
}

func databaseOf(config settings.Settings) string {
	return cmp.Or(config.Team.Database, filepath.Join(config.DataDir, "team", "team.db"))
}

// RequireStore fails if OpenStore would make a new file.
func RequireStore(config settings.Settings) error {
	if address := databaseOf(config); !strings.Contains(address, "://") {
		if _, err := os.Stat(address); err != nil {
			return fmt.Errorf("the team's database is not here (%w); run this with the server's settings", err)
		}
	}
	return nil
}

func openBucket(config settings.Settings) (bucket.Bucket, error) {
	if strings.Contains(config.Team.Bucket, "://") {
		return bucket.NewS3(config.Team.Bucket, config.Team.BucketKey, config.Team.BucketSecret)
	}
	return bucket.Folder(cmp.Or(config.Team.Bucket, filepath.Join(config.DataDir, "team", "objects"))), nil
}

// Backend is what servers and workers both stand on.
type Backend struct {
	config    settings.Team
	node      *node.Node
	log       *slog.Logger
	collector telemetry.Collector
	telemetry *telemetry.Recorder
}

// Open connects to the database and the bucket. The role, "server" or "worker", names the process's cache and its telemetry.
func Open(ctx context.Context, config settings.Settings, role, version string) (*Backend, error) {
	objects, err := openBucket(config)
	if err != nil {
		return nil, err
	}
	database, err := OpenStore(ctx, config)
	if err != nil {
		return nil, err
	}
	b := &Backend{config: config.Team, log: slog.New(slog.NewJSONHandler(os.Stderr, nil)),
		collector: telemetry.Collector{URL: config.Team.OTLPEndpoint, Headers: config.Team.OTLPHeaders}}
	budget := node.Budget{Bytes: config.CacheSize, Open: config.Team.OpenIndexes}
	if b.node, err = node.New(database, objects, filepath.Join(config.CacheDir, "team", role), budget, b.log); err != nil {
		_ = database.Close()
		return nil, err
	}
	if b.collector.URL != "" {
		b.telemetry = telemetry.New("goshawk-"+role, version, b.collector.Send)
	}
	return b, nil
}

// Close releases everything. All work must have stopped.
func (b *Backend) Close() {
	b.node.Close()
	b.telemetry.Close()
	_ = b.node.Store.Close() // every write was committed
}

// Worker returns what does the backend's jobs.
func (b *Backend) Worker() *jobs.Worker {
	return &jobs.Worker{Node: b.node, Timeout: time.Duration(b.config.JobSeconds) * time.Second, Log: b.log, Telemetry: b.telemetry}
}
