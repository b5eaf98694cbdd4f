package lifecycle_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
)

var commands = []action{
	{kind: planStep.kind, do: func(w *world, _ step) string {
		w.saved = w.plan("plan -out", false)
		return ""
	}},
	{kind: applyStep.kind, do: func(w *world, _ step) string {
		w.applyConfiguration()
		return ""
	}},
	{kind: destroyStep.kind, do: func(w *world, _ step) string {
		w.destroy()
		return ""
	}},
}

// flags are how one command is run.
type flags struct {
	replace []*resource
	// target is the address of -target, which the user gives only where a message says to.
	target      string
	skipRefresh bool
	hurried     bool
	trouble     trouble
}

// run is a plan and its apply.
type run struct {
	flags
	*driver.Plan
	destroying bool
	// at is the time of the plan.
	at time.Time
	// holdings and ledgerLength are how AWS stood at the plan, and state is what the plan began with.
	holdings     []sandbox.Holding
	ledgerLength int
	state        driver.State
	afterApply   []sandbox.Holding
	// disturbed says that something happened between the plan and the apply, and faulted that a call went wrong.
	disturbed  bool
	faulted    atomic.Bool
	killed     bool
	operations []operation
	// confirmed says that the plan after it was empty.
	confirmed bool
	// messages are those of the plan, and then of the apply.
	messages driver.Diagnostics
	// unseen are the errors that a kill kept from the user.
	unseen driver.Diagnostics
}

// succeededAt reports whether a resource is now as configured, whatever became of the others.
func (r *run) succeededAt(address string) bool {
	isCurrent := func(change *driver.Change) bool { return change.Key == driver.Key{Address: address} }
	change := pick(those(r.Changes, isCurrent), 0)
	written := slices.ContainsFunc(r.operations, func(o operation) bool {
		return o.Change == change && o.action != driver.Delete && !o.killed
	})
	failures := slices.Concat(r.messages.Errors(), r.unseen)
	failed := slices.ContainsFunc(failures, func(m driver.Diagnostic) bool { return m.Address == address })
	return change != nil && !failed && (written || change.Action == driver.NoOp)
}

// appliedAll is false of an apply that failed, or that -target kept to a part of the configuration.
func (r *run) appliedAll() bool { return !r.messages.Failed() && r.target == "" }

func (r *run) changed(typeName string) bool {
	return slices.ContainsFunc(r.operations, func(o operation) bool { return o.Before.Type == typeName })
}

func (w *world) plan(command string, destroying bool) *run {
	config, err := w.terraform.Schemas.Parse(w.config.text())
	if err != nil {
		panic(err)
	}
	r := &run{flags: w.next, destroying: destroying, at: w.cloud.Now(), state: maps.Clone(w.terraform.State)}
	// A fault waits for an apply with enough writes.
	w.next = flags{trouble: w.next.trouble}
	r.holdings, r.ledgerLength = w.cloud.Holdings(), len(w.cloud.Ledger())
	w.noteGaps()
	options := driver.Options{
		Destroy: destroying, SkipRefresh: r.skipRefresh, Replace: addresses(r.replace), Target: r.target,
	}
	r.Plan = w.terraform.Plan(context.Background(), config, options)
	r.messages = r.Diagnostics
	w.tell("terraform %s: %s", command, summary(r.Plan))
	w.show(r.Diagnostics, nil)
	w.tally["plans"]++
	if r.Diagnostics.Failed() {
		w.tally[planRefused]++
	}
	w.checkConsistency(r.Diagnostics)
	if len(w.cloud.Ledger(moneyEvents...)) != len(those(w.cloud.Ledger()[:r.ledgerLength], movesMoney)) {
		w.fail(rule8, "a plan changed something", "the ledger has %v", w.cloud.Ledger()[r.ledgerLength:])
	}
	if !r.Diagnostics.Failed() {
		w.checkNoNamePasses(r)
	}
	if !r.Diagnostics.Failed() && !r.skipRefresh && !destroying {
		w.checkPlanNamesSlices(r)
	}
	return r
}

// applyConfiguration applies the saved plan, or a new one. After a success it plans again, and expects nothing.
func (w *world) applyConfiguration() *run {
	r := w.saved
	if r == nil {
		r = w.plan("apply", false)
	} else {
		w.tell("terraform apply, of the saved plan")
		w.tally[savedPlanApplied]++
	}
	w.saved = nil
	w.apply(r)
	for _, each := range w.config.resources {
		each.unknown = ""
	}
	if !r.appliedAll() || r.disturbed || r.skipRefresh || r.hurried {
		return r
	}
	w.checkSettled(r)
	return r
}

