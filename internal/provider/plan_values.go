package provider

import (
	"context"
	"slices"
	"strings"
	"time"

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
