package file

import (
	"context"
	"iter"
	"runtime"
	"sync"
)

// mostTasksAhead bounds the memory on a machine with many cores. Adding up the rows could not keep up with more.
const mostTasksAhead = 6

// batch is rows that were split into cells on another core.
type batch struct {
	cells []string
	// ends has the index after each row's last cell, and places has each row's line or number.
	ends, places []int
}

var spareBatches = sync.Pool{New: func() any { return new(batch) }}

func newBatch() *batch {
	b := spareBatches.Get().(*batch)
	b.cells, b.ends, b.places = b.cells[:0], b.ends[:0], b.places[:0]
	return b
}

// endRow makes a row of the cells added since the row before.
func (b *batch) endRow(place int) {
	b.ends = append(b.ends, len(b.cells))
	b.places = append(b.places, place)
}

func (b *batch) visitEach(visit visitRow) error {
	from := 0
	for i, to := range b.ends {
		// The capacity ends with the row, so that padding it cannot overwrite the next.
		err := visit(b.cells[from:to:to], b.places[i])
		if err != nil {
			return err
		}
		from = to
	}
	return nil
}

// task makes the batches of one part of a file. give fails once no more are wanted.
type task func(give func(*batch) error) error

func tasksAhead() int { return min(2*runtime.GOMAXPROCS(0), mostTasksAhead) }

// runInOrder runs tasks on all cores, and visits their rows in the file's order. The first error in that order wins.
func runInOrder(ctx context.Context, tasks iter.Seq[task], ahead int, visit visitRow) error {
	type output struct {
		batches chan *batch
		err     error
	}
	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	outputs := make(chan *output, ahead)
	running.Go(func() {
		defer close(outputs)
		for run := range tasks {
			out := &output{batches: make(chan *batch, 4)}
			if send(ctx, outputs, out) != nil {
				return
			}
			running.Go(func() {
				defer close(out.batches)
				out.err = run(func(b *batch) error { return send(ctx, out.batches, b) })
			})
		}
	})

	for out := range outputs {
		for b := range out.batches {
			err := b.visitEach(visit)
			if err != nil {
				return err
			}
			spareBatches.Put(b)
		}
		if out.err != nil {
			return out.err
		}
	}
	return ctx.Err()
}

func send[T any](ctx context.Context, to chan<- T, value T) error {
	select {
	case to <- value:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
