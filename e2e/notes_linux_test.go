package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// writeNotes has one server record notes, and returns their bodies by the IDs that it acknowledged. If
// doomed, the server is killed after its first note, in the middle of writing another.
func (s sandbox) writeNotes(name string, count int, doomed bool) map[string]string {
	server := s.command(binary, "serve")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "e2e"}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}}).
		Connect(s.Context(), &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		s.Error(err)
		return nil
	}
	defer session.Close()
	var killer sync.WaitGroup
	defer killer.Wait()
	acknowledged, random := map[string]string{}, rand.New(rand.NewPCG(1, uint64(len(name))))
	for i := 0; i < count || doomed; i++ {
		body := strings.Repeat(fmt.Sprint(name, " ", i, "\n"), 1+random.IntN(5000)) // up to a dozen pages
		result, err := session.CallTool(s.Context(), &mcp.CallToolParams{Name: "record_memory",
			Arguments: object{"kind": "signal", "title": name, "body": body, "format": "json"}})
		if err != nil && doomed && i > 0 {
			break
		}
		var answer struct{ ID string }
		if err != nil || json.Unmarshal([]byte(result.Content[0].(*mcp.TextContent).Text), &answer) != nil {
			s.Errorf("%s: note %d was refused: %v", name, i, err)
			break
		}
		if acknowledged[answer.ID] = body; doomed && i == 0 {
			killer.Go(func() {
				s.awaitWrite(server.Process.Pid)
				_ = server.Process.Kill()
			})
		}
	}
	return acknowledged
}

// awaitWrite returns when a process holds SQLite's lock for writing, and has begun its journal.
func (s sandbox) awaitWrite(pid int) {
	const reservedByte = 0x40000001
	file, err := os.Open(filepath.Join(s.dir, "data", "notes.db"))
	if err != nil {
		s.Error(err)
		return
	}
	defer file.Close()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Microsecond) {
		lock := syscall.Flock_t{Type: syscall.F_WRLCK, Start: reservedByte, Len: 1}
		if _, err := os.Stat(file.Name() + "-journal"); err == nil && syscall.FcntlFlock(file.Fd(), syscall.F_GETLK, &lock) == nil && int(lock.Pid) == pid {
			return
		}
	}
	s.Error("the server was never seen writing")
}

func TestKilledWritersLoseNoAcknowledgedNote(t *testing.T) {
	s := newSandbox(t)
	s.write("a.go", "package a\n")
	var writers sync.WaitGroup
	var mu sync.Mutex
	acknowledged := map[string]string{}
	for writer := range 8 {
		writers.Go(func() {
			for life := range 4 {
				written := s.writeNotes(fmt.Sprintf("writer %d.%d", writer, life), 5, writer%2 == 0 && life < 3)
				mu.Lock()
				maps.Copy(acknowledged, written)
				mu.Unlock()
			}
		})
	}
	writers.Wait()
	export, err := s.command(binary, "notes", "export").Output()
	s.check(err)
	t.Logf("%d notes acknowledged, %d stored", len(acknowledged), bytes.Count(export, []byte("\n")))
	if len(acknowledged) < 100 {
		t.Errorf("only %d notes were acknowledged", len(acknowledged))
	}
	for line := range bytes.Lines(export) {
		var stored struct{ ID, Body string }
		s.check(json.Unmarshal(line, &stored))
		if acknowledged[stored.ID] == stored.Body {
			delete(acknowledged, stored.ID)
		}
	}
	if len(acknowledged) > 0 {
		t.Errorf("%d acknowledged notes are lost or altered", len(acknowledged))
	}
}
