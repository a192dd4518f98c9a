package source

import (
	"iter"

	"example.com/metricc.git/counts"
)

// A Worker takes batches of samples. Several workers prepare at once. Then they
// commit one at a time, in the order of the input.
type Worker interface {
	// Prepare takes samples that stay valid until Commit returns.
	Prepare(samples []counts.Sample) error
	Commit() error
}

// A Stream feeds all its samples to workers, which it makes as it needs them. It runs only once.
type Stream func(newWorker func() Worker) error

// Each visits the samples in order. A sample is valid only during its visit.
func (s Stream) Each(visit func(*counts.Sample) error) error {
	return s.eachBatch(func(samples []counts.Sample) error {
		for i := range samples {
			if err := visit(&samples[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s Stream) eachBatch(visit func([]counts.Sample) error) error {
	return s(func() Worker { return &visitor{visit: visit} })
}

// A visitor is a worker that does everything in order.
type visitor struct {
	visit   func([]counts.Sample) error
	samples []counts.Sample
}

func (v *visitor) Prepare(samples []counts.Sample) error {
	v.samples = samples
	return nil
}

func (v *visitor) Commit() error { return v.visit(v.samples) }

// StreamOf returns the stream of samples that are in memory. It uses one worker.
func StreamOf(samples iter.Seq[*counts.Sample]) Stream {
	return func(newWorker func() Worker) error {
		const batchSize = 512
		worker := newWorker()
		batch := make([]counts.Sample, 0, batchSize)
		for sample := range samples {
			batch = append(batch, *sample)
			if len(batch) < batchSize {
				continue
			}
			if err := process(worker, batch); err != nil {
				return err
			}
			batch = batch[:0]
		}
		return process(worker, batch)
	}
}

func process(worker Worker, batch []counts.Sample) error {
	if err := worker.Prepare(batch); err != nil {
		return err
	}
	return worker.Commit()
}
