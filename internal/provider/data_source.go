package provider

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// dataSource is a function from arguments to results. Both are plain structs whose JSON names are the attributes',
// so that a data source and its command's JSON cannot drift apart.
type dataSource[Args, Results any] struct {
	configuredDataSource
	name, description string
	// failure is the summary of an error.
	failure    string
	attributes map[string]schema.Attribute
	read       func(context.Context, *environment, Args) (Results, error)
}

func (d *dataSource[Args, Results]) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = d.name
}

func (d *dataSource[Args, Results]) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{MarkdownDescription: d.description, Attributes: d.attributes}
}

func (d *dataSource[Args, Results]) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	state, err := d.compute(ctx, req.Config.Raw)
	if !failed(&resp.Diagnostics, d.failure, err) {
		resp.State.Raw = state
	}
}

func (d *dataSource[Args, Results]) compute(ctx context.Context, config tftypes.Value) (tftypes.Value, error) {
	var args Args
	encoded, err := json.Marshal(jsonValue{config})
	if err == nil {
		err = json.Unmarshal(encoded, &args)
	}
	if err != nil {
		return config, err
	}
	results, err := d.read(ctx, d.environment, args)
	if err == nil {
		encoded, err = json.Marshal(results)
	}
	if err != nil {
		return config, err
	}
	computed, err := tftypes.ValueFromJSONWithOpts(encoded, config.Type(), tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true})
	if err != nil {
		return config, err
	}
	state := attributes(config)
	for name, value := range attributes(computed) {
		if d.attributes[name].IsComputed() && !value.IsNull() {
			state[name] = value
		}
	}
	return tftypes.NewValue(config.Type(), state), nil
}
