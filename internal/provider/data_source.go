package provider

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// dataSource is a function from arguments to results. Both are plain structs whose JSON names are the attributes',
// so that a data source and its command's JSON cannot drift apart.
//
// An argument with no field, or a result with no attribute, is an error when it is read.
// TestEachDataSourceAgreesWithItsStructs finds those and every other mismatch beforehand.
type dataSource[Args, Results any] struct {
	configuredDataSource
	name, description string
	// failure is the summary of an error.
	failure    string
	attributes dataAttributes
	read       reader[Args, Results]
}

type reader[Args, Results any] func(context.Context, *environment, Args) (Results, error)

// offline adapts a calculation that needs neither AWS nor the clock.
func offline[Args, Results any](calculate func(Args) (Results, error)) reader[Args, Results] {
	return func(_ context.Context, _ *environment, args Args) (Results, error) { return calculate(args) }
}

func (d *dataSource[_, _]) Metadata(
	_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse,
) {
	resp.TypeName = d.name
}

func (d *dataSource[_, _]) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{MarkdownDescription: d.description, Attributes: d.attributes}
}

func (d *dataSource[_, _]) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	args, err := d.decode(req.Config.Raw)
	if failed(&resp.Diagnostics, d.failure, err) {
		return
	}
	results, err := d.read(ctx, d.environment, args)
	if failed(&resp.Diagnostics, d.failure, err) {
		return
	}
	state, err := d.encode(req.Config.Raw, results)
	if failed(&resp.Diagnostics, d.failure, err) {
		return
	}
	resp.State.Raw = state
}

func isArgument(attribute schema.Attribute) bool {
	return attribute.IsRequired() || attribute.IsOptional()
}

func (d *dataSource[Args, _]) decode(config tftypes.Value) (args Args, err error) {
	arguments := map[string]jsonValue{}
	for name, value := range attributes(config) {
		if isArgument(d.attributes[name]) {
			arguments[name] = jsonValue{value}
		}
	}
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return args, err
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&args)
	return args, err
}

// encode lays the results over the configuration. A result that is null leaves an argument as it was written.
func (d *dataSource[_, Results]) encode(config tftypes.Value, results Results) (tftypes.Value, error) {
	encoded, err := json.Marshal(results)
	if err != nil {
		return tftypes.Value{}, err
	}
	strict := tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: false}
	computed, err := tftypes.ValueFromJSONWithOpts(encoded, config.Type(), strict)
	if err != nil {
		return tftypes.Value{}, err
	}
	state := attributes(config)
	for name, value := range attributes(computed) {
		if d.attributes[name].IsComputed() && !value.IsNull() {
			state[name] = value
		}
	}
	return tftypes.NewValue(config.Type(), state), nil
}
