package driver

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"
)

// process is one configured provider. Each method is one call of the plugin protocol.
type process struct {
	server  tfprotov6.ProviderServer
	schemas *Schemas
}

// start starts a provider for each provider block.
func (t *Terraform) start(ctx context.Context, config *Config) (map[string]process, Diagnostics) {
	processes := map[string]process{}
	var diags Diagnostics
	for alias, value := range config.providers {
		p := process{server: t.NewServer(), schemas: t.Schemas}
		reply := must(p.server.ConfigureProvider(ctx, &tfprotov6.ConfigureProviderRequest{
			TerraformVersion: "1.15.0", Config: t.Schemas.provider.encode(value),
		}))
		diags = append(diags, fromProtocol(reply.Diagnostics)...)
		processes[alias] = p
	}
	return processes, diags
}

func (p process) validate(ctx context.Context, typeName string, config cty.Value) Diagnostics {
	reply := must(p.server.ValidateResourceConfig(ctx, &tfprotov6.ValidateResourceConfigRequest{
		TypeName: typeName, Config: p.schemas.resources[typeName].encode(config),
	}))
	return fromProtocol(reply.Diagnostics)
}

// upgrade passes an object through JSON, as a state file does.
func (p process) upgrade(ctx context.Context, object Object) (Object, Diagnostics) {
	schema := p.schemas.resources[object.Type]
	reply := must(p.server.UpgradeResourceState(ctx, &tfprotov6.UpgradeResourceStateRequest{
		TypeName: object.Type, Version: schema.version,
		RawState: &tfprotov6.RawState{JSON: must(ctyjson.Marshal(object.Value, schema.valueType))},
	}))
	object.Value = schema.decode(reply.UpgradedState)
	return object, fromProtocol(reply.Diagnostics)
}

func (p process) read(ctx context.Context, object Object) (Object, Diagnostics) {
	schema := p.schemas.resources[object.Type]
	reply := must(p.server.ReadResource(ctx, &tfprotov6.ReadResourceRequest{
		TypeName: object.Type, CurrentState: schema.encode(object.Value),
		Private: object.Private, CurrentIdentity: object.Identity,
	}))
	object.Value, object.Private, object.Identity = schema.decode(reply.NewState), reply.Private, reply.NewIdentity
	diags := fromProtocol(reply.Diagnostics)
	if !object.Value.IsWhollyKnown() {
		diags = append(diags, inconsistent("Provider produced invalid object", []string{"a read left unknowns"})...)
	}
	return object, diags
}

func (p process) importObject(ctx context.Context, object Object, id string) (Object, Diagnostics) {
	request := &tfprotov6.ImportResourceStateRequest{TypeName: object.Type, ID: id}
	reply := must(p.server.ImportResourceState(ctx, request))
	diags := fromProtocol(reply.Diagnostics)
	if diags.Failed() {
		return object, diags
	}
	imported := reply.ImportedResources[0]
	object.Value = p.schemas.resources[object.Type].decode(imported.State)
	object.Private, object.Identity = imported.Private, imported.Identity
	object, more := p.read(ctx, object)
	if !more.Failed() && !object.Exists() {
		more = failure("Cannot import non-existent remote object", fmt.Errorf("there is no %s", id))
	}
	return object, append(diags, more...)
}

// plan returns the planned object, and the paths whose change needs a replacement. A null config plans a destroy.
func (p process) plan(
	ctx context.Context, prior Object, config cty.Value,
) (Object, []*tftypes.AttributePath, Diagnostics) {
	schema := p.schemas.resources[prior.Type]
	reply := must(p.server.PlanResourceChange(ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName:         prior.Type,
		PriorState:       schema.encode(prior.Value),
		Config:           schema.encode(config),
		ProposedNewState: schema.encode(proposedNew(schema.attributes, prior.Value, config)),
		PriorPrivate:     prior.Private,
		PriorIdentity:    prior.Identity,
	}))
	planned := prior
	planned.Value = schema.decode(reply.PlannedState)
	planned.Private, planned.Identity = reply.PlannedPrivate, reply.PlannedIdentity
	diags := fromProtocol(reply.Diagnostics)
	if !diags.Failed() {
		breaches := checkPlanValid(schema.attributes, "", prior.Value, config, planned.Value)
		diags = append(diags, inconsistent("Provider produced invalid plan", breaches)...)
	}
	return planned, reply.RequiresReplace, diags
}

func (p process) apply(ctx context.Context, prior, planned Object, config cty.Value) (Object, Diagnostics) {
	schema := p.schemas.resources[planned.Type]
	reply := must(p.server.ApplyResourceChange(ctx, &tfprotov6.ApplyResourceChangeRequest{
		TypeName:        planned.Type,
		PriorState:      schema.encode(prior.Value),
		PlannedState:    schema.encode(planned.Value),
		Config:          schema.encode(config),
		PlannedPrivate:  planned.Private,
		PlannedIdentity: planned.Identity,
	}))
	result := planned
	result.Value, result.Private, result.Identity = schema.decode(reply.NewState), reply.Private, reply.NewIdentity
	diags := fromProtocol(reply.Diagnostics)
	if !result.Value.IsWhollyKnown() {
		breach := fmt.Sprintf("unknowns are left in %#v", result.Value)
		diags = append(diags, inconsistent("Provider returned invalid result object after apply", []string{breach})...)
		result.Value = cty.UnknownAsNull(result.Value)
	}
	if !diags.Failed() {
		breaches := checkCompatible("", planned.Value, result.Value)
		diags = append(diags, inconsistent("Provider produced inconsistent result after apply", breaches)...)
	}
	// An error with no object means that nothing changed.
	if diags.Failed() && !result.Exists() {
		return prior, diags
	}
	return result, diags
}

func (s *schema) encode(value cty.Value) *tfprotov6.DynamicValue {
	if value.IsNull() {
		value = cty.NullVal(s.valueType)
	}
	return &tfprotov6.DynamicValue{MsgPack: must(msgpack.Marshal(value, s.valueType))}
}

func (s *schema) decode(value *tfprotov6.DynamicValue) cty.Value {
	if value == nil {
		return cty.NullVal(s.valueType)
	}
	return must(msgpack.Unmarshal(value.MsgPack, s.valueType))
}

func fromProtocol(from []*tfprotov6.Diagnostic) Diagnostics {
	var all Diagnostics
	for _, each := range from {
		d := Diagnostic{Summary: each.Summary, Detail: each.Detail}
		d.Error = each.Severity == tfprotov6.DiagnosticSeverityError
		if each.Attribute != nil && len(each.Attribute.Steps()) > 0 {
			name, _ := each.Attribute.Steps()[0].(tftypes.AttributeName)
			d.Argument = string(name)
		}
		all = append(all, d)
	}
	return all
}

// must is for errors of transport and encoding. With no transport, and values made from the schema, they are bugs.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
