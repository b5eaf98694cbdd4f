package provider

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// environment is what one configured provider shares with its resources and data sources.
type environment struct {
	aws         *awsconfig.Session
	clock       poll.Clock
	defaultTags types.Map
	ignoredTags ignoredTags

	// protectInUse is the provider's protect_in_use. It is true while that is unknown.
	protectInUse bool
	// abandonBlockIDs are the live blocks that a destroy may drop from the state.
	abandonBlockIDs []string

	regionUnknown   bool
	identityUnknown bool

	walk walk

	// clients holds a *reservation.Client for each region, since a client guards names and shares listings.
	clients sync.Map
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

// config is the only way to AWS. It refuses to fall back on the default credentials while the configured ones are unknown.
func (e *environment) config(ctx context.Context, service awsconfig.Service, region string) (aws.Config, error) {
	if e.identityUnknown {
		return aws.Config{}, errors.New("the provider's profile, role, accounts or endpoints are not known until apply: apply what they depend on first, with -target")
	}
	return e.aws.Config(ctx, service, region)
}

func (e *environment) access() awsconfig.Access {
	return awsconfig.Access{Config: e.config, Clock: e.clock}
}

func (e *environment) reservations(ctx context.Context, region string) (*reservation.Client, error) {
	if client, found := e.clients.Load(region); found {
		return client.(*reservation.Client), nil
	}
	cfg, err := e.config(ctx, awsconfig.EC2, region)
	if err != nil {
		return nil, err
	}
	account, err := e.aws.AccountID(ctx, region)
	if err != nil {
		return nil, err
	}
	made := reservation.New(cfg, account, e.clock)
	made.LockFolder = lockFolder()
	client, _ := e.clients.LoadOrStore(region, made)
	return client.(*reservation.Client), nil
}

// lockFolder is in Terraform's data directory, which the processes of all the provider's aliases share.
// It is empty where Terraform did not start the provider there.
func lockFolder() string {
	dataDirectory := cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform")
	if _, err := os.Stat(dataDirectory); err != nil {
		return ""
	}
	return filepath.Join(dataDirectory, "capacity-locks")
}

// reservationsIn defaults to the provider's region.
func (e *environment) reservationsIn(ctx context.Context, configured string) (*reservation.Client, error) {
	region, err := e.regionOr(ctx, configured)
	if err != nil {
		return nil, err
	}
	return e.reservations(ctx, region)
}

// regionOr is region for an argument that is known.
func (e *environment) regionOr(ctx context.Context, configured string) (string, error) {
	if configured != "" {
		return configured, nil
	}
	return e.region(ctx, types.StringNull())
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
