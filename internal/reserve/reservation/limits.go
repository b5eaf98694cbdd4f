package reservation

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// Limit names one of AWS's booking limits, so that a user can pass one that is out of date.
type Limit string

// The limits.
const (
	LeadTime   Limit = "lead_time"
	Commitment Limit = "commitment"
	VCPUs      Limit = "vcpus"
	Families   Limit = "family"
	BlockSize  Limit = "block_size"
	Duration   Limit = "duration"
)

// Ignored is the limits that a user has chosen to leave to AWS.
type Ignored []Limit

func (i Ignored) breach(limit Limit, argument, format string, args ...any) error {
	if slices.Contains(i, limit) {
		return nil
	}
	return Problemf(argument, "Outside AWS's booking limits", "%s Nothing was bought.\n\nThe limit is from %s. If AWS has changed it, add %q to ignore_limits.",
		fmt.Sprintf(format, args...), catalog.LimitsSource, limit)
}

func soldInBlocks(instanceType string) bool {
	return slices.Contains(catalog.Block.Series, catalog.Series(instanceType))
}

// CheckShape checks what needs no clock, so that a plan can. A field that is not known yet is zero.
func (r Request) CheckShape() []error {
	if r.CommitmentDays == 0 {
		return nil
	}
	var breaches []error
	least, eligible := catalog.Future.MinCommitmentDays[catalog.Series(r.InstanceType)]
	shape, known := catalog.Lookup(r.InstanceType)
	switch {
	case r.InstanceType == "":
	case soldInBlocks(r.InstanceType):
		breaches = append(breaches, r.Ignored.breach(Families, "instance_type", "AWS takes no future-dated requests for P or Trn types such as %s. Book it with capacity_block.", r.InstanceType))
	case !eligible:
		breaches = append(breaches, r.Ignored.breach(Families, "instance_type", "AWS takes future-dated requests only for the C, G, I, M, R, T, U and X families, not %s.", r.InstanceType))
	case r.CommitmentDays < least:
		breaches = append(breaches, r.Ignored.breach(Commitment, "commitment_days", "The least commitment for %s is %d days, not %d.", r.InstanceType, least, r.CommitmentDays))
	}
	if vcpus := shape.VCPUs * r.Count; known && r.Count > 0 && vcpus < catalog.Future.MinVCPUs {
		breaches = append(breaches, r.Ignored.breach(VCPUs, "instance_count", "%d x %s is %d vCPUs, and a future-dated request needs %d.", r.Count, r.InstanceType, vcpus, catalog.Future.MinVCPUs))
	}
	if r.Match != "" && r.Match != "targeted" {
		breaches = append(breaches, Problemf("instance_match_criteria", "A future-dated request must be targeted", "AWS lets it become open only once it is active."))
	}
	if end := r.Start.Add(time.Duration(r.CommitmentDays) * day); !r.Start.IsZero() && !r.End.IsZero() && r.End.Before(end) {
		breaches = append(breaches, Problemf("end_date", "The end falls inside the commitment", "The commitment runs to %s. End no sooner than that, or commit for fewer days.", stamp(end)))
	}
	return slices.DeleteFunc(breaches, func(err error) bool { return err == nil })
}

// CheckPlace finds what AWS would refuse of any reservation, so that a replacement does not cancel first and find out after.
func (r Request) CheckPlace(region string) []error {
	var breaches []error
	if r.Zone != "" && !strings.HasPrefix(r.Zone, region) {
		breaches = append(breaches, Problemf("availability_zone", "The zone is in another region", "%s is not in %s. Set region, or choose a zone there. A zone ID goes in availability_zone_id.", r.Zone, region))
	}
	if r.Count > maxCountStep {
		breaches = append(breaches, Problemf("instance_count", "Too many instances at once", "AWS creates a reservation with at most %d instances. Create it with that, then raise the count.", maxCountStep))
	}
	return breaches
}

// CheckDates checks what depends on the time.
func (r Request) CheckDates(now time.Time) error {
	if !r.End.IsZero() && !r.End.After(now) {
		return Problemf("end_date", "The end date has passed", "%s is not in the future. Nothing was bought. Move end_date, or remove it.", stamp(r.End))
	}
	limits := catalog.Future
	if lead := r.Start.Sub(now); !r.Start.IsZero() && (lead < time.Duration(limits.MinLeadDays)*day || lead > time.Duration(limits.MaxLeadDays)*day) {
		return r.Ignored.breach(LeadTime, "start_date", "%s is %.1f days away, and AWS takes requests %d to %d days ahead.", stamp(r.Start), lead.Hours()/24, limits.MinLeadDays, limits.MaxLeadDays)
	}
	return nil
}

