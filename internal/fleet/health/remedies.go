package health

import (
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

func (c *check) idleRemedy(r reservation.Reservation) string {
	use := "Launch into it"
	if c.region.CouldShare(r) {
		use = "Launch into it or share it"
	}
	source := c.region.SourceOf(r)
	switch {
	case c.unlaunchable[r.ID]:
		return c.unusableRemedy(r)
	case r.Kind == reservation.Block:
		return "A block cannot be shrunk or cancelled. " + use + "."
	case r.Kind == reservation.Loan:
		return "The borrowers do not use it all. Take the slots back, and shrink the source if you do not need them."
	case r.InCommitment(c.listing.At):
		return "It is committed until " + day(r.CommitmentEnd) + ". " + use + "."
	case survey.InFill(r):
		return survey.LoanFirst(r) + use + ", or " + c.region.LoweringFill(r) + ". " + survey.FillShrinks
	case r.Lent > 0:
		return use + ", or lend more. " + survey.LoanFirst(r) + "Then " + lowering(source) + "."
	case source.IsAtItsLeast():
		return survey.KeepsOne
	case survey.IsSlice(r):
		return use + ", or " + lowering(source) +
			". The slots then return to that source, which is billed for them until it shrinks."
	}
	return use + ", lend the slots, or " + lowering(source) + "."
}

// lowering says where a reservation's count is set, and how low it may go.
func lowering(r survey.Source) string {
	switch {
	case survey.IsSlice(r.Reservation):
		return "lower its instance_count in the capacity_topology of " + r.SourceID()
	case r.HasSlices:
		return "lower its count to no less than " + r.LeastCount()
	}
	return "lower its count"
}

func (c *check) unusableRemedy(r reservation.Reservation) string {
	switch {
	case r.Kind == reservation.Block:
		return "A block cannot be cancelled or moved. Open a case with AWS Support."
	case r.Kind == reservation.Loan:
		return "Take the slots back, and check the source."
	case r.InCommitment(c.listing.At):
		return "Cancelling may cost until " + day(r.CommitmentEnd) + ". Open a case with AWS Support."
	case survey.InFill(r):
		return survey.LoanFirst(r) + "Take its zone or its type out of " + survey.FillInWords(r) +
			", with allow_replace = true. " +
			"The fill then gives back what it holds there, and asks in its other zones and types."
	case r.Lent > 0 || c.region.SourceOf(r).HasSlices:
		return "Reserve in another zone first. Take back any loan, remove any capacity_topology, " +
			"and then cancel this one, which is free."
	}
	return "Reserve in another zone first, then cancel this one, which is free."
}

func endingRemedy(r reservation.Reservation) string {
	switch r.Kind {
	case reservation.Block:
		return "AWS terminates its instances before it ends. " +
			"Extend it with extension_days, buy the next block, or save the work."
	case reservation.Loan:
		return "AWS terminates the borrowers' instances. Move the source's end_date, or warn them."
	}
	if survey.InFill(r) {
		return "Its instances run on, with no guarantee. Move or remove the end_date of " + survey.FillInWords(r) + "."
	}
	return "Its instances run on, with no guarantee. Move or remove end_date, or book the next reservation."
}
