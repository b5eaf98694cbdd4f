package fill

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// planCount decides how many instances a live fill gives back, and how many it asks for.
func (d *Decision) planCount(q Question) {
	have, want := *q.Have, *q.Want
	if unknown := want.unknownCountArguments(); len(unknown) > 0 {
		d.Undecided = true
		d.MayBeInUse(q.ProtectInUse && have.used() > 0, unknown[0], "The count of "+have.ID+" is not known until apply",
			"%s holds %d, with %d running, and %s is not known yet. The apply may buy up to instance_count, or give back.",
			have.subject(), have.Held(), have.used(), strings.Join(unknown, " and "))
		return
	}
	d.cutStrays(q)
	if len(d.Refusals) > 0 {
		return
	}
	d.cutSurplus(q)
	d.announceCuts(q)
	d.planAsk(q)
	d.warnOfGap(q)
	d.warnOfUnlisted(have)
	if d.Undecided {
		d.IfCleared = "gives back what is above instance_count, or outside the types and zones"
	}
}

// After is the record as the cuts leave it.
func (d Decision) After(have Record) Record {
	for _, cut := range d.Cuts {
		have = have.withCount(cut.ID, cut.To)
	}
	return have
}

// withCount is the record once the fill itself has given a member a count. A count of 0 removes it.
func (r Record) withCount(id string, count int) Record {
	i := r.index(id)
	r.Members = slices.Clone(r.Members)
	was, gap := r.Members[i], r.gap()
	if count > 0 {
		r.Members[i] = was.holding(count)
	} else {
		r.Members = slices.Delete(r.Members, i, i+1)
	}
	// The fill keeps what the member can no longer account for, so that its own change never closes a gap.
	if lost := gap - r.gap(); lost != 0 {
		r.EndedGap += lost
		r.EndedGapCause = was.gapCause()
	}
	return r
}

// surplus leaves out the slots that may have been moved in from elsewhere, since those are not the fill's to give back.
func (r Record) surplus(target int) int { return max(0, r.Held()+min(0, r.gap())-target) }

// missing leaves out the slots that may have been moved elsewhere, since those are still billed.
func (r Record) missing(target int) int { return max(0, target-r.Held()-max(0, r.gap())) }

// cutStrays cancels the reservations in places that the configuration no longer allows.
func (d *Decision) cutStrays(q Question) {
	have, want := *q.Have, *q.Want
	open := want.openPlaces(have.Members)
	strays := slices.DeleteFunc(want.InOrder(have.Members), func(m Member) bool {
		return slices.Contains(open, want.placeOf(m))
	})
	if len(strays) == 0 {
		return
	}
	argument := want.argumentAgainst(strays[0])
	size := sum(strays, Member.Held)
	lowered := max(have.Asked.Count-want.Count, have.surplus(want.Count))
	if lowered < size && !want.AllowReplace {
		d.Refuse(argument, "This would give back capacity that is held",
			"%s holds these, which %s no longer allows:\n\n%s\n\nAWS may have nothing to sell in their place. "+
				"Set %[2]s back. %[4]sTo give them back and ask for as many elsewhere, set allow_replace = true.",
			have.subject(), argument, listOf(strays), wayToGiveBack(have.Asked.Count-size))
		return
	}
	for _, m := range strays {
		d.Cuts = append(d.Cuts, Cut{ID: m.ID(), From: m.Held()})
	}
	d.checkLoans(q, strays)
	running := sum(strays, Member.used)
	switch {
	case running == 0:
	case want.AllowReplace:
		d.InUse(q.ProtectInUse, have.ID+" is in use",
			"This cancels reservations of %s with %s running:\n\n%s\n\nThey go on as ordinary On-Demand instances, "+
				"and may find no capacity if they are stopped or replaced.",
			have.subject(), reservation.Plural(running, "instance"), listOf(strays))
	default:
		d.Obstruct(argument, "The slots are in use",
			"A shrink takes only free slots, and these have %s running:\n\n%s\n\nNothing was changed. "+
				"Stop those instances first. To leave it as it is until then, set %s and instance_count back.",
			reservation.Plural(running, "instance"), listOf(strays), argument)
	}
}