// Advice warns of a request that AWS will take but advises against.
func (r Request) Advice(now time.Time) *Problem {
	if advised := catalog.Future.AdvisedLeadDays; !r.Start.IsZero() && r.Start.Sub(now) < time.Duration(advised)*day {
		return Problemf("start_date", "Short notice", "AWS advises asking at least %d days ahead. With less it is likelier to decline, and once it approves, cancelling costs.", advised)
	}
	return nil
}

// CheckShape checks what needs no clock, so that a plan can. A field that is not known yet is zero.
func (s Search) CheckShape() []error {
	var breaches []error
	limits := catalog.Block
	if s.UltraServer == "" && s.InstanceType != "" && !soldInBlocks(s.InstanceType) {
		breaches = append(breaches, s.Ignored.breach(Families, "instance_type", "Blocks are sold for P and Trn types, not %s. Use capacity_reservation or capacity_future_reservation.", s.InstanceType))
	}
	if s.UltraServer == "" && s.Count > limits.MaxInstances {
		breaches = append(breaches, s.Ignored.breach(BlockSize, "instance_count", "A block has at most %d instances, not %d. Buy several.", limits.MaxInstances, s.Count))
	}
	if s.Days > 0 {
		breaches = append(breaches, s.Ignored.CheckDuration("duration_days", s.Days))
	}
	if !s.EarliestStart.IsZero() && !s.LatestEnd.IsZero() && s.LatestEnd.Sub(s.EarliestStart) < s.length() {
		breaches = append(breaches, Problemf("latest_end", "The block does not fit its window", "%d days do not fit between earliest_start and latest_end. Blocks start and end at 11:30 UTC.", s.Days))
	}
	if !s.LatestStart.IsZero() && s.LatestStart.Before(s.EarliestStart) {
		breaches = append(breaches, Problemf("latest_start", "The block does not fit its window",
			"latest_start is before earliest_start. Move one of them."))
	}
	return slices.DeleteFunc(breaches, func(err error) bool { return err == nil })
}

// CheckDuration checks the length of a block or an extension.
func (i Ignored) CheckDuration(argument string, days int) error {
	if catalog.Block.ValidDuration(days) {
		return nil
	}
	return i.breach(Duration, argument, "AWS sells whole days up to %d, then whole weeks up to %d days, and not %d days.", catalog.Block.MaxDailyStepDays, catalog.Block.MaxDurationDays, days)
}

// CheckDates checks what depends on the time.
func (s Search) CheckDates(now time.Time) error {
	if !s.LatestEnd.IsZero() && s.LatestEnd.Sub(now) < s.length() {
		return Problemf("latest_end", "The window has passed", "%d days no longer fit before %s. Nothing was bought. Move latest_end later.", s.Days, stamp(s.LatestEnd))
	}
	if !s.LatestStart.IsZero() && s.LatestStart.Before(now) {
		return Problemf("latest_start", "The window has passed",
			"%s is not in the future. Nothing was bought. Move latest_start later.", stamp(s.LatestStart))
	}
	if lead := time.Duration(catalog.Block.MaxLeadDays) * day; s.EarliestStart.Sub(now) > lead {
		return s.Ignored.breach(LeadTime, "earliest_start", "AWS sells blocks up to %d days ahead. This one can be bought from %s.", catalog.Block.MaxLeadDays, stamp(s.EarliestStart.Add(-lead)))
	}
	return nil
}

// checkRoom counts only what this account can see. AWS applies the same limit to the whole organization.
func (i Ignored) checkRoom(listing Listing, owner string, offer Offer) error {
	for _, instant := range append([]Reservation{{Start: offer.Start}}, listing.All...) {
		if instant.Start.Before(offer.Start) || !instant.Start.Before(offer.End) {
			continue
		}
		held := offer.Count
		for _, r := range listing.All {
			if r.Kind == Block && r.State.Live() && r.Owner == owner && !r.Start.After(instant.Start) && r.End.After(instant.Start) {
				held += r.Size()
			}
		}
		if held > catalog.Block.MaxTotalInstances {
			return i.breach(BlockSize, "instance_count", "With this block the account would hold %d instances in blocks on %s, and the limit is %d.", held, stamp(instant.Start), catalog.Block.MaxTotalInstances)
		}
	}
	return nil
}
