package reservation

import "strings"

// A provider is not told the order of a replacement, and cannot undo the steps before its own.
// These say beforehand what a cancellation that is refused would leave.

// checkCharge refuses a replacement whose cancellation would be refused, since under create_before_destroy
// the new request is placed before any quote is asked for.
func (d *Decision) checkCharge(q Question) {
	old, limit := q.Have.Seen, q.Have.MaxChargeHours
	if old.mayComeToNeedQuote() && !q.keepsName() {
		d.Warn("", "Both "+old.ID+" and its replacement may be held",
			"Under create_before_destroy the new request is placed first. If AWS has approved or delivered %s by then, "+
				"the apply does not cancel it, and both stay, each with its commitment. Apply soon after planning.", old.subject())
	}
	if !old.needsQuote() {
		return
	}
	if limit == 0 && !old.freeToCancel(q.Now) {
		d.Refuse("", "Cancelling would be charged",
			"AWS charges for cancelling %s now, and the max_cancellation_charge_hours that was last applied is 0. "+
				"Nothing was bought or cancelled.\n\n"+
				"To accept a charge, keep the resource as it was, set max_cancellation_charge_hours to the most that it may be, "+
				"and apply. Then replace it. If it is tainted, run terraform untaint first.", old.subject())
		return
	}
	// With the same name, create_before_destroy is refused before it buys.
	if !q.keepsName() {
		d.Warn("", "Both "+old.ID+" and its replacement may be held",
			"Under create_before_destroy the new request is placed first. If AWS's quote for cancelling %s is then above "+
				"max_cancellation_charge_hours (%d), or instances run in it, both stay, each with its commitment.", old.subject(), limit)
	}
}

func (q Question) keepsName() bool {
	old, purchase := q.Have.Seen, q.Want.Purchase
	return purchase.Name() == old.Name && purchase.Region == old.Region
}

func (d *Decision) warnOfDependants(old Standing) {
	var dependants []string
	if old.Lent > 0 {
		dependants = append(dependants, "loan")
	}
	if len(old.SliceIDs) > 0 && !old.UnfinishedTopology {
		dependants = append(dependants, "topology")
	}
	if len(dependants) == 0 {
		return
	}
	d.Warn("", "What depends on "+old.ID+" goes first",
		"Terraform can destroy its %s before the last checks on the replacement, such as the permission to buy. "+
			"If one of those fails, only %s itself is kept.", strings.Join(dependants, " and its "), old.ID)
}
