package driver

import (
	"context"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"
)

// Action is what a plan does to an object.
type Action string

// The actions.
const (
	NoOp             Action = "no-op"
	Create           Action = "create"
	Update           Action = "update"
	Delete           Action = "delete"
	DeleteThenCreate Action = "delete, then create"
	CreateThenDelete Action = "create, then delete"
	Forget           Action = "forget"
)

// Replaces reports whether it is a replacement, in either order.
func (a Action) Replaces() bool { return a == DeleteThenCreate || a == CreateThenDelete }

// Change is the plan for one object.
type Change struct {
	Key
	Action        Action
	Before, After Object
	Imported      bool
}

// Options are the flags of `terraform plan`.
type Options struct {
	Destroy     bool
	SkipRefresh bool
	Replace     []string
	// Target limits a plan that is not a destroy to one address, and to what that depends on in the configuration.
	Target string
}

// Plan is a saved plan. It can be applied once, unless it failed.
type Plan struct {
	Changes     []*Change
	Diagnostics Diagnostics
	// Prior is the state after moves, imports and the refresh. Only an apply saves it.
	Prior  State
	config *Config
}

// Empty reports whether it changes no remote object.
func (p *Plan) Empty() bool {
	return !slices.ContainsFunc(p.Changes, func(change *Change) bool { return change.Action != NoOp })
}

// Plan is `terraform plan`.
func (t *Terraform) Plan(ctx context.Context, config *Config, options Options) *Plan {
	state := t.State.moved(config.moves)
	if !options.Destroy {
		return t.planWalk(ctx, config, state, options, normalWalk)
	}
	// A destroy refreshes by making a normal plan, whose errors stop it and whose warnings are dropped.
	if !options.SkipRefresh && len(state) > 0 {
		refresh := t.planWalk(ctx, config, state, Options{}, preDestroyWalk)
		if refresh.Diagnostics.Failed() {
			return refresh
		}
		state = refresh.Prior
	}
	return t.planWalk(ctx, config, state, Options{SkipRefresh: true}, destroyWalk)
}

type walkKind int

const (
	normalWalk walkKind = iota
	preDestroyWalk
	destroyWalk
)

// planner is one walk of a plan.
type planner struct {
	kind      walkKind
	options   Options
	config    *Config
	processes map[string]process
	// createFirst holds the addresses that have create_before_destroy, their own or a dependent's.
	createFirst map[string]bool

	mu      sync.Mutex
	plan    *Plan
	planned map[string]cty.Value
}

func (t *Terraform) planWalk(ctx context.Context, config *Config, state State, options Options, kind walkKind) *Plan {
	plan := &Plan{Prior: State{}, config: config}
	processes, diags := t.start(ctx, config)
	if diags.Failed() {
		plan.Diagnostics = diags
		return plan
	}
	p := &planner{
		kind: kind, options: options, config: config, processes: processes,
		createFirst: spreadCreateFirst(config, state), plan: plan, planned: map[string]cty.Value{},
	}
	var tasks []*task
	configured := map[string]*task{}
	if kind != destroyWalk {
		for _, r := range config.resources {
			if !p.includes(r.address) {
				continue
			}
			stored := state[Key{Address: r.address}]
			run := func() Diagnostics { return p.planResource(ctx, r, stored) }
			configured[r.address] = &task{address: r.address, run: run}
			tasks = append(tasks, configured[r.address])
		}
		for _, r := range config.resources {
			for _, address := range r.references {
				configured[r.address].after(configured[address])
			}
		}
	}
	for _, key := range state.Keys() {
		if !p.includes(key.Address) {
			plan.Prior.put(key, state[key])
			continue
		}
		if key.Deposed != 0 || configured[key.Address] == nil {
			run := func() Diagnostics { return p.planRemoval(ctx, key, state[key]) }
			tasks = append(tasks, &task{address: key.Address, run: run})
		}
	}
	plan.Diagnostics = append(diags, t.walk(ctx, tasks)...)
	return plan
}

// includes reports whether -target leaves an address in the plan.
func (p *planner) includes(address string) bool {
	if p.options.Target == "" || address == p.options.Target {
		return true
	}
	target := p.config.byAddress[p.options.Target]
	return target != nil && slices.Contains(target.dependencies, address)
}

