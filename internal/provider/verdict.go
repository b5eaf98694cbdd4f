package provider

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// howToDestroy ends a plan error. Terraform makes an ordinary plan before a destroy, and does not tell the provider.
const howToDestroy = "\n\nTo get past this in a destroy, run terraform destroy -refresh=false."

// howToDestroyPurchase is howToDestroy, with the opt-in that the destroy of a live block needs as well.
func howToDestroyPurchase(holding *reservation.Holding) string {
	seen := holding.Seen
	liveBlock := seen.Kind == reservation.Block && seen.State.Live()
	if !liveBlock || holding.MayAbandon {
		return howToDestroy
	}
	return fmt.Sprintf("\n\nTo get past this in a destroy, add %q to the provider's abandon_block_ids, "+
		"and run terraform destroy -refresh=false. The block stays paid for.", seen.ID)
}

func protectInUseAttribute(what string) schema.Attribute {
	return schema.BoolAttribute{
		Optional: true,
		MarkdownDescription: "Makes it an error, not a warning, to " + what + " while instances run in it. " +
			"To lift it, apply `false` first. Default: the provider's `protect_in_use`.",
	}
}

// protects lets a resource's own protect_in_use win over the provider's. One that is not known yet protects.
func (e *environment) protects(own types.Bool) bool {
	if own.IsNull() {
		return e.protectInUse
	}
	return own.IsUnknown() || own.ValueBool()
}

// showVerdict puts a decision in a plan. The footer goes after each refusal.
func showVerdict(diags *diag.Diagnostics, verdict reservation.Verdict, footer string) {
	for _, refusal := range verdict.Refusals {
		diags.Append(at(refusal.Argument, diag.NewErrorDiagnostic(refusal.Summary, refusal.Detail+footer)))
	}
	// A plan that has failed does none of what its warnings would say.
	if diags.HasError() {
		return
	}
	warn(diags, verdict.Announcements()...)
}

// showLikelyReplacement is showVerdict for a create whose predecessor is known only by its name or source.
func showLikelyReplacement(diags *diag.Diagnostics, verdict reservation.Verdict, prior *priorResource) {
	if diags.HasError() {
		return
	}
	warn(diags, reservation.Problemf("", "This may replace "+prior.id,
		"That is in the state with %s, and Terraform does not tell a provider whether it is at this address. "+
			"The warnings here assume so. If it stays at another address, the apply refuses this one.", prior.argumentInWords()))
	footer := howToDestroy
	if prior.holding != nil {
		footer = howToDestroyPurchase(prior.holding)
	}
	showVerdict(diags, verdict, footer)
}
