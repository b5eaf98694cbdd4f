package driver

import "context"

// task is one node of a graph.
type task struct {
	address string
	run     func() Diagnostics
	// next are the tasks that wait for this one, and waiting counts those that this one waits for.
	next    []*task
	waiting int
}

// after makes a task wait for another. Either may be nil, for a resource with nothing to do.
func (t *task) after(first *task) {
	if t != nil && first != nil && t != first {
		first.next = append(first.next, t)
		t.waiting++
	}
}

// walk runs each task once all that it waits for have succeeded. After a cancellation it begins no more.
func (t *Terraform) walk(ctx context.Context, tasks []*task) Diagnostics {
	type outcome struct {
		task  *task
		diags Diagnostics
	}
	var ready []*task
	for _, each := range tasks {
		if each.waiting == 0 {
			ready = append(ready, each)
		}
	}
	var all Diagnostics
	finished := make(chan outcome, 1)
	running, left := 0, len(tasks)
	for {
		for len(ready) > 0 && running < max(1, t.Parallelism) && ctx.Err() == nil {
			if t.Order != nil {
				picked := t.Order.IntN(len(ready))
				ready[0], ready[picked] = ready[picked], ready[0]
			}
			next := ready[0]
			ready = ready[1:]
			running++
			if t.Parallelism > 1 {
				go func() { finished <- outcome{next, next.run()} }()
			} else {
				// On the caller's goroutine, a panic in the provider reaches the test.
				finished <- outcome{next, next.run()}
			}
		}
		if running == 0 {
			break
		}
		done := <-finished
		running--
		left--
		for _, d := range done.diags {
			d.Address = done.task.address
			all = append(all, d)
		}
		if done.diags.Failed() {
			continue
		}
		for _, waiter := range done.task.next {
			waiter.waiting--
			if waiter.waiting == 0 {
				ready = append(ready, waiter)
			}
		}
	}
	if ctx.Err() != nil {
		return append(all, failure("Execution halted", context.Cause(ctx))...)
	}
	if left > 0 && !all.Failed() {
		return append(all, Diagnostic{Summary: "Cycle", Detail: "The changes wait for each other.", Error: true})
	}
	return all
}
