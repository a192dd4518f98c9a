package source

import (
	"errors"
	"io"
	"runtime"
	"sync"
	"time"

	"example.com/metricc.git/counts"
)

const (
	// maxGoroutines bounds memory on a large machine. Reading is serial, and cannot feed more.
	maxGoroutines = 16
	// traysEach lets a goroutine go on while one of its batches waits for its turn.
	traysEach = 2
)

// A tray carries one batch after another from the reader to its commit, and keeps its memory between them.
type tray struct {
	batch  counts.Batch
	worker Worker     // made when it is first needed
	home   chan *tray // the free trays of its goroutine

	warnings   []string // of the reader, up to this batch
	err        error    // from reading, decoding or preparing the batch
	isPrepared bool     // the worker has samples to commit, which are those before any bad row
	isReady    bool     // it waits only for its turn
}

// A pipeline reads one file. A goroutine reads, decodes and prepares a batch, so that its data stays in
// one core's cache. Batches commit in the order of the input, but no goroutine waits for its turn, since
// waking it would take as long as a batch. A goroutine that is early leaves its tray in the queue and takes
// its spare one. The goroutine that commits the batch ahead then commits the one that was left, and sends it home.
type pipeline struct {
	inputs    *Inputs
	file      *file
	reader    *counts.Reader
	newWorker func() Worker
	stopped   chan struct{} // is closed once err is set
	err       error         // the first in the order of the input, or io.EOF

	reading sync.Mutex // guards the reader and what follows
	unused  []tray     // those of the goroutines that have not started
	ended   bool

	queueing     sync.Mutex // guards isReady and what follows
	queue        []*tray    // read but not yet committed, in order
	isCommitting bool
}

// read is the stream of the files' own samples.
func (in *Inputs) read(newWorker func() Worker) error {
	goroutines := min(runtime.GOMAXPROCS(0), maxGoroutines)
	trays := make([]tray, goroutines*traysEach)
	for _, f := range in.files {
		reader, err := f.takeReader()
		if err != nil {
			return err
		}
		p := &pipeline{inputs: in, file: f, reader: reader, newWorker: newWorker, unused: trays}
		err = p.run()
		if !errors.Is(err, io.EOF) {
			return err
		}
		in.remarkWarnings(f, reader.Warnings()) // only now are its summary rows known
	}
	return nil
}

// run returns the first error. If that is io.EOF, the trays are no longer in use.
func (p *pipeline) run() error {
	p.stopped = make(chan struct{})
	p.startGoroutine()
	<-p.stopped
	return p.err
}

// startGoroutine starts a goroutine with trays of its own. Once one has started, the caller must hold p.reading.
func (p *pipeline) startGoroutine() {
	home := make(chan *tray, traysEach)
	for i := range traysEach {
		p.unused[i].home = home
		home <- &p.unused[i]
	}
	p.unused = p.unused[traysEach:]
	go p.work(home)
}

func (p *pipeline) work(home <-chan *tray) {
	var t *tray
	for {
		if t == nil {
			select {
			case t = <-home:
			case <-p.stopped:
				return
			}
		}
		if !p.readBatch(t) {
			return
		}
		if t.err == nil {
			p.prepare(t)
		}
		t = p.commitReady(t)
	}
}

// readBatch reads the next batch, and starts another goroutine while there are cores for it.
// It reports false, and leaves the tray alone, if the input has ended.
func (p *pipeline) readBatch(t *tray) bool {
	lockSoon(&p.reading)
	defer p.reading.Unlock()
	if p.ended {
		return false
	}
	t.err = p.reader.ReadBatch(&t.batch)
	t.warnings = p.reader.Warnings()
	t.isPrepared = false
	p.enqueue(t)
	p.ended = t.err != nil
	if !p.ended && len(p.unused) > 0 {
		p.startGoroutine()
	}
	return true
}

// lockSoon locks a mutex that is mostly held for the time that it takes to read a batch from
// the page cache. It keeps trying for that long, since waking from a sleep takes longer.
func lockSoon(mutex *sync.Mutex) {
	const usualWait = 100 * time.Microsecond
	start := time.Now()
	for !mutex.TryLock() {
		if time.Since(start) > usualWait {
			mutex.Lock()
			return
		}
	}
}

func (p *pipeline) enqueue(t *tray) {
	p.queueing.Lock()
	defer p.queueing.Unlock()
	t.isReady = false
	p.queue = append(p.queue, t)
}

func (p *pipeline) prepare(t *tray) {
	if t.worker == nil {
		t.worker = p.newWorker()
	}
	samples, badRow := t.batch.Decode()
	p.inputs.relabel(p.file, samples)
	samples = p.inputs.pick(p.file, samples)
	t.err = t.worker.Prepare(samples)
	if t.err == nil {
		t.isPrepared = true
		t.err = badRow
	}
}

// commitReady marks a tray as ready, and commits all whose turn has come, unless another goroutine is doing so.
// It returns the tray if it committed it, and otherwise nil.
func (p *pipeline) commitReady(own *tray) *tray {
	if !p.markReady(own) {
		return nil
	}
	for t := own; t != nil; t = p.nextReady() {
		if err := p.commit(t); err != nil {
			p.err = err
			close(p.stopped) // isCommitting stays set, so nothing behind this batch commits
			return nil
		}
		if t != own {
			t.home <- t
		}
	}
	return own
}

// markReady reports whether it is the tray's turn. Then the caller commits until nextReady returns nil.
func (p *pipeline) markReady(t *tray) bool {
	p.queueing.Lock()
	defer p.queueing.Unlock()
	t.isReady = true
	if p.isCommitting || p.queue[0] != t {
		return false
	}
	p.isCommitting = true
	p.queue = p.queue[1:]
	return true
}

// nextReady takes the first tray off the queue if it is ready.
func (p *pipeline) nextReady() *tray {
	p.queueing.Lock()
	defer p.queueing.Unlock()
	if len(p.queue) == 0 || !p.queue[0].isReady {
		p.isCommitting = false
		return nil
	}
	t := p.queue[0]
	p.queue = p.queue[1:]
	return t
}

func (p *pipeline) commit(t *tray) error {
	p.inputs.remarkWarnings(p.file, t.warnings)
	if t.isPrepared {
		if err := t.worker.Commit(); err != nil {
			return err
		}
	}
	return t.err
}
