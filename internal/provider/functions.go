package provider

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/function"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
)

func (p *capacityProvider) Functions(context.Context) []func() function.Function {
	return []func() function.Function{newBreakEvenFunction, newInstancesForGPUsFunction, newClassifyErrorFunction}
}

// pureFunction is a function whose result depends on its arguments alone.
type pureFunction struct {
	name       string
	definition function.Definition
	run        func(context.Context, function.ArgumentsData, *function.ResultData) *function.FuncError
}

func (f pureFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = f.name
}

func (f pureFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = f.definition
	resp.Definition.MarkdownDescription = cmp.Or(f.definition.MarkdownDescription, f.definition.Summary)
}

func (f pureFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	resp.Error = f.run(ctx, req.Arguments, &resp.Result)
}

func newBreakEvenFunction() function.Function {
	return pureFunction{name: "break_even", run: runBreakEven, definition: function.Definition{
		Summary: "The share of hours that a commitment must be busy to beat on-demand.",
		Parameters: []function.Parameter{
			function.Float64Parameter{Name: "on_demand_rate", MarkdownDescription: "On-demand price per hour."},
			function.Float64Parameter{Name: "committed_rate", MarkdownDescription: "Committed price per hour."},
		},
		Return: function.Float64Return{},
	}}
}

func runBreakEven(ctx context.Context, args function.ArgumentsData, out *function.ResultData) *function.FuncError {
	var quote decide.Quote
	badArguments := args.Get(ctx, &quote.OnDemandRate, &quote.CommittedRate)
	if badArguments != nil {
		return badArguments
	}
	breakEven, err := decide.BreakEven(quote)
	if err != nil {
		return function.NewFuncError(err.Error())
	}
	return out.Set(ctx, breakEven.BreakEvenUtilization)
}

func newInstancesForGPUsFunction() function.Function {
	return pureFunction{name: "instances_for_gpus", run: runInstancesFor, definition: function.Definition{
		Summary: "How many instances of a type hold a number of GPUs, rounded up.",
		Parameters: []function.Parameter{
			function.StringParameter{Name: "instance_type", MarkdownDescription: "An instance type in the catalog."},
			function.Float64Parameter{Name: "gpus", MarkdownDescription: "GPUs."},
		},
		Return: function.Int64Return{},
	}}
}

func runInstancesFor(ctx context.Context, args function.ArgumentsData, out *function.ResultData) *function.FuncError {
	var instanceType string
	var gpus float64
	badArguments := args.Get(ctx, &instanceType, &gpus)
	if badArguments != nil {
		return badArguments
	}
	instances, err := decide.InstancesFor(instanceType, gpus)
	if err != nil {
		return function.NewFuncError(err.Error())
	}
	return out.Set(ctx, instances)
}

func newClassifyErrorFunction() function.Function {
	return pureFunction{name: "classify_error", run: runClassifyError, definition: function.Definition{
		Summary: "Whether an AWS error code means quota, capacity or throttling.",
		MarkdownDescription: "Returns `quota` (ask for more), `capacity` (try another zone or type), " +
			"`throttling` (slow down), or `unknown` for any other code and for one that AWS gives for two of these.",
		Parameters: []function.Parameter{
			function.StringParameter{Name: "code", MarkdownDescription: "Such as `VcpuLimitExceeded`."},
		},
		Return: function.StringReturn{},
	}}
}

func runClassifyError(ctx context.Context, args function.ArgumentsData, out *function.ResultData) *function.FuncError {
	var code string
	badArguments := args.Get(ctx, &code)
	if badArguments != nil {
		return badArguments
	}
	return out.Set(ctx, string(awsconfig.Classify(code)))
}
