package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// howToDestroy ends a plan error. Terraform makes an ordinary plan before a destroy, and does not tell the provider.
const howToDestroy = "\n\nTo get past this in a destroy, run terraform destroy -refresh=false."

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
	if len(verdict.Refusals) > 0 {
		return
	}
	warn(diags, verdict.Warnings...)
	for _, obstacle := range verdict.Obstacles {
		warn(diags, reservation.Problemf(obstacle.Argument, "The apply will be refused: "+obstacle.Summary,
			"Unless things change before then, it stops with this:\n\n%s", obstacle.Detail))
	}
}

// showLikelyReplacement is showVerdict for a create whose predecessor is known only by its name or source.
func showLikelyReplacement(diags *diag.Diagnostics, verdict reservation.Verdict, prior *priorResource) {
	warn(diags, reservation.Problemf("", "This is taken to replace "+prior.id,
		"That is in the state under %q, as a tainted resource would be. If it is another resource, the apply refuses this one.", prior.name))
	showVerdict(diags, verdict, howToDestroy)
}
