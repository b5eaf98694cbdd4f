package reservation

import (
	"fmt"
	"maps"
)

// change decides on a purchase that is both in the state and in the configuration.
func (d *Decision) change(q Question) {
	d.checkFixed(q)
	live := q.Have.Seen.State.Live()
	if live {
		d.checkStart(q)
	} else {
		d.checkRevival(q)
	}
	switch {
	case len(d.Refusals) > 0:
	case len(d.Replace) > 0:
		d.replace(q)
	case live:
		d.planEffects(q)
		d.Obstacles = append(d.Obstacles, obstacles(q, d.Effects, q.Have.Seen)...)
		d.warnOfGap(q)
		// The warnings so far say what the apply does. Those that follow hold for a replacement too.
		// A fill adds warnings of its own afterwards.
		if len(d.Warnings) > 0 || len(d.Obstacles) > 0 || q.Kind == Fill {
			d.IfReplaced = replacementInWords(q)
		}
		d.warnOfStanding(q)
	default:
		d.warnOfEnding(q)
	}
}

// planEffects lists the changes in place. The count goes last, so that nothing is bought if the rest is refused.
func (d *Decision) planEffects(q Question) {
	have, want := q.Have.Terms, *q.Want
	add := func(needed bool, action Action) {
		if needed {
			d.Effects = append(d.Effects, Effect{Action: action})
		}
	}
	add(want.Name != have.Name, Rename)
	add(!maps.Equal(want.Tags, have.Tags), Retag)
	if want.unknown("name") {
		d.Warn("name", "The name of "+q.Have.Seen.ID+" is not known until apply",
			"So this plan cannot tell whether %q passes to another address, as when a list shifts under count. "+
				"Check that the changes shown are meant for %s.", have.Name, q.Have.Seen.ID)
	}
	if q.Kind == Block {
		d.planExtension(q)
		return
	}
	endChanges := !want.unknown("end_date") && (!SameTime(want.End, have.End) || q.Have.Seen.StraySlice != "")
	startChanges := q.Kind == Future && !d.KeepStart && !want.unknown("start_date") && !SameTime(want.Start, have.Start)
	// A postponement moves the commitment's end, and the end date must stay after that.
	endFirst := EndsLater(want.End, have.End)
	add(endChanges && endFirst, SetEnd)
	add(startChanges, Postpone)
	add(endChanges && !endFirst, SetEnd)
	add(want.Match != have.Match && !want.unknown("instance_match_criteria"), SetMatch)
	if endChanges {
		d.announceEnd(q)
	}
	if want.unknown("end_date") {
		d.announceUnknownEnd(q)
	}
	startMayChange := q.Kind == Future && want.unknown("start_date") && !q.Have.Seen.StartIsFinal()
	if startChanges || startMayChange {
		d.announcePostponement(q)
	}
	// A fill plans its count itself, since that is spread over several reservations.
	if q.Kind != Fill {
		d.planCount(q)
	}
}

// planCount moves what is held toward the configured count, by no more than the configuration moved.
// So a gap between the two is never bought, and a surplus is never given back.
func (d *Decision) planCount(q Question) {
	seen, before, after := q.Have.Seen, q.Have.Terms.Count, q.Want.Count
	if q.Want.unknown("instance_count") {
		d.Warn("instance_count", "The count of "+seen.ID+" is not known until apply",
			"%s holds %d. The apply buys or gives back as many as instance_count then differs from %d.%s",
			seen.subject(), seen.Held, before, q.Have.modificationNote())
		return
	}
	if after == before {
		d.keepModification(q)
		return
	}
	if seen.Undelivered() {
		d.Effects = append(d.Effects, Effect{Action: Resize, From: before, To: after})
		return
	}
	target := q.countAfter()
	if target == seen.Held {
		d.Effects = append(d.Effects, Effect{Action: Recount})
		d.Warn("instance_count", "This buys nothing and gives nothing back",
			"instance_count goes from %d to %d, and %s goes on holding %d.", before, after, seen.subject(), seen.Held)
		return
	}
	d.Effects = append(d.Effects, Effect{Action: Resize, From: seen.Held, To: target})
	summary := "This buys " + instances(target-seen.Held, seen.InstanceType)
	if target < seen.Held {
		summary = "This gives back " + instances(seen.Held-target, seen.InstanceType)
	}
	if q.Have.Modified() != 0 {
		summary += " to restore " + seen.ID
	}
	d.Warn("instance_count", summary, "%s goes from %d to %d instances, with %d running.%s",
		seen.subject(), seen.Held, target, seen.Used, q.Have.modificationNote())
}

// countAfter is how many instances a change in place leaves, or 0 if that is not known until apply.
func (q Question) countAfter() int {
	seen, before, after := q.Have.Seen, q.Have.Terms.Count, q.Want.Count
	switch {
	case q.Want.unknown("instance_count"):
		return 0
	case seen.Undelivered():
		return after
	}
	return Toward(seen.Held, after, seen.Held+after-before)
}

// keepModification records that the configuration has taken on a count that was modified outside.
// Otherwise the next change would be measured from the old count, and a loss could be bought again.
func (d *Decision) keepModification(q Question) {
	if q.Have.Modified() == 0 {
		return
	}
	d.Effects = append(d.Effects, Effect{Action: Recount})
	d.Warn("instance_count", "This keeps the count of "+q.Have.Seen.ID,
		"%s was modified outside Terraform, from %d to %d, and instance_count now agrees. The apply only records that.",
		q.Have.Seen.subject(), q.Have.Expected, q.Have.Seen.Held)
}

func (h Holding) modificationNote() string {
	if h.Modified() == 0 {
		return ""
	}
	return fmt.Sprintf(" Its count was modified outside Terraform, from %d to %d. To keep that, set instance_count = %d.",
		h.Expected, h.Seen.Held, h.Terms.Count)
}

func (d *Decision) planExtension(q Question) {
	want, seen, before := q.Want, q.Have.Seen, q.Have.ExtensionDays
	added := want.ExtensionDays - before
	switch {
	case want.unknown("extension_days"):
		d.Refuse("extension_days", "The extension is not known",
			"extension_days buys capacity, so it must be known when planning. Use a literal or a variable.")
	case added == 0:
	case added < 0:
		d.Refuse("extension_days", "An extension cannot be undone",
			"%s has %d days of extensions. Set extension_days to that, or leave it out.", seen.ID, before)
	case want.MaxExtensionFee == nil:
		d.Refuse("extension_days", "An extension needs a price limit", "Set max_extension_fee to the most that it may cost.")
	default:
		if err := want.Purchase.Block.Ignored.CheckDuration("extension_days", added); err != nil {
			d.Refusals = append(d.Refusals, asProblem(err))
		}
		d.Effects = append(d.Effects, Effect{Action: Extend, From: before, To: want.ExtensionDays})
		d.Warn("extension_days", fmt.Sprintf("This buys %s more of %s", days(added), instances(seen.Held, seen.InstanceType)),
			"The extension of %s is paid for upfront, at no more than max_extension_fee. It cannot be refunded.", seen.subject())
	}
}
