package adopt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

const (
	defaultPlatform = "Linux/UNIX"
	targeted        = "targeted"
	open            = "open"
)

// purchase is a reservation with the slices and loans that can only be adopted with it.
type purchase struct {
	reservation.Family
	loans []reservation.Reservation
}

// parts are its slices, then its loans.
func (p purchase) parts() []reservation.Reservation { return slices.Concat(p.Slices, p.loans) }

func idsOf(reservations ...reservation.Reservation) []string {
	var ids []string
	for _, r := range reservations {
		ids = append(ids, r.ID, r.ARN)
	}
	return ids
}

func (p purchase) ids() []string { return idsOf(append(p.parts(), p.Reservation)...) }

// isSlice is false of a slice that has outlived its source, which is a reservation of its own.
func (r *region) isSlice(held reservation.Reservation) bool {
	source := r.listing.Find(held.Tags[reservation.TagSource])
	return held.Kind != reservation.Loan && source.State.Live() && source.ID != held.ID && source.Owner == held.Owner
}

// purchases has every reservation that is listed, either by itself or as a part of another, but for a fill's.
func (r *region) purchases() []purchase {
	var all []purchase
	isPart := map[string]bool{}
	for _, held := range r.reservations {
		if r.isInFill(held) {
			continue
		}
		p := purchase{Family: reservation.Family{Reservation: held}}
		if held.State.Live() && held.Owner == r.account && !r.isSlice(held) {
			p.Family = r.listing.Family(reservation.Ref{ID: held.ID})
			p.loans = r.loansOf(p.Family)
		}
		for _, part := range p.parts() {
			isPart[part.ID] = true
		}
		all = append(all, p)
	}
	return slices.DeleteFunc(all, func(p purchase) bool { return isPart[p.ID] })
}

func (r *region) loansOf(f reservation.Family) []reservation.Reservation {
	var loans []reservation.Reservation
	for _, member := range f.Members() {
		loan := r.listing.Find(member.LoanID)
		if loan.State.Live() {
			loans = append(loans, loan)
		}
	}
	return loans
}

func describe(r reservation.Reservation) string {
	what := fmt.Sprintf("%d x %s", r.Size(), r.InstanceType)
	name := cmp.Or(r.Name(), r.Tags[reservation.TagSlice], r.Tags["Name"], reservation.NameFromTags(r.Tags))
	if name != "" {
		what = name + ", " + what
	}
	return what
}

func (a *adoption) adoptPurchases() {
	purchases := a.purchases()
	slices.SortStableFunc(purchases, func(p, q purchase) int { return strings.Compare(a.labels[p.ARN], a.labels[q.ARN]) })
	for _, p := range purchases {
		if !a.spec.Filter.choosesPurchase(p.Reservation, p.ids()) {
			a.Filtered += 1 + len(p.parts())
			continue
		}
		reason := a.whyNotPurchase(p)
		if reason != "" {
			a.leaveOut(p.ID, describe(p.Reservation), reason)
			for _, part := range p.parts() {
				a.leaveOut(part.ID, describe(part)+", from "+part.SourceID(), "It goes with its source, which is left out.")
			}
			continue
		}
		source := a.adoptPurchase(p)
		a.adoptTopology(p.Family, source)
		for _, loan := range p.loans {
			a.adoptLoan(loan)
		}
	}
}

func (a *adoption) whyNotPurchase(p purchase) string {
	switch {
	case p.Owner != a.account:
		return fmt.Sprintf("Account %s shares it with this one. Only its owner can adopt it.", p.Owner)
	case p.State == reservation.Cancelling:
		return "It is being cancelled, and is billed until its commitment ends."
	case p.State.Ended():
		return fmt.Sprintf("It has ended: its state is %s.", p.State)
	case p.FleetID != "":
		return fmt.Sprintf("It belongs to the Capacity Reservation Fleet %s, which alone can manage it.", p.FleetID)
	case a.isInFill(a.listing.Find(p.SourceID())):
		return "It comes from a reservation of a fill, which cannot be the source of a loan or a topology."
	case p.Kind == reservation.Loan || a.isSlice(p.Reservation):
		return fmt.Sprintf("It comes from %s, which does not show it as a part of its own.", p.SourceID())
	}
	// A state that has any part has the whole, but taking a part does not take its source from another state.
	return cmp.Or(a.claimOn(p.ids()), a.managedElsewhere(idsOf(p.Reservation), p.Tags), a.whyInexpressible(p.Family))
}

// whyInexpressible finds what would make the first plan fail, or change more than the name tag.
func (a *adoption) whyInexpressible(f reservation.Family) string {
	record := reservation.Imported(f, a.listing)
	_, extensionsRead := a.extensionDays[f.ID]
	switch {
	case !hasRoomForName(f.Tags):
		return noRoomForName
	case a.isDeclared(f.Name()):
		return fmt.Sprintf("The configuration already has a purchase named %q. Give that an import block.", f.Name())
	case f.HalfMoved():
		return "It was being reshaped minutes ago, and AWS's counts do not add up yet. Run this again in 15 minutes."
	case record.Count() < 1:
		return "AWS does not show how many instances it is for. Run this again once it is active."
	case f.Kind == reservation.Block && !extensionsRead:
		return "Its extensions could not be read, so its length is not known."
	case f.Kind == reservation.Block:
		return ""
	case f.Kind == reservation.Future && f.Days(0) < 1:
		return "AWS does not show its commitment, which commitment_days needs. Run this again once it is scheduled."
	case f.Match != targeted && f.Match != open:
		return fmt.Sprintf("The provider does not know the match criteria %q.", f.Match)
	case f.Tenancy != "default" && f.Tenancy != "dedicated":
		return fmt.Sprintf("The provider does not know the tenancy %q.", f.Tenancy)
	case record.Seen.StraySlice != "":
		return fmt.Sprintf("Its slice %s ends at another time than it does, and an apply would move that end. "+
			"Give them one end date first.", record.Seen.StraySlice)
	}
	return ""
}

