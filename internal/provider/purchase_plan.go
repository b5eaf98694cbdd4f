package provider

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// planRegion gives every resource a region that is known at plan time. It returns false if the plan cannot go on.
func (e *environment) planRegion(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) bool {
	var configured types.String
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("region"), &configured)...)
	region, err := e.region(ctx, configured)
	if failed(&resp.Diagnostics, "The region is not known", err) {
		return false
	}
	resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("region"), region)...)
	return !resp.Diagnostics.HasError()
}

// keepState undoes the framework's marking of every result as unknown, and drops diffs that mean nothing.
func keepState(req resource.ModifyPlanRequest, planned tftypes.Value, purchaseOnly []string) tftypes.Value {
	plan, config, state := attributes(planned), attributes(req.Config.Raw), attributes(req.State.Raw)
	for name, before := range state {
		unset := config[name].IsNull()
		if unset && !plan[name].IsKnown() || slices.Contains(purchaseOnly, name) && !before.IsNull() ||
			strings.HasSuffix(name, "_date") && sameInstant(plan[name], before) {
			plan[name] = before
		}
	}
	return tftypes.NewValue(planned.Type(), plan)
}

func sameInstant(a, b tftypes.Value) bool {
	var textA, textB string
	if a.As(&textA) != nil || b.As(&textB) != nil {
		return false
	}
	atA, errA := time.Parse(time.RFC3339, textA)
	atB, errB := time.Parse(time.RFC3339, textB)
	return errA == nil && errB == nil && reservation.SameTime(atA, atB)
}

func changedAmong(names []string, plan, state tftypes.Value) []string {
	after, before := attributes(plan), attributes(state)
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return after[name].Equal(before[name]) })
}

func (r *purchaseResource[M, P]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() || r.environment == nil || !r.planRegion(ctx, req, resp) {
		return
	}
	plan, state := P(new(M)), P(new(M))
	creating := req.State.Raw.IsNull()
	if !creating {
		resp.Plan.Raw = keepState(req, resp.Plan.Raw, r.purchaseOnly)
		resp.Diagnostics.Append(req.State.Get(ctx, state)...)
	}
	if resp.Diagnostics.Append(resp.Plan.Get(ctx, plan)...); resp.Diagnostics.HasError() {
		return
	}
	plan.common().TagsAll = r.plannedTags(plan.common().Tags)
	if creating {
		plan.planCreate(r.environment, &resp.Diagnostics)
	} else {
		changed := changedAmong(append([]string{"region", "instance_type", "instance_platform"}, r.fixed...), resp.Plan.Raw, req.State.Raw)
		if state.common().state().Live() {
			changed = append(changed, plan.planUpdate(state, &resp.Diagnostics)...)
		}
		r.planReplacement(changed, plan.common(), state.common(), req.State.Raw, resp)
		warnOfState(state.common(), &resp.Diagnostics)
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, plan)...)
}

func (r *purchaseResource[M, P]) planReplacement(changed []string, plan, state *purchaseModel, stateRaw tftypes.Value, resp *resource.ModifyPlanResponse) {
	live, id := state.state().Live(), state.ID.ValueString()
	consequence := fmt.Sprintf("cancel %s and ask for new capacity, which AWS may refuse", id)
	if r.kind == reservation.Block {
		consequence = fmt.Sprintf("buy a second block, while %s stays paid for", id)
	}
	for _, name := range changed {
		was, _ := jsonValue{attributes(stateRaw)[name]}.MarshalJSON()
		switch {
		case live && !plan.AllowReplace.ValueBool():
			resp.Diagnostics.AddAttributeError(path.Root(name), "This cannot change in place", fmt.Sprintf(
				"Changing %s from %s (or to a value that is not known until apply) would %s.\n\n"+
					"Set it back, or add a second resource and remove this one once that is active. To replace it all the same, set allow_replace = true.", name, was, consequence))
		case live && r.kind == reservation.Block && plan.Name.Equal(state.Name) && plan.Region.Equal(state.Region):
			resp.Diagnostics.AddAttributeError(path.Root("name"), "The new block needs a new name", id+" cannot be cancelled, and keeps its name until it ends.")
		default:
			resp.RequiresReplace.Append(path.Root(name))
		}
	}
}

var stateWarnings = map[reservation.State]string{
	reservation.Expired:       "has expired",
	reservation.Cancelled:     "was cancelled outside this configuration",
	reservation.Cancelling:    "was cancelled outside this configuration, and is billed until its commitment_end_date",
	reservation.Unsupported:   "was declined: AWS cannot supply it on that date (state unsupported)",
	reservation.Failed:        "has failed",
	reservation.PaymentFailed: "was released, since its payment failed",
	reservation.Missing:       "is missing: AWS no longer lists it, most likely because it has ended",
}

func warnOfState(m *purchaseModel, diags *diag.Diagnostics) {
	subject := fmt.Sprintf("%s (%q)", m.ID.ValueString(), m.Name.ValueString())
	switch state := m.state(); {
	case !state.Live():
		diags.AddWarning("This holds no capacity", fmt.Sprintf("%s %s. It stays in the state, and nothing is bought again; a change in place is only recorded.\n\n"+
			"Remove it from the configuration, or buy it again with -replace.", subject, stateWarnings[state]))
	case state == reservation.Delayed:
		diags.AddWarning("Delivery is delayed", subject+" was not delivered on its start date. Until it is, cancelling is free. Consider another zone or type.")
	case state == reservation.Unavailable:
		diags.AddWarning("This is unavailable", "AWS marks "+subject+" unavailable, and does not document why. Do not count on launching into it.")
	}
}
