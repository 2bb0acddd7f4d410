//go:build unix

package daemon

import (
	"net"
	"testing"

	"goshawk/internal/settings"
)

func TestSilentIsNotAbsent(t *testing.T) {
	t.Chdir(t.TempDir()) // a socket's path must be short
	config := settings.Settings{DataDir: "."}
	if err := makeFolder(config); err != nil {
		t.Fatal(err)
	}
	silent, err := new(net.ListenConfig).Listen(t.Context(), "unix", socketPath(config))
	if err != nil {
		t.Fatal(err)
	}
	if got := Running(t.Context(), config); len(got) != 1 || !got[0].Stuck || !got[0].Ours {
		t.Errorf("a silent daemon gives %+v", got)
	}
	silent.(*net.UnixListener).SetUnlinkOnClose(false)
	if err := silent.Close(); err != nil {
		t.Fatal(err)
	}
	if got := Running(t.Context(), config); len(got) != 0 {
		t.Errorf("a killed daemon gives %+v", got)
	}
}
