package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/function"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide"
)

func (p *capacityProvider) Functions(context.Context) []func() function.Function {
	return []func() function.Function{
		func() function.Function {
			return arithmetic[float64, float64]{name: "break_even", calculate: breakEven, definition: function.Definition{
				Summary: "The share of hours that a commitment must be busy to beat on-demand.", Return: function.Float64Return{},
				Parameters: []function.Parameter{
					function.Float64Parameter{Name: "on_demand_rate", MarkdownDescription: "On-demand price per hour."},
					function.Float64Parameter{Name: "committed_rate", MarkdownDescription: "Committed price per hour."},
				},
			}}
		},
		func() function.Function {
			return arithmetic[string, int64]{name: "instances_for_gpus", calculate: decide.InstancesFor, definition: function.Definition{
				Summary: "How many instances of a type hold a number of GPUs, rounded up.", Return: function.Int64Return{},
				Parameters: []function.Parameter{
					function.StringParameter{Name: "instance_type", MarkdownDescription: "An instance type in the catalog."},
					function.Float64Parameter{Name: "gpus", MarkdownDescription: "GPUs."},
				},
			}}
		},
		func() function.Function { return classifyError{} },
	}
}

type classifyError struct{}

func (classifyError) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "classify_error"
}

func (classifyError) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "Whether an AWS error code means quota, capacity or throttling.", Return: function.StringReturn{},
		MarkdownDescription: "Returns `quota` (ask for more), `capacity` (try another zone or type), `throttling` (slow down), " +
			"or `unknown` for any other code and for one that AWS gives for two of these.",
		Parameters: []function.Parameter{function.StringParameter{Name: "code", MarkdownDescription: "Such as `VcpuLimitExceeded`."}},
	}
}

func (classifyError) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var code string
	if resp.Error = req.Arguments.Get(ctx, &code); resp.Error == nil {
		resp.Error = resp.Result.Set(ctx, string(awsconfig.Classify(code)))
	}
}

func breakEven(onDemandRate, committedRate float64) (float64, error) {
	judged, err := decide.Judge(decide.Quote{OnDemandRate: onDemandRate, CommittedRate: committedRate})
	return judged.BreakEvenUtilization, err
}

// arithmetic is a function of two arguments, the second of which is a number.
type arithmetic[First, Result any] struct {
	name       string
	definition function.Definition
	calculate  func(First, float64) (Result, error)
}

func (a arithmetic[First, Result]) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = a.name
}

func (a arithmetic[First, Result]) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = a.definition
	resp.Definition.MarkdownDescription = a.definition.Summary
}

func (a arithmetic[First, Result]) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var (
		first  First
		second float64
	)
	if resp.Error = req.Arguments.Get(ctx, &first, &second); resp.Error != nil {
		return
	}
	if value, err := a.calculate(first, second); err != nil {
		resp.Error = function.NewFuncError(err.Error())
	} else {
		resp.Error = resp.Result.Set(ctx, value)
	}
}
