package reservation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A verdict is reached for one resource, before Terraform has settled the rest of the plan.
// So what it says must stay true if another resource clears an obstacle, or Terraform replaces this one.

// Announcements are the warnings and the obstacles, as a plan words them.
func (v Verdict) Announcements() []*Problem {
	all := slices.Clone(v.Warnings)
	for _, obstacle := range v.Obstacles {
		all = append(all, Problemf(obstacle.Argument, "The apply may be refused: "+obstacle.Summary,
			"As things stand, it stops with this:\n\n%s\n\nIf this plan or anything else clears that first, the apply %s.",
			obstacle.Detail, cmp.Or(v.IfCleared, goesAhead)))
	}
	if v.IfReplaced == "" {
		return all
	}
	for i, each := range all {
		all[i] = Problemf(each.Argument, each.Summary,
			"%s\n\nIf the plan shows a replacement (-replace, replace_triggered_by), then instead %s.", each.Detail, v.IfReplaced)
	}
	return all
}

const goesAhead = "goes ahead as planned"

// inWords is what an apply does with money or capacity, to follow "the apply".
func (effects Effects) inWords(q Question) string {
	var deeds []string
	for _, effect := range effects {
		switch {
		case effect.Action == Buy:
			deeds = append(deeds, "makes the purchase")
		case effect.Action == Cancel:
			deeds = append(deeds, "cancels "+q.Have.Seen.ID)
		case effect.Action == SetEnd:
			deeds = append(deeds, "moves the end")
		case effect.Action == Postpone:
			deeds = append(deeds, "postpones the start")
		case effect.Action != Resize:
		case q.Have.Seen.Undelivered():
			// Only a delivery clears this, and that changes the count that the plan went by.
			return "stops all the same, and asks for a new plan"
		case effect.To > effect.From:
			deeds = append(deeds, "buys "+instances(effect.To-effect.From, q.Have.Seen.InstanceType))
		default:
			deeds = append(deeds, "gives back "+instances(effect.From-effect.To, q.Have.Seen.InstanceType))
		}
	}
	return strings.Join(deeds, " and ")
}

// replacementInWords is what it costs to replace a live purchase that could change in place.
func replacementInWords(q Question) string {
	seen := q.Have.Seen
	if seen.Kind == Block {
		return fmt.Sprintf("a second block is bought, and %s stays paid for", seen.ID)
	}
	words := fmt.Sprintf("all of %s is cancelled, with %s running, and AWS is asked for %s anew",
		seen.ID, Plural(seen.Used, "instance"), instances(q.Want.Count, seen.InstanceType))
	if seen.needsQuote() {
		words += fmt.Sprintf(". Cancelling may be charged, up to max_cancellation_charge_hours (%d). "+
			"Above that it is refused, which under create_before_destroy leaves both", q.Have.MaxChargeHours)
	}
	if seen.mayComeToNeedQuote() {
		words += ". If AWS has approved or delivered it by then, the apply stops, which under create_before_destroy leaves both"
	}
	return words
}