// isDeclared reports whether the existing configuration gives a purchase this name.
func (a *adoption) isDeclared(name string) bool {
	return a.spec.Into != nil && name != "" && a.spec.Into.names[name]
}

func (a *adoption) adoptPurchase(p purchase) Resource {
	resource := Resource{Type: resourceTypes[p.Kind], Label: a.labels[p.ARN], ID: p.ID, tags: usersTags(p.Tags)}
	name := a.listing.SuggestedName(p.Reservation)
	if a.isDeclared(name) {
		name += "-" + p.ID
	}
	resource.set("name", text(name))
	record := reservation.Imported(p.Family, a.listing)
	if p.Kind == reservation.Block {
		resource.describeBlock(p.Reservation, a.extensionDays[p.ID])
	} else {
		resource.describeReservation(p.Reservation, record)
	}
	if p.Kind != reservation.Block && p.Match == open {
		a.noteOpen(&resource, a.asOpen(p.Reservation, record))
	}
	for _, member := range p.Members() {
		resource.noteBill(member)
	}
	a.add(resource)
	a.adopted[p.ARN] = resource.reference()
	return resource
}

func (r *Resource) noteBill(held reservation.Reservation) {
	if held.IdleBilledTo != "" {
		r.notes = append(r.notes, fmt.Sprintf(
			"Account %s goes on paying for the idle slots of %s. A capacity_billing_assignment can import that.",
			held.IdleBilledTo, held.ID))
	}
}

func (r *Resource) describeReservation(held reservation.Reservation, record reservation.Record) {
	r.set("instance_type", text(held.InstanceType))
	if held.Zone != "" {
		r.set("availability_zone", text(held.Zone))
	} else {
		r.set("availability_zone_id", text(held.ZoneID))
	}
	r.set("instance_count", number(record.Count()))
	if held.Kind == reservation.Future {
		r.set("start_date", date(held.Start))
		r.set("commitment_days", number(held.Days(0)))
	}
	if !held.End.IsZero() {
		r.set("end_date", date(held.End))
	}
	r.setUnless(targeted, "instance_match_criteria", held.Match)
	r.setUnless(defaultPlatform, "instance_platform", held.Platform)
	r.setUnless("default", "tenancy", held.Tenancy)
	if held.EBSOptimized {
		r.set("ebs_optimized", yes())
	}
	if held.Kind == reservation.Immediate {
		r.setUnless("", "placement_group_arn", held.PlacementGroup)
		r.setUnless("", "outpost_arn", held.Outpost)
	} else if held.PlacementGroup != "" {
		r.notes = append(r.notes, "It stays in the placement group "+held.PlacementGroup+". A replacement would not.")
	}
	if record.GapCause != "" {
		r.notes = append(r.notes, fmt.Sprintf("It holds %d of the %d instances that were asked for. The rest are not bought.",
			record.Seen.Held, record.Count()))
	}
}

func (r *Resource) describeBlock(held reservation.Reservation, extensionDays int) {
	if held.UltraServer() != "" {
		r.set("ultraserver_type", text(held.UltraServer()))
	} else {
		r.set("instance_type", text(held.InstanceType))
		r.set("instance_count", number(held.Size()))
	}
	r.setUnless("", "availability_zone", held.Zone)
	r.set("duration_days", number(held.Days(extensionDays)))
	if extensionDays > 0 {
		r.set("extension_days", number(extensionDays))
	}
	r.setUnless(defaultPlatform, "instance_platform", held.Platform)
	fee, feeKnown := held.Fee()
	r.set("max_upfront_fee", hclwrite.TokensForValue(cty.NumberFloatVal(fee)))
	const minute = "2006-01-02 15:04"
	r.notes = append(r.notes, fmt.Sprintf("Bought for %s to %s UTC.",
		held.Start.UTC().Format(minute), held.End.UTC().Format(minute)))
	if !feeKnown {
		r.notes = append(r.notes, "AWS does not show what it cost. A limit of 0 keeps a replacement from buying another.")
	}
}

func (a *adoption) asOpen(held reservation.Reservation, record reservation.Record) Open {
	noted := Open{
		ID: held.ID, Region: held.Region, InstanceTypes: []string{held.InstanceType},
		Count: record.Count(), Running: record.Seen.Used, End: held.End,
	}
	if held.Start.After(a.listing.At) {
		noted.Start = held.Start
	}
	return noted
}

func (a *adoption) noteOpen(resource *Resource, noted Open) {
	noted.Address = resource.Address()
	a.Open = append(a.Open, noted)
	resource.notes = append(resource.notes, fmt.Sprintf(
		"It is open, with %s running in it. The gate's rule untargeted denies that, unless it is waived.",
		words.Count(noted.Running, "instance")))
}
