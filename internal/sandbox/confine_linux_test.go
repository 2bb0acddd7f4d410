//go:build !race

package sandbox

import (
	"fmt"
	"os"
	"regexp"
	"testing"
	"time"
)

func TestKernelRefusesFilesAndMemory(t *testing.T) {
	in := start(t, time.Minute)
	expect(t, in, "x = [0] * (1 << 29)", "too much memory")
	expect(t, in, "print(given)", "7")
	limits, err := os.ReadFile(fmt.Sprintf("/proc/%d/limits", in.process.Process.Pid))
	if err != nil || !regexp.MustCompile(`Max open files +0 +0 `).Match(limits) || regexp.MustCompile(`Max data size +unlimited`).Match(limits) {
		t.Errorf("the child may open files or take any memory: %v\n%s", err, limits)
	}
}