// wayToGiveBack is a sentence on the target that drops some reservations. It is empty if that would leave no target.
func wayToGiveBack(count int) string {
	if count < 1 {
		return ""
	}
	return fmt.Sprintf("To give them back for good, set instance_count to %d or less as well. ", count)
}

// argumentAgainst names the argument that rules a member out.
func (s Spec) argumentAgainst(m Member) string {
	switch {
	case !slices.Contains(s.InstanceTypes, m.InstanceType):
		return "instance_types"
	case !slices.Contains(s.zones(), s.placeOf(m).zone):
		return s.zoneArgument()
	}
	return "single_zone"
}

func listOf(members []Member) string {
	var lines []string
	for _, m := range members {
		lines = append(lines, fmt.Sprintf("  %s: %s, %d running", m.ID(), m.size(), m.used()))
	}
	return strings.Join(lines, "\n")
}

// cutSurplus gives back free slots, from the least preferred reservation first.
func (d *Decision) cutSurplus(q Question) {
	left := d.After(*q.Have)
	surplus := left.surplus(q.Want.Count)
	needed := surplus
	var cuts []Cut
	for _, m := range slices.Backward(q.Want.InOrder(left.Members)) {
		free := min(needed, m.Held()-m.used())
		if free > 0 && !m.lends() {
			cuts = append(cuts, Cut{ID: m.ID(), From: m.Held(), To: m.Held() - free})
			needed -= free
		}
	}
	if needed == 0 {
		d.Cuts = append(d.Cuts, cuts...)
		return
	}
	d.Undecided = true
	d.Obstruct("instance_count", "The slots are in use",
		"Giving back %s needs that many free slots, and %s has %d. Nothing was changed.\n\n%s\n\n"+
			"Stop instances first. To give back only the free slots, set instance_count = %d.",
		reservation.Plural(surplus, "instance"), left.subject(), surplus-needed, listOf(left.Members), q.Want.Count+needed)
}

func (d *Decision) announceCuts(q Question) {
	if len(d.Cuts) == 0 {
		return
	}
	have := *q.Have
	var (
		lines []string
		cut   []Member
	)
	for _, each := range d.Cuts {
		m := have.Members[have.index(each.ID)]
		cut = append(cut, m)
		fate := fmt.Sprintf("goes down to %d", each.To)
		if each.To == 0 {
			fate = "is cancelled"
		}
		lines = append(lines, fmt.Sprintf("  %s (%s) %s", m.ID(), m.size(), fate))
	}
	after := d.After(have).Held()
	d.Warn("instance_count", fmt.Sprintf("This gives back %s (%q)", instances(have.Held()-after, typesOf(cut)), have.Asked.Name),
		"%s goes from %d to %d instances, with %d running.%s AWS may not have the capacity to sell again.\n\n%s",
		have.subject(), have.Held(), after, have.used(), have.outsideChanges(), strings.Join(lines, "\n"))
}

// planAsk asks for the shortfall. That is the one way in which a fill buys without an edit.
func (d *Decision) planAsk(q Question) {
	left, want := d.After(*q.Have), *q.Want
	missing := left.missing(want.Count)
	summary := fmt.Sprintf("%s holds %d of the %d instances asked for", left.ID, left.Held(), want.Count)
	endStays := !slices.Contains(want.Unknown, "end_date") && reservation.SameTime(want.End, left.Asked.End)
	switch {
	case missing == 0:
	case left.EndPassed && endStays:
		d.Warn("end_date", summary, "The end_date of %s has passed, so it asks for no more.", left.subject())
	case !left.UnsureAt.IsZero():
		d.Warn("", summary, "A purchase for %s was sent minutes ago, and may have gone through. "+
			"So this plan asks for no more. Plan again in %.0f minutes.", left.subject(), reservation.UnsettledFor.Minutes())
	default:
		d.Ask = missing
		d.Warn("instance_count", fmt.Sprintf("This buys up to %s (%q)", instances(missing, want.InstanceTypes), want.Name),
			"%s holds %d of %d, and asks for %d more in %s.%s What it gets is billed at the On-Demand rate, used or not, %s.%s",
			left.subject(), left.Held(), want.Count, missing, want.whereInWords(left.Members), left.outsideChanges(),
			want.endInWords(), want.tryingInWords())
		d.warnOfMinimum(left, want)
	}
}