func (w *world) destroy() *run {
	r := w.plan("destroy", true)
	w.apply(r)
	if !r.messages.Failed() {
		w.tally[destroyed]++
		w.checkNothingLeft(r)
	}
	return r
}

func (w *world) apply(r *run) {
	if r.Diagnostics.Failed() {
		return
	}
	w.notePlan(r)
	w.carryOut(r)
	for _, done := range r.operations {
		w.judge(done)
	}
	w.noteApply(r)
	w.checkNoTaint()
	w.checkBilled(r)
	w.checkSlicesStay(r)
	w.tidy()
	w.waitAfter(r)
}

// carryOut applies a plan under the trouble that is waiting, and records each operation for a model to judge.
func (w *world) carryOut(r *run) {
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	if w.next.trouble != nil {
		w.cloud.Intercept(func(call sandbox.Call) sandbox.FaultKind {
			fault := w.next.trouble(call, stop)
			r.faulted.CompareAndSwap(false, fault != "")
			return fault
		})
	}
	before := w.cloud.Holdings()
	judged := len(w.cloud.Ledger())
	w.terraform.Applied = func(change *driver.Change, action driver.Action) {
		r.killed = errors.Is(context.Cause(ctx), driver.ErrKilled)
		entries := w.cloud.Ledger()[judged:]
		done := operation{run: r, Change: change, action: action, entries: entries, before: before, killed: r.killed}
		done.firstEntry = judged
		judged += len(entries)
		done.after = w.cloud.Holdings()
		done.endedAt = w.cloud.Now()
		before = done.after
		r.operations = append(r.operations, done)
	}
	messages := w.terraform.Apply(ctx, r.Plan)
	w.cloud.Intercept(nil)
	r.afterApply = w.cloud.Holdings()
	if r.faulted.Load() {
		w.next.trouble = nil
		w.tally[faultMet]++
	}
	if r.killed {
		// Terraform prints an apply's errors only at its end, so the user never sees them.
		r.unseen = messages.Errors()
		messages = those(messages, func(m driver.Diagnostic) bool { return !m.Error })
		messages = append(messages, driver.Diagnostic{Summary: "Killed", Error: true})
		w.tally[applyKilled]++
	}
	r.messages = slices.Concat(r.Diagnostics, messages)
	for _, done := range r.operations {
		w.tell("  %s", done)
	}
	w.show(messages, r.Diagnostics)
	w.tally[map[bool]string{false: applySucceeded, true: applyFailed}[messages.Failed()]]++

	w.checkConsistency(messages)
}

// waitAfter lets the time pass that a user leaves between an apply and the next command.
func (w *world) waitAfter(r *run) {
	switch {
	case r.faulted.Load():
		// The docs say to wait a few minutes after an apply that was cut short.
		w.cloud.Advance(4 * time.Minute)
		w.pause()
	case r.hurried:
		w.lagging = true
	default:
		w.pause()
	}
}

// tidy drops the moved, removed and import blocks that the state has taken in.
func (w *world) tidy() {
	w.config.moves, w.config.forgotten = nil, nil
	for _, r := range w.config.resources {
		if w.stored(r).Exists() {
			r.importID = ""
		}
	}
}

// show tells the errors in full. Warnings are many, so it tells their details only in a transcript.
func (w *world) show(messages, except driver.Diagnostics) {
	for _, each := range messages {
		// An apply repeats the warnings of its plan.
		repeated := !each.Error && slices.Contains(except, each)
		if repeated {
			continue
		}
		if !each.Error && !w.verbose {
			each.Detail = ""
		}
		w.tell("    %s", strings.Join(strings.Fields(each.String()), " "))
	}
}

func summary(plan *driver.Plan) string {
	var changes []string
	for _, change := range plan.Changes {
		if change.Action != driver.NoOp {
			changes = append(changes, fmt.Sprintf("%s %s", change.Action, change.Address))
		}
	}
	switch {
	case plan.Diagnostics.Failed():
		return "refused"
	case len(changes) == 0:
		return "no changes"
	}
	return strings.Join(changes, "; ")
}
