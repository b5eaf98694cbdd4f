package provider

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// These turn Terraform's configuration and state into the question that a decision answers.

const purchaseFamily = "purchase"

func (m *purchaseModel) label() label {
	return label{family: purchaseFamily, region: m.Region.ValueString(), name: m.Name.ValueString()}
}

// wanted reads a plan. What is unknown comes from the configuration, since a plan also leaves its results unknown.
func wanted(plan interface{ wanted() reservation.Wanted }, config tftypes.Value) *reservation.Wanted {
	want := plan.wanted()
	want.NoteUnknown(unknownArguments(config))
	return &want
}

func unknownArguments(config tftypes.Value) []string {
	var unknown []string
	for name, value := range attributes(config) {
		if !value.IsFullyKnown() {
			unknown = append(unknown, name)
		}
	}
	return unknown
}

func fixedChange(argument string, state tftypes.Value) reservation.FixedChange {
	was, _ := jsonValue{attributes(state)[argument]}.MarshalJSON()
	return reservation.FixedChange{Argument: argument, Was: string(was)}
}

// prior reads a state. One with no record, as release 0.1.0 wrote them, gets one from its attributes.
func (r *purchaseResource[M, P]) prior(ctx context.Context, state P, private privateState, diags *diag.Diagnostics) priorResource {
	m := state.common()
	holding := state.holding()
	holding.MayAbandon = holding.MayAbandon || slices.Contains(r.abandonBlockIDs, m.ID.ValueString())
	record := purchaseRecord.get(ctx, private, diags)
	if record != nil && record.Seen.ID == m.ID.ValueString() {
		holding.Record = *record
	} else {
		holding.Seen.Kind = r.kind
		holding.Record = reservation.Recalled(holding.Terms, holding.Seen)
	}
	known := m.label()
	if neverNamed(holding.Record) {
		holding.Name, known.name = "", ""
	}
	known.name = cmp.Or(known.name, holding.Asked.Name)
	return priorResource{
		label: known, resourceType: resourceTypes[r.kind], key: m.ID.ValueString(), id: m.ID.ValueString(),
		protected: r.protects(m.ProtectInUse), holding: &holding,
	}
}

func (r *purchaseResource[M, P]) changeQuestion(plan P, prior priorResource, config, planned, state tftypes.Value) reservation.Question {
	want := wanted(plan, config)
	before := attributes(state)
	fixed := append([]string{"region", "instance_type", "instance_platform"}, r.fixed...)
	for _, name := range changedAmong(fixed, planned, state) {
		// AWS does not name an UltraServer's type, so one that the catalog lacks is imported without it.
		if name == "ultraserver_type" && before[name].IsNull() && prior.holding.Seen.UnnamedUltraServer {
			continue
		}
		want.FixedChanges = append(want.FixedChanges, fixedChange(name, state))
	}
	return reservation.Question{
		Kind: r.kind, Want: want, Have: prior.holding, Now: r.now(),
		ProtectInUse: prior.protected || r.protects(plan.common().ProtectInUse),
		NameHolder:   r.walk.nameHolder(prior.holding.Seen.Owner, plan.common().label()),
	}
}

// holdingCommon has what the attributes say of AWS, for a state with no record.
func (m *purchaseModel) holdingCommon(terms reservation.Terms) reservation.Holding {
	holding := reservation.Holding{Terms: terms}
	holding.Seen = reservation.Standing{
		ID: m.ID.ValueString(), Name: m.Name.ValueString(), Owner: m.OwnerID.ValueString(), Region: m.Region.ValueString(),
		State: m.state(), InstanceType: m.InstanceType.ValueString(), Match: m.Match.ValueString(),
		Spare: intOf(m.Available), Start: timeOf(m.Start), End: timeOf(m.End),
	}
	if m.state().Live() {
		holding.Seen.Held = intOf(m.Count)
	}
	return holding
}
