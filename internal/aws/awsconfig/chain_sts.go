package awsconfig

import (
	"cmp"
	"context"

	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

// The SDK makes the STS clients of its standard chain before it reads AWS_ENDPOINT_URL, and knows nothing of the
// endpoints block. Left alone, a profile's role would be assumed at the real STS during a rehearsal on the sandbox.

// pointSTS runs at each call, by when the configuration has been loaded.
func (s *Session) pointSTS(o *sts.Options) {
	o.BaseEndpoint = cmp.Or(optional(s.settings.Endpoints[STS]), o.BaseEndpoint, s.base.BaseEndpoint)
}

// The SDK also runs these two on options that have no client yet.

func (s *Session) pointProfileRole(o *stscreds.AssumeRoleOptions) {
	if client, made := o.Client.(*sts.Client); made {
		o.Client = pointedSTS{client, s.pointSTS}
	}
}

func (s *Session) pointWebIdentity(o *stscreds.WebIdentityRoleOptions) {
	if client, made := o.Client.(*sts.Client); made {
		o.Client = pointedSTS{client, s.pointSTS}
	}
}

type pointedSTS struct {
	client *sts.Client
	point  func(*sts.Options)
}

func (p pointedSTS) AssumeRole(
	ctx context.Context, input *sts.AssumeRoleInput, options ...func(*sts.Options),
) (*sts.AssumeRoleOutput, error) {
	return p.client.AssumeRole(ctx, input, append(options, p.point)...)
}

func (p pointedSTS) AssumeRoleWithWebIdentity(
	ctx context.Context, input *sts.AssumeRoleWithWebIdentityInput, options ...func(*sts.Options),
) (*sts.AssumeRoleWithWebIdentityOutput, error) {
	return p.client.AssumeRoleWithWebIdentity(ctx, input, append(options, p.point)...)
}
