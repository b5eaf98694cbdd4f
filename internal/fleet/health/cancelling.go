package health

import (
	"context"
	"fmt"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// findCancelling is for what has released its capacity, and is billed until its wind-down ends.
func (c *check) findCancelling(ctx context.Context, r reservation.Reservation) {
	if r.State != reservation.Cancelling || !c.pays(r) {
		return
	}
	each, whyUnpriced := c.region.Prices.Instance(ctx, r.InstanceType, r.Platform, r.Tenancy)
	monthlyCost := each * float64(r.Size())
	problem := "is cancelled and holds nothing, but is still billed for " + words.Count(r.Size(), "instance")
	if r.InCommitment(c.listing.At) {
		problem += " until " + day(r.CommitmentEnd)
	}
	if r.InCommitment(c.listing.At) && whyUnpriced == nil {
		monthsLeft := r.CommitmentEnd.Sub(c.listing.At).Hours() / catalog.HoursPerMonth
		problem += fmt.Sprintf(", about %s more", words.Dollars(monthlyCost*monthsLeft))
	}
	finding := c.finding(survey.Cancelling, r, problem, "")
	finding.Remedy = "Nothing stops the charge. Budget for it, and take the reservation out of launch templates."
	c.Add(finding.WithCost(monthlyCost, whyUnpriced))
}