// spreadCreateFirst gives create_before_destroy to all that such a resource depends on. It also follows the
// dependencies in the state, where Terraform would sometimes report a cycle instead.
func spreadCreateFirst(config *Config, state State) map[string]bool {
	spread := map[string]bool{}
	var mark func(addresses []string)
	mark = func(addresses []string) {
		for _, address := range addresses {
			if spread[address] {
				continue
			}
			spread[address] = true
			mark(state[Key{Address: address}].Dependencies)
			if config.byAddress[address] != nil {
				mark(config.byAddress[address].dependencies)
			}
		}
	}
	for _, r := range config.resources {
		if r.createBeforeDestroy {
			mark([]string{r.address})
		}
	}
	for key, object := range state {
		if key.Deposed != 0 {
			mark(object.Dependencies)
		} else if object.CreateBeforeDestroy && config.byAddress[key.Address] == nil {
			mark([]string{key.Address})
		}
	}
	return spread
}

func (p *planner) refresh(ctx context.Context, object Object) (Object, Diagnostics) {
	provider := p.processes[object.Provider]
	object, diags := provider.upgrade(ctx, object)
	if diags.Failed() || p.options.SkipRefresh {
		return object, diags
	}
	object, more := provider.read(ctx, object)
	return object, append(diags, more...)
}

func (p *planner) planResource(ctx context.Context, r *resource, prior Object) Diagnostics {
	provider := p.processes[r.provider]
	prior.Type, prior.Provider = r.typeName, r.provider
	change := &Change{Key: Key{Address: r.address}}
	var diags Diagnostics
	if prior.Exists() {
		prior, diags = p.refresh(ctx, prior)
	} else if p.kind == normalWalk && p.config.imports[r.address] != "" {
		prior, diags = provider.importObject(ctx, prior, p.config.imports[r.address])
		change.Imported = true
	}
	if diags.Failed() {
		return diags
	}
	prior.CreateBeforeDestroy = p.createFirst[r.address]
	prior.Dependencies = union(prior.Dependencies, r.dependencies)
	config, more := r.evaluate(planFunctions, p.plannedValue)
	if !more.Failed() {
		force := slices.Contains(p.options.Replace, r.address)
		change.After, change.Action, more = provider.planChange(ctx, prior, config, force)
	}
	if more.Failed() {
		return append(diags, more...)
	}
	change.After.Dependencies = r.dependencies
	if change.Action == NoOp {
		prior.Dependencies = r.dependencies
	}
	change.Before = prior
	p.record(change)
	return append(diags, more...)
}

// planChange decides the action for a resource that is in the configuration. An apply calls it again.
func (p process) planChange(
	ctx context.Context, prior Object, config cty.Value, force bool,
) (Object, Action, Diagnostics) {
	diags := p.validate(ctx, prior.Type, config)
	if diags.Failed() {
		return Object{}, NoOp, diags
	}
	replacement := DeleteThenCreate
	if prior.CreateBeforeDestroy {
		replacement = CreateThenDelete
	}
	nothing := Object{Type: prior.Type, Provider: prior.Provider, CreateBeforeDestroy: prior.CreateBeforeDestroy}
	if !prior.Exists() || prior.Tainted {
		planned, _, more := p.plan(ctx, nothing, config)
		if prior.Exists() {
			return planned, replacement, append(diags, more...)
		}
		return planned, Create, append(diags, more...)
	}
	planned, paths, more := p.plan(ctx, prior, config)
	diags = append(diags, more...)
	switch {
	case diags.Failed():
		return Object{}, NoOp, diags
	case force || changesAny(paths, prior.Value, planned.Value):
		nothing.Private, nothing.Identity = planned.Private, planned.Identity
		planned, _, more = p.plan(ctx, nothing, config)
		// Terraform drops the second call's warnings, so as not to print any twice.
		if more.Failed() {
			diags = append(diags, more...)
		}
		return planned, replacement, diags
	case planned.Value.RawEquals(prior.Value):
		return planned, NoOp, diags
	}
	return planned, Update, diags
}

// planRemoval plans for an object that is deposed, has left the configuration, or is being destroyed.
func (p *planner) planRemoval(ctx context.Context, key Key, prior Object) Diagnostics {
	if p.config.forgotten[key.Address] {
		p.record(&Change{Key: key, Action: Forget, Before: prior})
		return nil
	}
	prior, diags := p.refresh(ctx, prior)
	if diags.Failed() || !prior.Exists() {
		return diags
	}
	prior.CreateBeforeDestroy = key.Deposed != 0 || p.createFirst[key.Address]
	planned, _, more := p.processes[prior.Provider].plan(ctx, prior, cty.NilVal)
	if !more.Failed() {
		p.record(&Change{Key: key, Action: Delete, Before: prior, After: planned})
	}
	return append(diags, more...)
}

func (p *planner) record(change *Change) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.plan.Changes = append(p.plan.Changes, change)
	p.plan.Prior.put(change.Key, change.Before)
	if change.Deposed == 0 {
		p.planned[change.Address] = change.After.Value
	}
}

func (p *planner) plannedValue(address string) cty.Value {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.planned[address]
}
