package cli

import (
	"errors"
	"io"
	"iter"
	"runtime"
	"slices"
	"sync"

	"example.com/metricc.git/counts"
)

// A worker takes batches of samples. Several prepare at once; then they commit one at a time, in input order.
type worker interface {
	prepare(samples []counts.Sample) error
	commit() error
}

// A source feeds all its samples to workers.
type source func(newWorker func() worker) error

// maxWorkers bounds memory on a large machine; reading is serial, and cannot feed more.
const maxWorkers = 16

// A pipeline reads one file. Each goroutine takes a batch through every stage, so its data stays in one cache.
type pipeline struct {
	*inputs
	file      *input
	newWorker func() worker
	result    chan error

	reading sync.Mutex // guards the reader and what follows
	turn    chan bool  // tells the next batch whether those before it went well
	workers int
	ended   bool
}

// feed is the source of the files' own samples.
func (in *inputs) feed(newWorker func() worker) error {
	for _, file := range in.files {
		p := &pipeline{inputs: in, file: file, newWorker: newWorker, result: make(chan error, 1), turn: make(chan bool, 1), workers: 1}
		p.turn <- true
		go p.work()
		if err := <-p.result; !errors.Is(err, io.EOF) {
			return err
		}
	}
	return nil
}

func (p *pipeline) work() {
	var batch counts.Batch
	w := p.newWorker()
	for {
		p.reading.Lock()
		if p.ended {
			p.reading.Unlock()
			return
		}
		err := p.file.ReadBatch(&batch)
		warnings, turn, next := p.file.Warnings(), p.turn, make(chan bool, 1)
		if p.turn, p.ended = next, err != nil; err == nil && p.workers < min(runtime.GOMAXPROCS(0), maxWorkers) {
			p.workers++
			go p.work()
		}
		p.reading.Unlock()

		prepared := false
		if err == nil {
			var samples []counts.Sample
			samples, err = batch.Decode()
			p.relabel(p.file, samples)
			if fault := w.prepare(samples); fault != nil {
				err = fault
			} else {
				prepared = true
			}
		}
		if !<-turn {
			next <- false
			return
		}
		if p.remarkWarnings(p.file, warnings); prepared {
			if fault := w.commit(); fault != nil {
				err = fault
			}
		}
		if next <- err == nil; err != nil {
			p.result <- err
			return
		}
	}
}

// A visitor is a worker that does everything in order.
type visitor struct {
	visit   func(*counts.Sample) error
	samples []counts.Sample
}

func (v *visitor) prepare(samples []counts.Sample) error {
	v.samples = samples
	return nil
}

func (v *visitor) commit() error {
	for i := range v.samples {
		if err := v.visit(&v.samples[i]); err != nil {
			return err
		}
	}
	return nil
}

// each visits the samples in order. A sample is valid only during its visit.
func (s source) each(visit func(*counts.Sample) error) error {
	return s(func() worker { return &visitor{visit: visit} })
}

// sourceOf is the source of samples that are in memory, or can be made from it.
func sourceOf(samples iter.Seq[*counts.Sample]) source {
	return func(newWorker func() worker) error {
		const batchSize = 512
		w, batch := newWorker(), make([]counts.Sample, 0, batchSize)
		flush := func() error {
			if err := w.prepare(batch); err != nil {
				return err
			}
			batch = batch[:0]
			return w.commit()
		}
		for sample := range samples {
			if batch = append(batch, *sample); len(batch) < batchSize {
				continue
			}
			if err := flush(); err != nil {
				return err
			}
		}
		return flush()
	}
}

// summed yields the sums of all samples by the given labels.
func (in *inputs) summed(by []string, mean bool) (iter.Seq[*counts.Sample], error) {
	sum := counts.NewSum(&counts.SumOptions{By: by, Catalog: in.catalog, Mean: mean})
	return sum.Samples(), source(in.feed).each(sum.Add)
}

// samples returns the source of what the flags ask for, and the lists of events that it is known to have.
func (in *inputs) samples() (source, [][]string, error) {
	if !in.sums() {
		return in.feed, in.eventLists(), nil
	}
	samples, err := in.summed(in.keptLabels(), in.merge)
	if err != nil {
		return nil, nil, err
	}
	return sourceOf(samples), eventListsOf(samples), nil
}

func eventListsOf(samples iter.Seq[*counts.Sample]) [][]string {
	var lists [][]string
	for sample := range samples {
		if len(lists) == 0 || !sameList(lists[len(lists)-1], sample.Events) {
			lists = append(lists, sample.Events)
		}
	}
	return lists
}

func sameList(a, b []string) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// profileTotal returns the cost of all the profiles together.
func (in *inputs) profileTotal() (*counts.Sample, error) {
	sum := counts.NewSum(nil)
	for _, file := range in.files {
		if err := sum.Add(file.Total()); err != nil {
			return nil, err
		}
	}
	return slices.Collect(sum.Samples())[0], nil
}
