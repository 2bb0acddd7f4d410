package lang

import (
	"encoding/binary"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"goshawk/internal/lang/sitter"
)

// A worker is a child process of this binary that runs the grammars, so that a
// crash in their C code costs one file's detail and nothing else. It answers a
// frame of requests with a frame of replies, and exits when its input closes, as
// it does if the parent dies.

// workerVariable turns any binary that links this package into a worker.
const workerVariable = "GOSHAWK_PARSER_WORKER"

// stallLimit is the CPU time after which a worker takes itself to be looping.
// The parser's own limits count work and are reached far sooner: this is for a
// scanner that spins without consuming text.
var stallLimit = 20 * time.Second

func init() { //nolint:gochecknoinits // a worker must take over before any main, that of a test binary too
	if parent := os.Getenv(workerVariable); parent != "" {
		// Off Linux, an upgrade under a running parent makes its workers another version, whose facts it could misread.
		if parent == buildVersion() {
			serve(os.Stdin, os.Stdout)
		}
		os.Exit(0)
	}
}

var buildVersion = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "unknown"
})

func serve(in io.Reader, out io.Writer) {
	capMemory()
	var turns atomic.Int64
	go exitIfStalled(&turns)
	var reader Reader
	requests, replies := make([]byte, 0, requestsRoom), make([]byte, 0, repliesRoom)
	for ; ; turns.Add(1) {
		var err error
		if requests, err = readFrame(in, requests); err != nil {
			return
		}
		turns.Add(1)
		if replies = reader.answer(replies[:0], requests); writeFrame(out, replies) != nil {
			return
		}
	}
}

// Most batches fit in buffers of these sizes.
const requestsRoom, repliesRoom = 2 * batchSize, 4 * batchSize

// exitIfStalled watches a count that is odd while a batch is being read.
func exitIfStalled(turns *atomic.Int64) {
	seen, since := int64(0), time.Duration(0)
	for range time.Tick(stallLimit / 4) {
		if now, turn := sitter.CPUTime(), turns.Load(); turn != seen || turn%2 == 0 {
			seen, since = turn, now
		} else if now-since > stallLimit {
			os.Exit(1)
		}
	}
}

// readFrame returns the next frame's content, in buffer if it fits.
func readFrame(r io.Reader, buffer []byte) ([]byte, error) {
	var size uint32
	if err := binary.Read(r, binary.LittleEndian, &size); err != nil {
		return nil, err
	}
	buffer = slices.Grow(buffer[:0], int(size))[:size]
	_, err := io.ReadFull(r, buffer)
	return buffer, err
}

func writeFrame(w io.Writer, content []byte) error {
	if err := binary.Write(w, binary.LittleEndian, uint32(len(content))); err != nil {
		return err
	}
	_, err := w.Write(content)
	return err
}

// worker is the parent's end of a worker process.
type worker struct {
	process *exec.Cmd
	input   io.WriteCloser
	output  io.Reader
}

func startWorker() (*worker, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	process := exec.Command(self)
	if runtime.GOOS == "linux" {
		process.Path = "/proc/self/exe" // still this build after an upgrade has replaced the file
	}
	// With a second processor idle, the runtime leaves a thread that is in C alone.
	process.Env = append(os.Environ(), workerVariable+"="+buildVersion(), "GOMAXPROCS=2")
	in, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := startQuietly(process); err != nil {
		return nil, err
	}
	return &worker{process: process, input: in, output: out}, nil
}

// exchange returns the replies to some requests, in buffer if they fit, or an error if the worker died.
func (w *worker) exchange(requests, buffer []byte) ([]byte, error) {
	if err := writeFrame(w.input, requests); err != nil {
		return nil, err
	}
	if buffer == nil {
		buffer = make([]byte, 0, repliesRoom)
	}
	return readFrame(w.output, buffer)
}

// stop ends the process, which holds nothing worth saving, and waits for it.
func (w *worker) stop() {
	_ = w.input.Close()
	_ = w.process.Process.Kill()
	_ = w.process.Wait()
}
