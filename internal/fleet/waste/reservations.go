package waste

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// slotKind is what an instance and a reservation must share for the one to run in the other.
type slotKind struct{ instanceType, zone, platform, tenancy string }

// findUnmatchedReservations looks for those that are empty, and that nothing which is running could fill.
func (c *check) findUnmatchedReservations(ctx context.Context) error {
	listing, listErr := c.region.Reservations()
	instances, instancesErr := c.region.Instances()
	err := cmp.Or(listErr, instancesErr)
	if err != nil {
		return err
	}
	running := map[slotKind]bool{}
	for _, i := range instances {
		running[slotKind{instanceType: i.Type, zone: i.Zone, platform: i.Platform, tenancy: i.Tenancy}] = true
	}
	for _, r := range listing.All {
		empty := r.State == reservation.Active && r.Total > 0 && r.Available == r.Total
		// A block is spent already, and a loan is for others to fill.
		oursToFill := survey.Payer(r) == c.region.Account && r.Kind != reservation.Block && r.Kind != reservation.Loan
		kind := slotKind{instanceType: r.InstanceType, zone: r.Zone, platform: r.Platform, tenancy: r.Tenancy}
		if empty && oursToFill && !running[kind] {
			c.addOnce(c.unmatchedFinding(ctx, r, listing.At))
		}
	}
	return nil
}

func (c *check) unmatchedFinding(ctx context.Context, r reservation.Reservation, now time.Time) survey.Finding {
	finding := survey.Finding{
		Kind:     survey.Unmatched,
		Resource: r.ID,
		Message: fmt.Sprintf("%s holds %s, all idle, and this account runs nothing that fits (%s, %s tenancy).",
			survey.Subject(r), words.Count(r.Total, "slot"), r.Platform, r.Tenancy),
		Remedy: c.region.Remedy(r, c.unmatchedRemedy(r, now)),
		Verify: survey.Command(c.region.Name, "ec2 get-capacity-reservation-usage", "--capacity-reservation-id", r.ID),
	}
	// Only its owner may ask who uses it.
	if r.Owner != c.region.Account {
		finding.Verify = survey.Command(c.region.Name, "ec2 describe-capacity-reservations",
			"--capacity-reservation-ids", r.ID)
	}
	each, err := c.region.Prices.Instance(ctx, r.InstanceType, r.Platform, r.Tenancy)
	return finding.WithCost(each*float64(r.Total), err)
}

func (c *check) unmatchedRemedy(r reservation.Reservation, now time.Time) string {
	const unlessNeeded = ", unless it is insurance or another account is about to use it."
	source := c.region.SourceOf(r)
	loanFirst := survey.LoanFirst(r)
	switch {
	case r.InCommitment(now) && c.region.CouldShare(r):
		return "It is committed, so cancelling may cost. Move work to its zone and type, or share it."
	case r.InCommitment(now):
		return "It is committed, so cancelling may cost. Move work to its zone and type."
	case survey.InFill(r):
		return loanFirst + "Unless it is insurance or another account is about to use it, " +
			c.region.LoweringFill(r) + ". " + survey.FillShrinks
	case survey.IsSlice(r):
		return loanFirst + "Take it out of the capacity_topology of " + r.SourceID() +
			" and shrink that source" + unlessNeeded
	case source.IsAtItsLeast():
		return survey.KeepsOne
	case source.HasSlices:
		return loanFirst + "Lower its count to " + source.LeastCount() + unlessNeeded
	}
	return loanFirst + "Cancel it" + unlessNeeded
}
