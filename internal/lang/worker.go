package lang

import (
	"bufio"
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

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// A worker is a child process of this binary that runs the grammars, so that a
// crash in their C code costs one file's detail and nothing else. It is sent
// two frames, a language's ID and a text, and answers with one: the encoded
// facts, or nothing if the grammar gave up. A frame is a 32-bit length and that
// many bytes. The worker exits when its input closes, as it does if the parent dies.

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
	var (
		reader          Reader
		id, text, reply []byte
		err             error
	)
	for requests := bufio.NewReaderSize(in, pipeSize); err == nil; turns.Add(1) {
		if id, err = readFrame(requests, id); err != nil {
			return
		}
		if text, err = readFrame(requests, text); err != nil {
			return
		}
		turns.Add(1)
		reply = append(reply[:0], 0, 0, 0, 0)
		if file := reader.parseHere(ByID(string(id)), text); file != nil {
			reply = file.Append(reply, facts.Everything)
		}
		binary.LittleEndian.PutUint32(reply, uint32(len(reply)-4))
		_, err = out.Write(reply)
	}
}

// exitIfStalled watches a count that is odd while a file is being read.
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

// pipeSize is how much a pipe usually holds.
const pipeSize = 64 << 10

func readFrame(r *bufio.Reader, frame []byte) ([]byte, error) {
	header, err := r.Peek(4)
	if err != nil {
		return frame, err
	}
	size := int(binary.LittleEndian.Uint32(header))
	frame = slices.Grow(frame[:0], size)[:size]
	_, _ = r.Discard(4) // they are buffered
	_, err = io.ReadFull(r, frame)
	return frame, err
}

// worker is the parent's end of a worker process.
type worker struct {
	process  *exec.Cmd
	input    io.Closer
	requests *bufio.Writer
	replies  *bufio.Reader
	reply    []byte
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
	if err := process.Start(); err != nil {
		return nil, err
	}
	return &worker{process: process, input: in, requests: bufio.NewWriterSize(in, pipeSize), replies: bufio.NewReaderSize(out, pipeSize)}, nil
}

// parse decodes the facts of a text into file. It reports false if the grammar
// gave up, and an error if the worker died.
func (w *worker) parse(language *Language, text []byte, file *facts.File) (parsed bool, err error) {
	for _, frame := range [...][]byte{[]byte(language.ID), text} {
		// Flush reports a failed write.
		_, _ = w.requests.Write(binary.LittleEndian.AppendUint32(w.requests.AvailableBuffer(), uint32(len(frame))))
		_, _ = w.requests.Write(frame)
	}
	if err := w.requests.Flush(); err != nil {
		return false, err
	}
	if w.reply, err = readFrame(w.replies, w.reply); err != nil || len(w.reply) == 0 {
		return false, err
	}
	return true, file.Decode(w.reply, facts.Everything)
}

// stop ends the process, which holds nothing worth saving, and waits for it.
func (w *worker) stop() {
	_ = w.input.Close()
	_ = w.process.Process.Kill()
	_ = w.process.Wait()
}
