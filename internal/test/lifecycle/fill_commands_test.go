package lifecycle_test

import (
	"maps"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

var fillCommands = []action{
	{kind: planStep.kind, do: func(w *world, _ step) string {
		w.saved = w.fills.plan("plan -out", false)
		return ""
	}},
	{kind: applyStep.kind, do: func(w *world, _ step) string {
		w.fills.applyConfiguration()
		return ""
	}},
	{kind: destroyStep.kind, do: func(w *world, _ step) string {
		w.fills.destroy()
		return ""
	}},
}

// trace is what the model saw between the calls of one apply.
type trace struct {
	startedAt time.Time
	// moments has, for each place in the ledger, how AWS stood once the call that made that entry was done.
	moments map[int][]sandbox.Holding
	calls   []sandbox.Call
	// stock is how the apply found it. shifts are the times into the apply at which it changed.
	stock        counts
	shifts       []time.Duration
	onlyArrivals bool
	behavior     sandbox.Behavior
}

func (f *fillWorld) plan(command string, destroying bool) *run {
	f.forgetUntraceable()
	f.noteDoubts()
	r := f.world.plan(command, destroying)
	if !r.Diagnostics.Failed() && !r.skipRefresh && !destroying && !f.lagging {
		f.checkPlan(r)
	}
	return r
}

// applyConfiguration applies the saved plan, or a new one. After a success it plans again.
func (f *fillWorld) applyConfiguration() *run {
	r := f.saved
	if r == nil {
		r = f.plan("apply", false)
	} else {
		f.tell("terraform apply, of the saved plan")
		f.tally[savedPlanApplied]++
	}
	f.saved = nil
	f.apply(r)
	for _, each := range f.config.resources {
		each.unknown = ""
	}
	if r.appliedAll() && !r.disturbed && !r.skipRefresh && !r.hurried {
		f.checkSettled(r)
	}
	return r
}

func (f *fillWorld) destroy() *run {
	r := f.plan("destroy", true)
	f.apply(r)
	if !r.messages.Failed() {
		f.tally[destroyed]++
		f.checkNothingLeft(r)
	}
	return r
}

func (f *fillWorld) apply(r *run) {
	if r.Diagnostics.Failed() {
		return
	}
	f.noteDoubts()
	f.notePlan(r)
	seen := f.carryOutTraced(r)
	for _, done := range r.operations {
		f.judge(done, seen)
	}
	f.checkNoTaint()
	f.checkBilled(r)
	f.tidy()
	f.waitAfter(r)
	f.noteEndings(r.afterApply)
}

func (f *fillWorld) carryOutTraced(r *run) *trace {
	seen := &trace{
		startedAt: f.cloud.Now(), moments: map[int][]sandbox.Holding{},
		stock: maps.Clone(f.stock), onlyArrivals: f.onlyArrivals,
	}
	f.cloud.Behave(func(b *sandbox.Behavior) { seen.behavior = *b })
	calls, entries := len(f.cloud.Calls()), len(f.cloud.Ledger())
	before := func() {
		sinceStart := f.cloud.Now().Sub(seen.startedAt)
		if f.shift != nil && f.shift(sinceStart) {
			seen.shifts = append(seen.shifts, sinceStart)
		}
	}
	after := func() {
		for length := len(f.cloud.Ledger()); entries < length; entries++ {
			seen.moments[entries] = f.cloud.Holdings()
		}
	}
	f.wire.watch(before, after)
	f.carryOut(r)
	f.wire.watch(nil, nil)
	f.shift = nil
	seen.calls = f.cloud.Calls()[calls:]
	if len(seen.shifts) > 0 {
		f.tell("  the stock changed %d times, and AWS now has in all %v", len(seen.shifts), f.stock)
	}
	return seen
}
