package settings

import (
	"errors"
	"strings"
)

// Team holds the settings of a team server and of its clients. A project may set none of them.
type Team struct {
	// Remote is the server that a client asks, or empty.
	Remote, RemoteToken string

	// Database and Bucket are each an address, a path, or empty for the data folder.
	Database, Bucket, BucketKey, BucketSecret string
	URL, TLSCert, TLSKey                      string
	Issuer, ClientID, Claim                   string
	// Jobs has a server do a worker's jobs too.
	Jobs bool
	// Quota is in bytes, for each workspace; MaxWorkspaces and Rate are for each person.
	Quota                                                      int64
	MaxWorkspaces, Rate, OpenIndexes, TokenSeconds, JobSeconds int

	OTLPEndpoint string
	OTLPHeaders  []string
}

func defaultTeam() Team {
	return Team{Claim: "sub", Jobs: true, Quota: 4 << 30, MaxWorkspaces: 1000, Rate: 50, OpenIndexes: 256, TokenSeconds: 900, JobSeconds: 1800}
}

func teamKeys() []key {
	text := func(name, help string, place func(*Team) *string) key {
		return field(key{name: name, help: help}, func(s *Settings) *string { return place(&s.Team) }, parseText)
	}
	secret := func(name, help string, place func(*Team) *string) key {
		k := text(name, help, place)
		k.get = func(s *Settings) any { return masked(*place(&s.Team)) }
		return k
	}
	count := func(name, help string, most int, place func(*Team) *int) key {
		return field(key{name: name, help: help}, func(s *Settings) *int { return place(&s.Team) }, parseCount(1, most))
	}
	const day, plenty = 86_400, 10_000_000
	return []key{
		text("remote", "the address of a team server to ask, as `--remote`", func(t *Team) *string { return &t.Remote }),
		secret("remote_token", "an enrolment or bearer token, in place of `login`. If `remote` is set, no other server gets it", func(t *Team) *string { return &t.RemoteToken }),
		secret("team_database", "an SQLite file or a `postgres://` address, in place of `team/team.db` in the data folder. Each process opens up to 16 connections", func(t *Team) *string { return &t.Database }),
		text("team_bucket", "a folder, or a bucket's own address such as `https://host/bucket?region=eu-west-1`, in place of `team/objects` in the data folder", func(t *Team) *string { return &t.Bucket }),
		text("team_bucket_key", "the ID of the bucket's access key. No other credentials are looked for", func(t *Team) *string { return &t.BucketKey }),
		secret("team_bucket_secret", "that key's secret", func(t *Team) *string { return &t.BucketSecret }),
		text("team_url", "the address at which clients reach the team server, if not the one that it listens on", func(t *Team) *string { return &t.URL }),
		text("team_tls_cert", "the PEM file of its certificate chain", func(t *Team) *string { return &t.TLSCert }),
		text("team_tls_key", "the PEM file of its private key", func(t *Team) *string { return &t.TLSKey }),
		text("team_oidc_issuer", "the address of the OIDC provider", func(t *Team) *string { return &t.Issuer }),
		text("team_oidc_client_id", "Goshawk's public client at that provider", func(t *Team) *string { return &t.ClientID }),
		text("team_oidc_claim", "the claim that names a person", func(t *Team) *string { return &t.Claim }),
		field(key{name: "team_jobs", help: "whether the team server does a worker's jobs too"}, func(s *Settings) *bool { return &s.Team.Jobs }, parseBool),
		field(key{name: "team_quota", help: "the source that one workspace may hold, with everyone's edits. Its notes and traces may take as much again"},
			func(s *Settings) *int64 { return &s.Team.Quota }, parseSize(largestCache, "1024 TB")),
		count("team_max_workspaces", "the workspaces that one person may register", plenty, func(t *Team) *int { return &t.MaxWorkspaces }),
		count("team_rate", "one person's requests a second on each node, with bursts of four seconds' worth", plenty, func(t *Team) *int { return &t.Rate }),
		count("team_open_indexes", "the indexes that a node keeps open while idle, which bounds its memory", plenty, func(t *Team) *int { return &t.OpenIndexes }),
		count("team_token_lifetime_s", "seconds until an access token must be renewed", day, func(t *Team) *int { return &t.TokenSeconds }),
		count("team_job_timeout_s", "seconds that a job may take. That of a dead worker runs again after this", day, func(t *Team) *int { return &t.JobSeconds }),
		text("otlp_endpoint", "the OTLP/HTTP collector of a team server's telemetry", func(t *Team) *string { return &t.OTLPEndpoint }),
		field(key{name: "otlp_headers", help: "headers for it, each `NAME=VALUE`", get: func(s *Settings) any { return masked(strings.Join(s.Team.OTLPHeaders, "")) }},
			func(s *Settings) *[]string { return &s.Team.OTLPHeaders }, parseHeaders),
	}
}

func parseHeaders(value any) ([]string, error) {
	headers, err := parseList(value, ",")
	for _, header := range headers {
		if !strings.Contains(header, "=") {
			return nil, errors.New("expected each header as NAME=VALUE")
		}
	}
	return headers, err
}
