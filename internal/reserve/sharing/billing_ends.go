package sharing

import (
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// What a plan says of each edit that ends a consumer's bill.

// TakesBillBack is the summary that they all share.
func TakesBillBack(id, payer string) string {
	return "This takes the bill for " + id + " back from " + payer
}

// DecideRevocation is the verdict on destroying or replacing an assignment. It makes no call.
func DecideRevocation(have Bill) reservation.Verdict {
	var verdict reservation.Verdict
	if have.Status.Stands() {
		verdict.Warn("", TakesBillBack(have.ReservationID, have.Consumer),
			"Destroying the assignment ends its request, which is %s. "+
				"The owner pays for the idle slots until a consumer accepts a new one.", have.Status)
	}
	return verdict
}

// OutlastsReplacement is true of an accepted bill that an assignment's replacement would only ask for again.
// It is left to stand, since Terraform shows no warning from the plan that tells a provider of -replace.
func OutlastsReplacement(have, next Bill) bool {
	same := next.ReservationID == have.ReservationID && next.Consumer == have.Consumer
	return same && have.Status == reservation.BillingAccepted
}

// AccessChange is the principals that one share gives a reservation to, before and after a plan.
type AccessChange struct {
	Before, After []string
	// Unknown is set where After may have more by the time of the apply.
	Unknown bool
}

// isGroup is true of an OU or an organization. RAM does not say who is in one.
func isGroup(principal string) bool { return strings.HasPrefix(principal, "arn:") }

// BillNotice warns that the account that pays for a reservation's idle slots loses the share, and with it the bill.
// It is nil if that account keeps the share, or if payer is empty because the owner pays.
func (c AccessChange) BillNotice(id, payer string) *reservation.Problem {
	if payer == "" || slices.Contains(c.After, payer) {
		return nil
	}
	wasNamed := slices.Contains(c.Before, payer)
	groupLeaves := slices.ContainsFunc(without(c.Before, c.After), isGroup)
	if !wasNamed && !groupLeaves {
		return nil
	}
	summary := TakesBillBack(id, payer)
	mayKeepShare := c.Unknown || slices.ContainsFunc(c.After, isGroup)
	if !wasNamed || mayKeepShare {
		summary = "This may take the bill for " + id + " back from " + payer
	}
	return reservation.Problemf("", summary,
		"AWS revokes the bill once no share gives that account the reservation, and the owner then pays for the idle "+
			"slots. Sharing it again does not bring the bill back: the account must accept a new request.\n\n"+
			"If a capacity_billing_assignment still names that account, remove it and its capacity_billing_accepter too, "+
			"or the next apply fails.")
}
