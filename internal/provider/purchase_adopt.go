package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// The ways to take on a purchase that exists: import, and a moved block.

func (r *purchaseResource[M, P]) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = identitySchema
}

func (r *purchaseResource[M, P]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	r.importReservation(ctx, req, resp)
}

var errUnsettled = errors.New("it was being reshaped minutes ago, and AWS's counts do not add up yet. Plan again in 15 minutes")

func (r *purchaseResource[M, P]) checkImport(client *reservation.Client, f reservation.Family, listing reservation.Listing) error {
	// A slice that has outlived its source can only be managed as a reservation of its own.
	sourceIsLive := listing.Find(f.SourceID()).State.Live()
	switch {
	case f.State == reservation.Missing:
		return fmt.Errorf("account %s has no such reservation in %s. For another region, import ID@REGION. "+
			"AWS stops listing one some time after it ends: then remove the resource, or only its import block to buy anew",
			client.Account, client.Region)
	case f.Owner != client.Account:
		return fmt.Errorf("it is shared by account %s, which alone can manage it. Look it up with capacity_reservations", f.Owner)
	case f.FillID() != "":
		return fmt.Errorf("it is part of %s: import that as a %s", f.FillID(), fillType)
	case f.Kind != r.kind:
		return fmt.Errorf("it is a reservation of the kind %q: import it as a %s", f.Kind, resourceTypes[f.Kind])
	case f.SourceID() != "" && sourceIsLive:
		return fmt.Errorf("it is a slice of %s: import that, and its capacity_topology", f.SourceID())
	case f.HalfMoved():
		return errUnsettled
	case f.FleetID != "":
		return fmt.Errorf("it belongs to the fleet %s, which alone can manage it", f.FleetID)
	}
	return nil
}

// awsState is a reservation or a block in hashicorp/aws, where a string that is not set is empty.
type awsState struct {
	ID             string            `json:"id"`
	ARN            string            `json:"arn"`
	Region         string            `json:"region"`
	InstanceType   string            `json:"instance_type"`
	Count          int               `json:"instance_count"`
	Platform       string            `json:"instance_platform"`
	Match          string            `json:"instance_match_criteria"`
	Tenancy        string            `json:"tenancy"`
	Zone           string            `json:"availability_zone"`
	PlacementGroup string            `json:"placement_group_arn"`
	Outpost        string            `json:"outpost_arn"`
	EBSOptimized   bool              `json:"ebs_optimized"`
	Start          string            `json:"start_date"`
	End            string            `json:"end_date"`
	Tags           map[string]string `json:"tags"`
}

// A block in hashicorp/aws 5 has neither a region nor an ARN.
var regionOfZone = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+?-\d+`)

func (s awsState) reservation(kind reservation.Kind) reservation.Reservation {
	parsed, _ := arn.Parse(s.ARN)
	start, _ := time.Parse(time.RFC3339, s.Start)
	end, _ := time.Parse(time.RFC3339, s.End)
	return reservation.Reservation{
		ID: s.ID, ARN: s.ARN, Owner: parsed.AccountID, Region: cmp.Or(s.Region, parsed.Region, regionOfZone.FindString(s.Zone)),
		Kind: kind, State: reservation.Active,
		Match: cmp.Or(s.Match, "targeted"), Total: s.Count, Start: start, End: end, Tags: s.Tags,
		Shape: reservation.Shape{
			InstanceType: s.InstanceType, Platform: s.Platform, Tenancy: s.Tenancy, Zone: s.Zone, PlacementGroup: s.PlacementGroup, EBSOptimized: s.EBSOptimized,
			Outpost: s.Outpost,
		},
	}
}

// MoveState goes by the type's name alone, since the two CLIs spell the source provider differently.
func (r *purchaseResource[M, P]) MoveState(context.Context) []resource.StateMover {
	return []resource.StateMover{{StateMover: func(ctx context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
		if req.SourceTypeName != r.movesFrom || req.SourceRawState == nil {
			return
		}
		var source awsState
		if failed(&resp.Diagnostics, "Could not read the state to move", json.Unmarshal(req.SourceRawState.JSON, &source)) {
			return
		}
		// The provider may not be configured yet. The refresh that follows sorts out default tags.
		r.adopt(ctx, &environment{}, reservation.Family{Reservation: source.reservation(r.kind)}, &resp.TargetState, resp.TargetIdentity, &resp.Diagnostics)
	}}}
}

// adopt fills an empty state from a reservation.
func (r *purchaseResource[M, P]) adopt(ctx context.Context, env *environment, f reservation.Family, state *tfsdk.State, identity *tfsdk.ResourceIdentity, diags *diag.Diagnostics) {
	model := P(new(M))
	diags.Append(state.SetAttribute(ctx, path.Root("id"), f.ID)...)
	diags.Append(state.Get(ctx, model)...)
	model.observe(env, f, reservation.Imported(f, reservation.Listing{}))
	diags.Append(state.Set(ctx, model)...)
	setIdentity(ctx, identity, model.common().ID, model.common().Region, diags)
}
