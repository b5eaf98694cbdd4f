package driver

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"

	"github.com/zclconf/go-cty/cty"
)

// applier is the walk of an apply.
type applier struct {
	terraform *Terraform
	config    *Config
	processes map[string]process

	mu    sync.Mutex
	state State
}

// Apply is `terraform apply` of a saved plan. The state is saved as it goes, whatever happens.
func (t *Terraform) Apply(ctx context.Context, plan *Plan) Diagnostics {
	if plan.Diagnostics.Failed() {
		return failure("Cannot apply incomplete plan", errors.New("the plan failed"))
	}
	t.State = maps.Clone(plan.Prior)
	if plan.Empty() {
		return nil
	}
	processes, diags := t.start(ctx, plan.config)
	if diags.Failed() {
		return diags
	}
	a := &applier{terraform: t, config: plan.config, processes: processes, state: t.State}
	return append(diags, t.walk(ctx, a.tasks(ctx, plan.Changes))...)
}

// tasks orders the changes as Terraform's apply graph does.
func (a *applier) tasks(ctx context.Context, changes []*Change) []*task {
	type deletion struct {
		*task
		object Object
	}
	var all []*task
	writes := map[string]*task{}
	deletions := map[string][]deletion{}
	for _, change := range changes {
		doomed := change.Key
		if change.Action == CreateThenDelete {
			doomed = a.state.unusedDeposedKey(change.Address)
		}
		if change.Action == Forget {
			delete(a.state, change.Key)
		}
		if change.Action == Create || change.Action == Update || change.Action.Replaces() {
			run := func() Diagnostics { return a.write(ctx, change, doomed) }
			writes[change.Address] = &task{address: change.Address, run: run}
			all = append(all, writes[change.Address])
		}
		if change.Action == Delete || change.Action.Replaces() {
			next := &task{address: change.Address, run: func() Diagnostics { return a.delete(ctx, change, doomed) }}
			deletions[change.Address] = append(deletions[change.Address], deletion{next, change.Before})
			all = append(all, next)
		}
	}
	// A delete comes before the writes that it is related to, unless it has create_before_destroy.
	relate := func(write *task, d deletion) {
		if d.object.CreateBeforeDestroy {
			d.after(write)
		} else {
			write.after(d.task)
		}
	}
	for _, change := range changes {
		write := writes[change.Address]
		if change.Deposed != 0 || write == nil {
			continue
		}
		for _, address := range change.After.Dependencies {
			write.after(writes[address])
		}
		for _, address := range union(change.Before.Dependencies, []string{change.Address}) {
			for _, d := range deletions[address] {
				relate(write, d)
			}
		}
	}
	for _, change := range changes {
		for _, d := range deletions[change.Address] {
			for _, address := range d.object.Dependencies {
				relate(writes[address], d)
				for _, dependency := range deletions[address] {
					dependency.after(d.task)
				}
			}
		}
	}
	return all
}

// write creates or updates, after planning again with the final values.
func (a *applier) write(ctx context.Context, change *Change, deposed Key) Diagnostics {
	r := a.config.byAddress[change.Address]
	provider := a.processes[r.provider]
	prior, operation := change.Before, Update
	if change.Action != Update {
		prior = Object{Type: r.typeName, Provider: r.provider, CreateBeforeDestroy: prior.CreateBeforeDestroy}
		operation = Create
	}
	config, diags := r.evaluate(applyFunctions, a.value)
	if diags.Failed() {
		return diags
	}
	planned, action, diags := provider.planChange(ctx, prior, config, false)
	if diags.Failed() {
		return diags
	}
	breaches := checkCompatible("", change.After.Value, planned.Value)
	// An update may turn out to be nothing, once its unknowns are known.
	if action != operation && action != NoOp {
		breaches = []string{fmt.Sprintf("the action changed from %q to %q", operation, action)}
	}
	if len(breaches) > 0 || action == NoOp {
		return append(diags, inconsistent("Provider produced inconsistent final plan", breaches)...)
	}
	result, more := provider.apply(ctx, prior, planned, config)
	result.Dependencies = r.dependencies
	result.Tainted = operation == Create && more.Failed()
	a.save(ctx, change, operation, func() {
		if change.Action == CreateThenDelete && !result.Exists() {
			return
		}
		if change.Action == CreateThenDelete {
			a.state.put(deposed, change.Before)
		}
		a.state.put(change.Key, result)
	})
	return append(diags, more...)
}

func (a *applier) delete(ctx context.Context, change *Change, key Key) Diagnostics {
	provider := a.processes[change.Before.Provider]
	planned := change.Before
	planned.Value, planned.Private = cty.NilVal, change.After.Private
	var diags Diagnostics
	// Terraform plans the destroy of a deposed object afresh, even of one that this apply has deposed.
	if key.Deposed != 0 {
		planned, _, diags = provider.plan(ctx, change.Before, cty.NilVal)
		if diags.Failed() {
			return diags
		}
	}
	result, more := provider.apply(ctx, change.Before, planned, cty.NilVal)
	a.save(ctx, change, Delete, func() { a.state.put(key, result) })
	return append(diags, more...)
}

// save changes the state, unless Terraform was killed before the provider answered.
func (a *applier) save(ctx context.Context, change *Change, operation Action, changeState func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !errors.Is(context.Cause(ctx), ErrKilled) {
		changeState()
	}
	if a.terraform.Applied != nil {
		a.terraform.Applied(change, operation)
	}
}

func (a *applier) value(address string) cty.Value {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.state[Key{Address: address}].Value
}
