// Package provider translates between Terraform and the packages that do the work.
package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
)

var _ provider.ProviderWithListResources = (*capacityProvider)(nil)

type capacityProvider struct {
	version string
	clock   poll.Clock
}

// New returns the provider's constructor.
func New(version string, clock poll.Clock) func() provider.Provider {
	return func() provider.Provider { return &capacityProvider{version: version, clock: clock} }
}

func (p *capacityProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "capacity"
	resp.Version = p.version
}

func (p *capacityProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		func() resource.Resource { return asSource(newReservationResource()) },
		func() resource.Resource { return asSource(newFutureResource()) },
		func() resource.Resource { return newBlockResource() },
		func() resource.Resource { return &fillResource{} },
		func() resource.Resource { return &topologyResource{} },
		func() resource.Resource { return &shareResource{} },
		func() resource.Resource { return &accepterResource{} },
		func() resource.Resource { return &billingAssignmentResource{} },
		func() resource.Resource { return &billingAccepterResource{} },
		func() resource.Resource { return &groupResource{} },
		func() resource.Resource { return &loanResource{} },
	}
}

func (p *capacityProvider) ListResources(context.Context) []func() list.ListResource {
	return []func() list.ListResource{
		func() list.ListResource { return newReservationResource() },
		func() list.ListResource { return newFutureResource() },
		func() list.ListResource { return newBlockResource() },
	}
}
