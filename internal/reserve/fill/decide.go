package fill

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// Decision is what is to happen to a fill. A plan shows it, and an apply does that and no more.
type Decision struct {
	// Its effects are the changes to names, tags, ends and match criteria.
	reservation.Decision
	// Cuts are carried out first, so that the fill is never above its target.
	Cuts []Cut
	// Ask is the most instances that the apply then buys.
	Ask int
	// Undecided is set where only the apply can tell what is given back or asked for.
	Undecided bool
}

// Cut gives back slots of one reservation. A cut to 0 cancels it.
type Cut struct {
	ID       string
	From, To int
}

// Decide is the one place that settles what a fill asks for and gives back. It reads no clock and makes no call.
func Decide(q Question) Decision {
	d := Decision{Decision: reservation.Decide(q.whole())}
	if q.Want == nil {
		d.checkLoans(q, q.Have.Members)
		return d
	}
	d.checkSpec(*q.Want)
	switch {
	case len(d.Refusals) > 0:
	case q.Have == nil:
		d.buy(*q.Want)
	case q.Replacing, len(d.Replace) > 0:
		d.buy(*q.Want)
		d.checkLoans(q, q.Have.Members)
	case q.Have.Ending == "":
		d.planCount(q)
		d.planOwnTags(q)
		d.planUnmarking(q)
	}
	return d
}

// Log writes the decision to Terraform's log, with what it went by.
func (d Decision) Log(ctx context.Context, q Question) {
	subject := "a new fill"
	if q.Have != nil {
		subject = fmt.Sprintf("%s: %d asked for, %d held, %d in use, %d perhaps elsewhere",
			q.Have.subject(), q.Have.Asked.Count, q.Have.Held(), q.Have.used(), q.Have.gap())
	}
	d.Verdict.Log(ctx, subject, fmt.Sprintf("%v, cut %v, ask for %d", d.Effects, d.Cuts, d.Ask))
}

// ChangesCount is true if the apply may buy or give back.
func (d Decision) ChangesCount() bool { return len(d.Cuts) > 0 || d.Ask > 0 || d.Undecided }

// checkSpec finds what could not work on any day.
func (d *Decision) checkSpec(want Wanted) {
	if want.Count > 0 && want.MinCount > want.Count {
		d.Refuse("min_count", "min_count is above instance_count",
			"A fill never holds more than instance_count (%d), so it could not reach %d. Lower min_count.",
			want.Count, want.MinCount)
	}
	if want.PlacementGroup != "" && len(want.zones()) > 1 {
		d.Refuse("placement_group_arn", "A placement group is in one zone",
			"Leave only its zone in %s, or remove placement_group_arn.", want.zoneArgument())
	}
	for _, zone := range want.Zones {
		if !strings.HasPrefix(zone, want.Region) {
			d.Refuse("availability_zones", "The zone is in another region",
				"%s is not in %s. Set region, or choose a zone there. Zone IDs go in availability_zone_ids.", zone, want.Region)
		}
	}
}

func (d *Decision) buy(want Wanted) {
	d.Ask = want.Count
	summary := "This buys up to " + instances(want.Count, want.InstanceTypes)
	if want.Count == 0 {
		summary = "This buys " + instances(0, want.InstanceTypes)
	}
	if want.Name != "" {
		summary += fmt.Sprintf(" (%q)", want.Name)
	}
	detail := fmt.Sprintf("It takes what AWS has in %s. That is billed at the On-Demand rate, used or not, %s.",
		want.whereInWords(nil), want.endInWords())
	if want.MinCount > 1 {
		detail += fmt.Sprintf(" With fewer than %d, it gives them back and fails.", want.MinCount)
	}
	d.Warn("", summary, "%s%s", detail, want.tryingInWords())
}

func (w Wanted) endInWords() string {
	if slices.Contains(w.Unknown, "end_date") {
		return "until its end_date"
	}
	return reservation.EndInWords(w.End)
}

func (w Wanted) tryingInWords() string {
	if w.KeepTrying <= 0 {
		return ""
	}
	return fmt.Sprintf(" The apply goes on trying for up to %s.", w.KeepTrying)
}

// planOwnTags puts back the tag by which an import, or an apply that was cut short, finds a reservation.
func (d *Decision) planOwnTags(q Question) {
	if q.Have.Unread {
		return
	}
	for _, m := range q.Have.Members {
		if m.Tags[reservation.TagFill] == q.Have.ID {
			continue
		}
		d.Effects = append(d.Effects, reservation.Effect{Action: reservation.Retag})
		d.Warn("", "This puts back a tag of "+m.ID(),
			"It is part of %s, and has lost the tag %s, which says so.", q.Have.subject(), reservation.TagFill)
	}
}

// planUnmarking takes the mark off a reservation that an earlier apply was about to cancel, and that now stays.
// With the mark, a cancellation by someone else would pass for the fill's own, and the fill would buy again.
func (d *Decision) planUnmarking(q Question) {
	for _, m := range d.After(*q.Have).Members {
		if m.Tags[reservation.TagWanted] != givenBack {
			continue
		}
		d.Effects = append(d.Effects, reservation.Effect{Action: reservation.Retag})
		d.Warn("", "This puts back a tag of "+m.ID(),
			"An earlier apply was about to cancel it, and said so in the tag %s. It is still part of %s.",
			reservation.TagWanted, q.Have.subject())
	}
}

// checkLoans finds a loan that was made outside Terraform, from a reservation that is to be cancelled.
func (d *Decision) checkLoans(q Question, cancelled []Member) {
	for _, m := range cancelled {
		if m.lends() {
			d.Obstruct("", "The reservation is still lent",
				"%s, which is part of %s, lends %d of its slots. Nothing was cancelled. Take the loan back first.",
				m.ID(), q.Have.subject(), m.Count.Seen.Lent)
		}
	}
}
