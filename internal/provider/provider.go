// Package provider translates between Terraform and the packages that do the work.
package provider

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

type capacityProvider struct {
	version string
	now     func() time.Time
}

// New returns the provider's constructor.
func New(version string, now func() time.Time) func() provider.Provider {
	return func() provider.Provider { return &capacityProvider{version: version, now: now} }
}

func (p *capacityProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "capacity"
	resp.Version = p.version
}

func (p *capacityProvider) Resources(context.Context) []func() resource.Resource {
	return nil
}

func (p *capacityProvider) DataSources(context.Context) []func() datasource.DataSource {
	return measurementDataSources()
}
