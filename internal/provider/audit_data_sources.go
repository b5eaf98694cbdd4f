package provider

import (
	"context"
	"maps"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
)

// survey reads afresh for each data source, since one may be read before a change and another after it.
func (e *environment) survey(ctx context.Context, configuredRegion string) (*survey.Region, error) {
	client, err := e.reservationsIn(ctx, configuredRegion)
	if err != nil {
		return nil, err
	}
	return survey.Open(ctx, e.access(), client.Account, client.Region), nil
}

// withOutcome adds the attributes of a survey.Outcome, which the three checks of an audit share.
func withOutcome(kinds string, own dataAttributes) dataAttributes {
	maps.Copy(own, dataAttributes{
		"region":      regionArgument,
		"measured_at": result.text("When it was read."),
		"ok":          result.flag("True only with no finding and no gap."),
		"caveats":     caveatsResult,
		"gaps": result.objects("What could not be observed, as when a call is denied.", dataAttributes{
			"name":   result.text("What is missing."),
			"reason": result.text("Why."),
		}),
		"findings": result.objects("What to act on, the dearest first.", dataAttributes{
			"kind":         result.text(kinds),
			"resource":     result.text("What it is about."),
			"message":      result.text("What is wrong."),
			"remedy":       result.text("What to do."),
			"verify":       result.text("An AWS CLI command that shows it, and only reads."),
			"monthly_cost": result.number("US dollars a month. Null if it is unpriced, or not about money."),
			"unpriced":     result.text("Why it has no price, or empty."),
		}),
	})
	return own
}
