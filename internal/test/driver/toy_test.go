package driver_test

import (
	"context"
	"fmt"
	"maps"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// toy is a provider that records its calls. Each call adds a letter to the private state, which so shows its route.
//
// A toy_thing's name is fixed. Its fault argument makes the provider fail, or break a consistency rule.
type toy struct {
	tfprotov6.ProviderServer
	mu    sync.Mutex
	calls []string
}

var thingSchema = &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{Attributes: []*tfprotov6.SchemaAttribute{
	{Name: "id", Type: tftypes.String, Computed: true},
	{Name: "name", Type: tftypes.String, Required: true},
	{Name: "note", Type: tftypes.String, Optional: true},
	{Name: "fault", Type: tftypes.String, Optional: true},
}}}

// thing is nil for a null object.
type thing map[string]tftypes.Value

func decode(value *tfprotov6.DynamicValue) thing {
	var attributes map[string]tftypes.Value
	decoded, _ := value.Unmarshal(thingSchema.ValueType())
	_ = decoded.As(&attributes)
	if decoded.IsNull() {
		return nil
	}
	return attributes
}

func (t thing) encode() *tfprotov6.DynamicValue {
	value := tftypes.NewValue(thingSchema.ValueType(), nil)
	if t != nil {
		value = tftypes.NewValue(thingSchema.ValueType(), map[string]tftypes.Value(t))
	}
	encoded, _ := tfprotov6.NewDynamicValue(thingSchema.ValueType(), value)
	return &encoded
}

func (t thing) text(name string) (value string) {
	if t != nil && t[name].As(&value) != nil {
		return "?"
	}
	return value
}

func (t thing) String() string {
	return fmt.Sprintf("{%s %s %s}", t.text("id"), t.text("name"), t.text("note"))
}

func text(value string) tftypes.Value { return tftypes.NewValue(tftypes.String, value) }

func (p *toy) record(call string, from, to thing, private []byte) []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls = append(p.calls, fmt.Sprintf("%s %s -> %s, private %q", call, from, to, private))
	return []byte(string(private) + call[:1])
}

func (p *toy) takeCalls() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	calls := p.calls
	p.calls = nil
	return calls
}

func (*toy) GetProviderSchema(
	context.Context, *tfprotov6.GetProviderSchemaRequest,
) (*tfprotov6.GetProviderSchemaResponse, error) {
	return &tfprotov6.GetProviderSchemaResponse{
		Provider:           &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{}},
		ResourceSchemas:    map[string]*tfprotov6.Schema{"toy_thing": thingSchema},
		ServerCapabilities: &tfprotov6.ServerCapabilities{PlanDestroy: true},
	}, nil
}

func (*toy) GetResourceIdentitySchemas(
	context.Context, *tfprotov6.GetResourceIdentitySchemasRequest,
) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return &tfprotov6.GetResourceIdentitySchemasResponse{}, nil
}

func (*toy) ValidateProviderConfig(
	context.Context, *tfprotov6.ValidateProviderConfigRequest,
) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return &tfprotov6.ValidateProviderConfigResponse{}, nil
}

func (*toy) ConfigureProvider(
	context.Context, *tfprotov6.ConfigureProviderRequest,
) (*tfprotov6.ConfigureProviderResponse, error) {
	return &tfprotov6.ConfigureProviderResponse{}, nil
}

func (*toy) ValidateResourceConfig(
	context.Context, *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return &tfprotov6.ValidateResourceConfigResponse{}, nil
}

func (*toy) UpgradeResourceState(
	_ context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	upgraded := decode(&tfprotov6.DynamicValue{JSON: req.RawState.JSON})
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: upgraded.encode()}, nil
}

func (*toy) ImportResourceState(
	_ context.Context, req *tfprotov6.ImportResourceStateRequest,
) (*tfprotov6.ImportResourceStateResponse, error) {
	null := tftypes.NewValue(tftypes.String, nil)
	found := thing{"id": text("id-" + req.ID), "name": text(req.ID), "note": null, "fault": null}
	return &tfprotov6.ImportResourceStateResponse{ImportedResources: []*tfprotov6.ImportedResource{
		{TypeName: req.TypeName, State: found.encode(), Private: []byte("i")},
	}}, nil
}

func (p *toy) ReadResource(
	_ context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	private := p.record("read", decode(req.CurrentState), nil, req.Private)
	return &tfprotov6.ReadResourceResponse{NewState: req.CurrentState, Private: private}, nil
}

func (p *toy) PlanResourceChange(
	_ context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	prior, proposed := decode(req.PriorState), decode(req.ProposedNewState)
	reply := &tfprotov6.PlanResourceChangeResponse{PlannedPrivate: p.record("plan", prior, proposed, req.PriorPrivate)}
	reply.Diagnostics = []*tfprotov6.Diagnostic{{
		Severity: tfprotov6.DiagnosticSeverityWarning, Summary: fmt.Sprintf("Planned %s -> %s", prior, proposed),
	}}
	planned := maps.Clone(proposed)
	if prior == nil {
		planned["id"] = tftypes.NewValue(tftypes.String, tftypes.UnknownValue)
	}
	if prior != nil && proposed != nil {
		reply.RequiresReplace = []*tftypes.AttributePath{tftypes.NewAttributePath().WithAttributeName("name")}
	}
	if proposed.text("fault") == "plan" {
		planned["note"] = text("other")
	}
	if proposed.text("fault") == "final plan" && prior != nil && proposed["note"].IsKnown() {
		planned["id"] = text("other")
	}
	reply.PlannedState = planned.encode()
	return reply, nil
}

func (p *toy) ApplyResourceChange(
	_ context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	prior, result := decode(req.PriorState), decode(req.PlannedState)
	reply := &tfprotov6.ApplyResourceChangeResponse{Private: p.record("apply", prior, result, req.PlannedPrivate)}
	refusal := []*tfprotov6.Diagnostic{{Severity: tfprotov6.DiagnosticSeverityError, Summary: "Refused"}}
	if prior == nil && result.text("fault") != "unknown" {
		result["id"] = text("id-" + result.text("name"))
	}
	switch {
	case result.text("fault") == "result":
		result["note"] = text("other")
	case result.text("fault") == "create, with state":
		reply.Diagnostics = refusal
	case result.text("fault") == "create", result == nil && prior.text("fault") == "delete":
		result, reply.Diagnostics = prior, refusal
	}
	reply.NewState = result.encode()
	return reply, nil
}
