package provider

import (
	"context"
	"errors"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/awsconfig"
)

// environment is what one configured provider shares with its resources and data sources.
type environment struct {
	aws         *awsconfig.Session
	now         func() time.Time
	defaultTags types.Map

	regionUnknown   bool
	identityUnknown bool
}

// region returns the configured region, or else the provider's. It makes no AWS call.
func (e *environment) region(ctx context.Context, configured types.String) (string, error) {
	switch {
	case configured.IsUnknown(), configured.IsNull() && e.regionUnknown:
		return "", errors.New("the region is not known until apply, and the gate needs it to find the floor: set region from a literal or a variable")
	case !configured.IsNull():
		return configured.ValueString(), nil
	}
	return e.aws.Region(ctx)
}

// session is the only way to AWS. It refuses to fall back on the default credentials while the configured ones are unknown.
func (e *environment) session() (*awsconfig.Session, error) {
	if e.identityUnknown {
		return nil, errors.New("the provider's profile, role, accounts or endpoints are not known until apply: apply what they depend on first, with -target")
	}
	return e.aws, nil
}

// configuredResource gives a resource its environment, which is nil during validation.
type configuredResource struct{ *environment }

func (c *configuredResource) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	c.environment, _ = req.ProviderData.(*environment)
}

// configuredDataSource gives a data source its environment, which is nil during validation.
type configuredDataSource struct{ *environment }

func (c *configuredDataSource) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	c.environment, _ = req.ProviderData.(*environment)
}
