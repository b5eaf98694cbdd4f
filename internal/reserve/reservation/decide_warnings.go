package reservation

import (
	"fmt"
	"strings"
)

// What every plan says of a purchase that is not as its configuration has it.
// Terraform folds warnings that share a summary into one, so each of these has the ID in its summary.

var endings = map[State]string{
	Expired:       "has expired",
	Cancelled:     "was cancelled outside this configuration",
	Cancelling:    "was cancelled outside this configuration, and is billed until its commitment_end_date",
	Unsupported:   "was declined: AWS cannot supply it on that date (state unsupported)",
	Failed:        "has failed",
	PaymentFailed: "was released, since its payment failed",
	Missing:       "is missing: AWS no longer lists it, most likely because it has ended",
}

func (d *Decision) warnOfEnding(q Question) {
	seen := q.Have.Seen
	if len(seen.SliceIDs) > 0 {
		d.Warnings = append(d.Warnings, slicesLiveOn(seen))
		return
	}
	d.Warn("", "This holds no capacity: "+seen.ID,
		"%s %s. It stays in the state, and is not bought again unless it is replaced.\n\n"+
			"Remove it from the configuration, or buy it again with -replace.", seen.subject(), endings[seen.State])
}

func (d *Decision) warnOfStanding(q Question) {
	seen := q.Have.Seen
	switch {
	case seen.Unlisted && seen.Kind == Block:
		d.Warn("", "AWS does not list "+seen.ID, "%s was bought, and counts as paid for until %s. Do not buy it again. "+
			"A new block can take some minutes to be listed; if it stays unlisted, ask AWS Support.", seen.subject(), stamp(seen.End))
	case seen.Unlisted:
		d.Warn("", "AWS does not list "+seen.ID+" yet",
			"%s was bought minutes ago, and counts as held and billed. Do not buy it again.", seen.subject())
	case seen.Unsettled:
		d.Warn("", "The counts of "+seen.ID+" have not settled",
			"%s was being reshaped minutes ago, and AWS's counts for it and its slices do not add up to what they were. "+
				"That may be lag, or a change made outside, so this plan goes by the last counts. Plan again in %.0f minutes.",
			seen.subject(), unsettledFor.Minutes())
	case seen.State == Delayed:
		d.Warn("", "Delivery is delayed: "+seen.ID, "%s was not delivered on its start date. "+
			"Until it is, cancelling is free. Consider another zone or type.", seen.subject())
	case seen.State == Unavailable:
		d.Warn("", "This is unavailable: "+seen.ID,
			"AWS marks %s unavailable, and does not document why. Do not count on launching into it.", seen.subject())
	}
	if seen.UnfinishedTopology {
		d.Warn("", "The topology of "+seen.ID+" is not finished",
			"A create that failed left the slices %s, which are billed as part of %s. Applying that capacity_topology "+
				"goes on from there, and destroying this reservation gives them back.", strings.Join(seen.SliceIDs, ", "), seen.ID)
	}
}

// warnOfGap speaks of the gap that the apply leaves.
func (d *Decision) warnOfGap(q Question) {
	seen := q.Have.Seen
	if !seen.hasCount() {
		return
	}
	asked, held := q.Want.Count, seen.Held
	if q.Want.unknown("instance_count") {
		asked = q.Have.Terms.Count
	}
	if resize, resizes := d.Effects.Find(Resize); resizes {
		held = resize.To
	}
	cause := q.Have.GapCause
	if cause == "" {
		cause = "Fewer instances were delivered than were asked for."
	}
	summary := fmt.Sprintf("%s holds %d of the %d instances asked for", seen.ID, held, asked)
	switch {
	case held < asked:
		d.Warn("instance_count", summary, "%s is short by %d. %s They are not bought again.\n\n"+
			"To accept that, set instance_count = %d. To buy them, apply that, and then raise the count.",
			seen.subject(), asked-held, cause, held)
	case held > asked:
		d.Warn("instance_count", fmt.Sprintf("%s holds %d instances, and %d were asked for", seen.ID, held, asked),
			"%s has %d more, which are billed. %s They are not given back.\n\n"+
				"To accept that, set instance_count = %d. To give them back, apply that, and then lower the count.",
			seen.subject(), held-asked, cause, held)
	}
}
