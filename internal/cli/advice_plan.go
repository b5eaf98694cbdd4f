package cli

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	decidereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// draftHistory stands for a history, which is long. The gate reads one only to match a break-even to its floor.
const draftHistory = "advised"

// draftPlan is the JSON that Terraform would plan from the configuration of --format hcl, as far as the gate reads it.
type draftPlan struct {
	FormatVersion string        `json:"format_version"`
	Timestamp     time.Time     `json:"timestamp"`
	Changes       []draftChange `json:"resource_changes"`
	PriorState    struct {
		Values struct {
			RootModule struct {
				Resources []draftData `json:"resources"`
			} `json:"root_module"`
		} `json:"values"`
	} `json:"prior_state"`
}

type draftAddress struct {
	Address string `json:"address"`
	Mode    string `json:"mode"`
	Type    string `json:"type"`
	Name    string `json:"name"`
}

type draftChange struct {
	draftAddress
	Change struct {
		Actions []string       `json:"actions"`
		After   map[string]any `json:"after"`
		Unknown struct {
			ID bool `json:"id"`
		} `json:"after_unknown"`
	} `json:"change"`
}

type draftData struct {
	draftAddress
	// Values has the shape of its type's results.
	Values any `json:"values"`
}

func newDraftPlan(now time.Time) *draftPlan {
	return &draftPlan{FormatVersion: "1.2", Timestamp: now.UTC().Truncate(time.Second), Changes: []draftChange{}}
}

func (p *draftPlan) input() (gate.Input, error) {
	encoded, err := json.Marshal(p)
	return gate.Input{Name: "the advised plan", Content: bytes.NewReader(encoded)}, err
}

func (p *draftPlan) addData(dataType, name string, values any) {
	address := draftAddress{Address: "data." + dataType + "." + name, Mode: "data", Type: dataType, Name: name}
	root := &p.PriorState.Values.RootModule
	root.Resources = append(root.Resources, draftData{draftAddress: address, Values: values})
}

func (p *draftPlan) addFloor(label string, measured measure.Measurement, zones []string) {
	measured.MeasuredAt = p.Timestamp
	measured.EncodedHistory = draftHistory
	measured.Zones = append([]string{}, zones...)
	p.addData("capacity_floor", label, struct {
		measure.Measurement
		Exclude []usage.Exclusion `json:"exclude"`
	}{measured, measured.Exclusions})
}

// addPrice adds the data source that the configuration prices the orders with.
func (p *draftPlan) addPrice(request advice.Request, orders []advice.Order) error {
	pricing := pricingOf(request)
	switch pricing.DataType(orders) {
	case decidereport.PriceData:
		price := map[string]any{
			"instance_type": request.Pool.InstanceType, "region": request.Pool.Region,
			"on_demand_rate": pricing.InstanceRate,
		}
		if orders[0].Dedicated {
			price["tenancy"] = "dedicated"
		}
		p.addData(decidereport.PriceData, orders[0].Label(), price)
	case decidereport.BreakEvenData:
		onDemandRate, committedRate := pricing.BreakEven(orders)
		result, err := decide.BreakEven(decide.Quote{OnDemandRate: onDemandRate, CommittedRate: committedRate})
		p.addData(decidereport.BreakEvenData, orders[0].Label(), struct {
			decide.BreakEvenResult
			OnDemandRate  float64 `json:"on_demand_rate"`
			CommittedRate float64 `json:"committed_rate"`
			History       string  `json:"history"`
		}{result, onDemandRate, committedRate, draftHistory})
		return err
	}
	return nil
}

// addHeld lists the holdings as capacity_reservations would.
func (p *draftPlan) addHeld(region string, held []advice.Holding) {
	rows := []map[string]any{}
	for _, holding := range held {
		// The gate reads these from the settings itself.
		if holding.Source == fromSettings {
			continue
		}
		row := map[string]any{
			"id": nil, "kind": "immediate", "state": "active", "region": region,
			"instance_type": holding.InstanceType, "instance_count": holding.Count,
			"availability_zone": nil, "availability_zone_id": nil, "start_date": holding.Start, "end_date": holding.End,
		}
		if holding.ID != "" {
			row["id"] = holding.ID
		}
		if holding.Zone != "" {
			row["availability_zone"] = holding.Zone
		}
		rows = append(rows, row)
	}
	if len(rows) > 0 {
		p.addData("capacity_reservations", "held",
			map[string]any{"region": region, "measured_at": p.Timestamp, "reservations": rows})
	}
}

func (p *draftPlan) addOrder(pool advice.Pool, order advice.Order) {
	var change draftChange
	change.draftAddress = draftAddress{Address: order.Address(), Mode: "managed", Type: order.Type, Name: order.Name}
	change.Change.Actions = []string{"create"}
	change.Change.Unknown.ID = true
	after := map[string]any{}
	for _, argument := range order.Arguments(pool, p.Timestamp) {
		after[argument.Name] = argument.Value
	}
	switch order.Type {
	case advice.SavingsPlanResource:
		after["savings_plan_offering_id"] = order.Name
		p.addOffering(pool, order)
	case advice.ReservationResource, advice.FutureResource:
		after["instance_match_criteria"] = "targeted"
	}
	change.Change.After = after
	p.Changes = append(p.Changes, change)
}

func (p *draftPlan) addOffering(pool advice.Pool, order advice.Order) {
	properties := []map[string]string{}
	for _, filter := range order.OfferingFilters(pool) {
		properties = append(properties, map[string]string{"name": filter.Name, "value": filter.Value})
	}
	p.addData("aws_savingsplans_offerings", order.Name, map[string]any{"offerings": []map[string]any{{
		"offering_id":      order.Name,
		"duration_seconds": order.TermSeconds(),
		"plan_type":        order.PlanType,
		"payment_option":   order.Payment,
		"properties":       properties,
	}}})
}
