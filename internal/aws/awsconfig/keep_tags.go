package awsconfig

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/ram"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroups"
	"github.com/aws/smithy-go/middleware"
)

// keptTags takes the keys that it reports out of every call that removes tags.
// Doing so here covers every resource, whether it starts from what AWS shows or from a state that was not refreshed.
type keptTags func(key string) bool

func (kept keptTags) addTo(stack *middleware.Stack) error {
	return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("KeepTags", kept.spare), middleware.Before)
}

// spare sends no call that has no key left. EC2 would take that to mean all tags.
func (kept keptTags) spare(
	ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
) (middleware.InitializeOutput, middleware.Metadata, error) {
	switch input := in.Parameters.(type) {
	case *ec2.DeleteTagsInput:
		narrowed := *input
		narrowed.Tags = slices.DeleteFunc(slices.Clone(input.Tags), kept.ec2Tag)
		if len(narrowed.Tags) == 0 {
			return middleware.InitializeOutput{Result: &ec2.DeleteTagsOutput{}}, middleware.Metadata{}, nil
		}
		in.Parameters = &narrowed
	case *ram.UntagResourceInput:
		narrowed := *input
		narrowed.TagKeys = slices.DeleteFunc(slices.Clone(input.TagKeys), kept)
		if len(narrowed.TagKeys) == 0 {
			return middleware.InitializeOutput{Result: &ram.UntagResourceOutput{}}, middleware.Metadata{}, nil
		}
		in.Parameters = &narrowed
	case *resourcegroups.UntagInput:
		narrowed := *input
		narrowed.Keys = slices.DeleteFunc(slices.Clone(input.Keys), kept)
		if len(narrowed.Keys) == 0 {
			return middleware.InitializeOutput{Result: &resourcegroups.UntagOutput{}}, middleware.Metadata{}, nil
		}
		in.Parameters = &narrowed
	}
	return next.HandleInitialize(ctx, in)
}

func (kept keptTags) ec2Tag(tag ec2types.Tag) bool { return kept(aws.ToString(tag.Key)) }
