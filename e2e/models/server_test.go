//go:build integration

// Package models tests Goshawk against a real llama-server. .ci/suites/models installs what it needs.
package models

import (
	"bytes"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"goshawk/internal/model"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startServer serves one of the suite's models until the test ends, and returns its address and a client.
func startServer(t *testing.T, file string, flags ...string) (string, *model.Client) {
	t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	port := strconv.Itoa(free.Addr().(*net.TCPAddr).Port)
	check(t, free.Close())
	server := exec.Command(os.Getenv("E2E_LLAMA_SERVER"), append(flags, "--model", filepath.Join(os.Getenv("E2E_MODELS"), file),
		"--host", "127.0.0.1", "--port", port, "--threads", "1", "--parallel", "1", "--api-key", serverKey)...)
	var log bytes.Buffer
	server.Env, server.Stderr = []string{"HOME=" + t.TempDir(), "MKL_NUM_THREADS=1", "OMP_NUM_THREADS=1"}, &log
	check(t, server.Start())
	ended := make(chan struct{})
	go func() { _ = server.Wait(); close(ended) }()
	t.Cleanup(func() { _ = server.Process.Kill(); <-ended })

	address := "http://localhost:" + port + "/v1"
	client, err := model.New(model.Options{BaseURL: address, Key: serverKey, Timeout: 5 * time.Minute})
	check(t, err)
	t.Cleanup(client.Close)
	for {
		if _, err := client.Models(t.Context()); err == nil {
			return address, client
		}
		select {
		case <-ended:
			t.Fatalf("the server ended:\n%s", &log)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

const serverKey = "key-for-tests"
