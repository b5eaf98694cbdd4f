package reservation

import (
	"fmt"
	"strings"
)

// letGo decides on a purchase that is to leave the state.
func (d *Decision) letGo(q Question) {
	seen := q.Have.Seen
	switch {
	case seen.State == Cancelling:
		d.Warn("", seen.ID+" is still billed",
			"%s is cancelled, and AWS charges for it until %s.", seen.subject(), stamp(seen.CommitmentEnd))
	case !seen.State.Live() && len(seen.SliceIDs) > 0:
		d.Obstacles = append(d.Obstacles, slicesLiveOn(seen))
	case !seen.State.Live():
	case seen.Kind == Fill && seen.Held == 0:
	case seen.Kind == Block:
		d.abandon(q)
	default:
		d.cancel(q)
	}
}

func (d *Decision) cancel(q Question) {
	seen := q.Have.Seen
	d.Effects = append(d.Effects, Effect{Action: Cancel, From: seen.Held})
	size := seen.Held
	if seen.Undelivered() {
		size = q.Have.Terms.Count
	}
	detail := fmt.Sprintf("%s is cancelled. AWS may not have the capacity to sell again.", seen.subject())
	if len(seen.SliceIDs) > 0 {
		detail += " That includes the slots of its slices, " + strings.Join(seen.SliceIDs, ", ") + "."
	}
	detail += q.Have.chargeNote()
	d.Warn("", "This gives back "+instances(size, seen.InstanceType), "%s", detail)
	if seen.Used > 0 {
		d.InUse(q.ProtectInUse, seen.ID+" is in use",
			"This cancels %s, with %s running in it. They go on as ordinary On-Demand instances, "+
				"and may find no capacity if they are stopped or replaced.", seen.subject(), Plural(seen.Used, "instance"))
	}
	// Where the source is not protected, the loan's own plan warns of this.
	if seen.Borrowed > 0 && q.ProtectInUse {
		d.InUse(true, "What "+seen.ID+" has lent is in use",
			"Cancelling %s takes its loan back first, and AWS then terminates the borrower's %s.",
			seen.subject(), Plural(seen.Borrowed, "instance"))
	}
	if seen.Used > 0 && seen.Committed > 0 {
		d.Obstruct("", "Instances are running in it",
			"AWS cancels a committed reservation only when it is empty, and %s has %d running. "+
				"Nothing was cancelled. Stop them first.", seen.ID, seen.Used)
	}
}

// chargeNote says what cancelling may cost. An apply accepts a charge only where this told of one.
func (h Holding) chargeNote() string {
	seen := h.Seen
	byQuote := fmt.Sprintf("so the apply asks for a quote, "+
		"and stops if that is above the max_cancellation_charge_hours that was last applied (%d).", h.MaxChargeHours)
	// A state with no record does not show a commitment.
	mayBeCommitted := h.Unread && seen.Kind == Future
	switch {
	case seen.Committed > 0:
		return fmt.Sprintf(" It is committed until %s, %s", stamp(seen.CommitmentEnd), byQuote)
	case seen.needsQuote(), mayBeCommitted:
		return " AWS may charge for that, " + byQuote
	case seen.mayComeToNeedQuote():
		return fmt.Sprintf(" Cancelling is free while it is %s. The apply stops if AWS has approved or delivered it by then.", seen.State)
	}
	return ""
}

func (d *Decision) abandon(q Question) {
	seen := q.Have.Seen
	paid := fmt.Sprintf("%s (%s) is paid for until %s, and AWS gives no refund.",
		seen.ID, instances(seen.Held, seen.InstanceType), stamp(seen.End))
	if q.Have.MayAbandon {
		d.Effects = append(d.Effects, Effect{Action: Abandon, From: seen.Held, To: seen.Held})
		d.Warn("", seen.ID+" leaves the state, and stays paid for", "%s Nothing will manage it.", paid)
		if seen.Used > 0 {
			d.InUse(q.ProtectInUse, seen.ID+" is in use", "It has %s running. They run on until the block ends.",
				Plural(seen.Used, "instance"))
		}
		return
	}
	problem := Problemf("", "A block cannot be cancelled", "%s It stays in the state.\n\n"+
		"To stop managing it, keep the resource as it was, set abandon_on_destroy = true and apply. "+
		"Then destroy or replace it: a destroy sees only what was last applied. "+
		"Or add %q to the provider's abandon_block_ids, which also reaches a deposed block.", paid, seen.ID)
	// Under create_before_destroy the new block would be paid for before this is found.
	// A destroy would by then have removed what depends on the block, such as the group that runs in it.
	if q.Want != nil || q.ProtectInUse {
		d.Refusals = append(d.Refusals, problem)
	} else {
		d.Obstacles = append(d.Obstacles, problem)
	}
}

func slicesLiveOn(seen Standing) *Problem {
	return Problemf("", fmt.Sprintf("The slices of %s are still billed", seen.ID),
		"%s has ended, and still has slices that hold %s: %s.\n\n%s", seen.subject(),
		instances(seen.Held, seen.InstanceType), strings.Join(seen.SliceIDs, ", "), WaysToEndSlices(seen.Region, seen.SliceIDs, true))
}