// isBelowMinimum counts the slots that may be elsewhere, since giving up for want of those would lose the rest.
func (r Record) isBelowMinimum(want Spec) bool { return r.Held()+max(0, r.gap()) < want.MinCount }

func (d *Decision) warnOfMinimum(left Record, want Wanted) {
	if !left.isBelowMinimum(want.Spec) || left.Held() == 0 {
		return
	}
	if left.used() > 0 {
		d.Warn("min_count", left.ID+" is below min_count",
			"%s holds %d, and min_count is %d. It has %s running, so it keeps what it holds even if AWS has no more.",
			left.subject(), left.Held(), want.MinCount, reservation.Plural(left.used(), "instance"))
		return
	}
	d.Warn("min_count", fmt.Sprintf("This may give back %s (%q)", instances(left.Held(), typesOf(left.Members)), want.Name),
		"%s holds %d, and no instance runs in them. If the apply cannot reach min_count (%d), it gives them all back. "+
			"To keep them, set min_count = %[2]d.", left.subject(), left.Held(), want.MinCount)
}

// warnOfGap speaks of the slots that may have gone to other reservations, or come from them.
func (d *Decision) warnOfGap(q Question) {
	if d.Undecided {
		return
	}
	left := d.After(*q.Have).applied(q.Want.Spec)
	switch gap := left.gap(); {
	case gap > 0:
		d.Warn("instance_count", fmt.Sprintf("%s of %s may be elsewhere", reservation.Plural(gap, "instance"), left.ID),
			"%s holds %d of %d. %s They are not bought again.\n\n"+
				"To accept that, set instance_count = %d%s. To buy them, apply that, and then raise the count.",
			left.subject(), left.Held(), q.Want.Count, left.gapCause(), max(1, left.Held()), q.Want.minimumNote(left.Held()))
	case gap < 0:
		d.Warn("instance_count", fmt.Sprintf("%s holds %d instances, and %d were asked for", left.ID, left.Held(), q.Want.Count),
			"%s has %d more, which are billed. %s They are not given back.\n\n"+
				"To accept that, set instance_count = %d. To give them back, apply that, and then lower the count.",
			left.subject(), -gap, left.gapCause(), left.Held())
	}
}

// minimumNote follows advice to lower instance_count, where min_count must follow it down.
func (w Wanted) minimumNote(count int) string {
	if w.MinCount <= max(1, count) {
		return ""
	}
	return fmt.Sprintf(". It holds fewer than its min_count of %d, so lower that too", w.MinCount)
}

func (d *Decision) warnOfUnlisted(have Record) {
	for _, m := range have.Members {
		if m.Count.Seen.Unlisted {
			d.Warn("", "AWS does not list "+m.ID()+" yet",
				"It was bought for %s minutes ago, and counts as held and billed. Do not buy it again.", have.subject())
		}
	}
}

// KeepsReservations is true if the apply can only change the counts of the reservations that the cuts leave.
// A plan then knows their IDs, so that groups and shares of them show no change.
func (d Decision) KeepsReservations(q Question) bool {
	if d.Undecided {
		return false
	}
	if d.Ask == 0 {
		return true
	}
	left := d.After(*q.Have)
	for _, open := range q.Want.openPlaces(left.Members) {
		if !slices.ContainsFunc(left.Members, func(m Member) bool { return q.Want.placeOf(m) == open }) {
			return false
		}
	}
	return !left.isBelowMinimum(q.Want.Spec)
}
