package reservation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// Question is all that a decision about a purchase goes by.
type Question struct {
	Kind Kind
	// Want is the configuration. It is nil for a destroy.
	Want *Wanted
	// Have is the prior state, and what AWS showed of it. It is nil for a first purchase.
	Have *Holding
	// Replacing is set once Terraform has settled that Have is to go, and Want is to be bought.
	Replacing bool
	// Refreshed is set while planning from a fresh look at AWS. Otherwise this may be the apply's own plan,
	// in which an update can no longer turn into a replacement.
	Refreshed    bool
	ProtectInUse bool
	// NameHolder is another live reservation that is known to have the name that Want gives.
	NameHolder string
	Now        time.Time
}

// Wanted is a purchase as it is configured. A value that is not known until apply is zero.
type Wanted struct {
	Terms
	// Unknown names the arguments that are not known until apply.
	Unknown []string
	// FixedChanges are the arguments that differ from the state, and that AWS cannot change.
	FixedChanges []FixedChange
	AllowReplace bool
	Purchase     Purchase

	MaxAddedCommitmentDays int
	// MaxExtensionFee is nil if no limit is set.
	MaxExtensionFee *float64
}

func (w Wanted) unknown(argument string) bool { return slices.Contains(w.Unknown, argument) }

// FixedChange is an argument that only a replacement can change.
type FixedChange struct {
	Argument string
	// Was is its value in the state, as HCL has it.
	Was string
}

// Holding is a purchase in the state.
type Holding struct {
	// Terms are the state's, after the refresh.
	Terms
	Record
	// MayAbandon lets a live block leave the state.
	MayAbandon bool
	// MaxChargeHours is the most that cancelling may cost.
	MaxChargeHours int
}

// Action is something that an apply does in AWS.
type Action string

// The actions.
const (
	Buy      Action = "buy"
	Resize   Action = "resize"
	Cancel   Action = "cancel"
	Abandon  Action = "abandon"
	Extend   Action = "extend"
	Postpone Action = "postpone"
	SetEnd   Action = "set_end"
	SetMatch Action = "set_match"
	Rename   Action = "rename"
	Retag    Action = "retag"
	// Recount only notes a new instance_count on the reservation.
	Recount Action = "recount"
)

// Effect is an action, with the instances (for Extend, the days) before and after it.
type Effect struct {
	Action   Action
	From, To int
}

func (e Effect) String() string {
	if e.From == e.To {
		return string(e.Action)
	}
	return fmt.Sprintf("%s %d to %d", e.Action, e.From, e.To)
}

// Effects are carried out in order.
type Effects []Effect

// Find returns the effect with an action.
func (effects Effects) Find(action Action) (Effect, bool) {
	for _, effect := range effects {
		if effect.Action == action {
			return effect, true
		}
	}
	return Effect{}, false
}

// Has reports whether any effect has one of the actions.
func (effects Effects) Has(actions ...Action) bool {
	return slices.ContainsFunc(effects, func(e Effect) bool { return slices.Contains(actions, e.Action) })
}

// Verdict is what a plan says about a decision, for any kind of resource.
type Verdict struct {
	Warnings []*Problem
	// Obstacles would stop the apply as things stand, but can clear before it. A plan warns of them.
	Obstacles []*Problem
	// Refusals stop the plan.
	Refusals []*Problem

	// IfCleared is what the apply does if the obstacles clear, to follow "the apply".
	IfCleared string
	// IfReplaced is set on a change in place, and is what happens if Terraform replaces the resource instead.
	// It settles that only after this verdict, and drops the warnings of the one that follows.
	IfReplaced string
}

// Warn adds a warning.
func (v *Verdict) Warn(argument, summary, format string, args ...any) {
	v.Warnings = append(v.Warnings, Problemf(argument, summary, format, args...))
}

// Obstruct adds an obstacle.
func (v *Verdict) Obstruct(argument, summary, format string, args ...any) {
	v.Obstacles = append(v.Obstacles, Problemf(argument, summary, format, args...))
}

// Refuse adds a refusal.
func (v *Verdict) Refuse(argument, summary, format string, args ...any) {
	v.Refusals = append(v.Refusals, Problemf(argument, summary, format, args...))
}

// InUse reports that capacity is given up while instances run in it. That is a refusal if it is protected.
func (v *Verdict) InUse(protected bool, summary, format string, args ...any) {
	if !protected {
		v.Warn("", summary, format, args...)
		return
	}
	v.Refuse("", summary, "%s\n\nprotect_in_use is set, so nothing was changed. Stop the instances first. "+
		"Or keep the resource, set protect_in_use = false on it and apply, and then make this change.",
		fmt.Sprintf(format, args...))
}

// MayBeInUse is InUse for a change that hangs on a value that is not known yet. Only the apply can refuse it.
func (v *Verdict) MayBeInUse(protected bool, argument, summary, format string, args ...any) {
	detail := fmt.Sprintf(format, args...)
	if protected {
		detail += "\n\nprotect_in_use is set, so the apply stops at this resource if it comes to that."
	}
	v.Warn(argument, summary, "%s", detail)
}

// Err is what stops an apply: the refusals, and the obstacles that have not cleared.
func (v Verdict) Err() error {
	var errs []error
	for _, problem := range slices.Concat(v.Refusals, v.Obstacles) {
		errs = append(errs, problem)
	}
	return errors.Join(errs...)
}

// Log writes a decision to Terraform's log, with its reasons.
func (v Verdict) Log(ctx context.Context, subject, effects string) {
	summaries := func(problems []*Problem) []string {
		texts := []string{}
		for _, problem := range problems {
			texts = append(texts, problem.Error())
		}
		return texts
	}
	ctx = tflog.SetField(ctx, "subject", subject)
	ctx = tflog.SetField(ctx, "effects", effects)
	ctx = tflog.SetField(ctx, "reasons", summaries(v.Warnings))
	ctx = tflog.SetField(ctx, "obstacles", summaries(v.Obstacles))
	ctx = tflog.SetField(ctx, "refusals", summaries(v.Refusals))
	tflog.Debug(ctx, "Decision")
}

// Decision is what is to happen to a purchase. A plan shows it, and an apply carries out its effects and no others.
type Decision struct {
	Verdict
	Effects Effects
	// Replace names the arguments that need a replacement.
	Replace []string
	// KeepStart is set where start_date differs from the state, and that means nothing.
	KeepStart bool
}

// Decide is the one place that settles what is bought and given back. It reads no clock and makes no call.
func Decide(q Question) Decision {
	var d Decision
	switch {
	case q.Want == nil:
		d.letGo(q)
	case q.Have == nil:
		d.buy(q)
	case q.Replacing:
		d.replace(q)
	default:
		d.change(q)
	}
	d.IfCleared = d.Effects.inWords(q)
	return d
}

// Log writes the decision to Terraform's log, with what it went by.
func (d Decision) Log(ctx context.Context, q Question) {
	subject := "a new " + string(q.Kind) + " purchase"
	if q.Have != nil {
		subject = fmt.Sprintf("%s: %s, %d asked for, %d expected, %d held, %d in use", q.Have.Seen.subject(),
			q.Have.Seen.State, q.Have.Asked.Count, q.Have.Expected, q.Have.Seen.Held, q.Have.Seen.Used)
	}
	d.Verdict.Log(ctx, subject, fmt.Sprint(d.Effects))
}
