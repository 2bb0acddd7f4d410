package lang

import (
	"encoding/binary"
	"slices"
	"sort"

	"goshawk/internal/facts"
)

const (
	// batchSize is how much text waits for a worker. Waking two processes costs as much as parsing
	// a small file, and each of them then finds the processor's caches full of the other's tables.
	batchSize = 256 << 10
	// idleSize is how much text may be read without the worker before it is stopped, to give its memory
	// back. That doubles with each stop, so a tree of mixed languages pays for few new starts.
	idleSize = 512 << 10
)

// Receiver is given a text and its facts, which are valid until it returns. It must not use the Reader.
type Receiver func(text []byte, file *facts.File)

// batch holds the texts that wait for a grammar.
type batch struct {
	requests []byte // as the worker takes them, end to end
	jobs     []job
}

type job struct {
	language *Language
	receive  Receiver
	// Where its request starts in the batch, where the text starts, and where both end.
	start, text, end int
}

func (b *batch) add(language *Language, text []byte, receive Receiver) {
	if b.requests == nil {
		b.requests = make([]byte, 0, requestsRoom)
	}
	start := len(b.requests)
	b.requests = appendFrame(appendFrame(b.requests, []byte(language.ID)), text)
	b.jobs = append(b.jobs, job{language, receive, start, len(b.requests) - len(text), len(b.requests)})
}

// Queue is Read for many files. Those that need a worker wait for more of their
// kind, so their facts may arrive in any later call, at the latest in Flush.
// The text is not kept.
func (r *Reader) Queue(language *Language, text []byte, receive Receiver) {
	if file := r.readAlone(language, text); file != nil {
		receive(text, file)
		r.readIdle += len(text)
	} else {
		r.batch.add(language, text, receive)
	}
	if len(r.batch.requests) < worthAWorker && r.Host.isBusy() {
		return // there may be other files to read meanwhile
	}
	if len(r.batch.requests) >= batchSize {
		r.Flush()
	} else if r.replies != nil && r.readIdle > idleSize<<r.idleStops {
		r.Flush()
		r.Host.stop()
		r.replies = nil
		r.idleStops++
	}
}

// Flush delivers the facts of all the texts that wait.
func (r *Reader) Flush() {
	if len(r.batch.jobs) == 0 {
		return
	}
	for left := r.batch.jobs; len(left) > 0; {
		n := sort.Search(len(left), func(i int) bool { return left[i].start-left[0].start >= batchSize })
		if !r.deliver(left[:n]) {
			// Each file is tried alone, as the worker's death may have had another cause.
			for i, j := range left[:n] {
				if !r.deliver(left[i : i+1]) {
					r.fallBack(j, facts.ParserDied)
				}
			}
		}
		left = left[n:]
	}
	r.batch = batch{r.batch.requests[:0], r.batch.jobs[:0]}
	r.readIdle = 0
}

// deliver has some jobs of the batch parsed. It delivers nothing and reports false if the worker died.
func (r *Reader) deliver(jobs []job) bool {
	replies, err := r.exchange(r.batch.requests[jobs[0].start:jobs[len(jobs)-1].end])
	if err != nil {
		return false
	}
	for _, j := range jobs {
		if replies[0] == gaveUp {
			replies = replies[1:]
			r.fallBack(j, facts.TooComplex)
		} else {
			replies = r.loaded.LoadImage(replies[1:])
			j.receive(r.batch.requests[j.text:j.end], &r.loaded)
		}
	}
	return true
}

// fallBack reads a job's text without its grammar.
func (r *Reader) fallBack(j job, gap facts.Gap) {
	text := r.batch.requests[j.text:j.end]
	j.receive(text, r.readWith(j.language.read, text, gap))
}

// A request is two frames, a language's ID and a text. Its reply starts with one of these.
const (
	gaveUp byte = iota
	parsed      // the image of the facts follows
)

// answer runs the grammars in this process, and appends a reply to each request.
func (r *Reader) answer(replies, requests []byte) []byte {
	for len(requests) > 0 {
		var id, text []byte
		id, requests = cutFrame(requests)
		text, requests = cutFrame(requests)
		if file := r.parseHere(ByID(string(id)), slices.Clip(text)); file != nil {
			replies = file.AppendImage(append(replies, parsed))
		} else {
			replies = append(replies, gaveUp)
		}
	}
	return replies
}

// A frame is a 32-bit length and that many bytes.
const frameHeader = 4

func appendFrame(dst, content []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(dst, uint32(len(content))), content...)
}

func cutFrame(data []byte) (content, rest []byte) {
	end := frameHeader + binary.LittleEndian.Uint32(data)
	return data[frameHeader:end], data[end:]
}
