package fleet

import (
	"cmp"
	"context"
	"fmt"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/accounts"
)

// fallbackRegion is asked about an account when no region is set anywhere.
const fallbackRegion = "us-east-1"

// Scope is an account, and the regions of it to look at.
type Scope struct {
	Account string
	Regions []string
}

// FindScope asks whose credentials a session has. With no regions named, it takes all that the account can use.
func FindScope(
	ctx context.Context, session *awsconfig.Session, access awsconfig.Access, named []string,
) (Scope, error) {
	home := homeRegion(ctx, session, named)
	account, err := session.AccountID(ctx, home)
	if err != nil {
		return Scope{}, err
	}
	if len(named) > 0 {
		return Scope{Account: account, Regions: named}, nil
	}
	enabled, err := EnabledRegions(ctx, access, home)
	return Scope{Account: account, Regions: enabled}, err
}

// homeRegion is where to ask about the account. Any region that it can use will do.
func homeRegion(ctx context.Context, session *awsconfig.Session, named []string) string {
	if len(named) > 0 {
		return named[len(named)-1]
	}
	// A profile that cannot be loaded fails at the first call, with a better error.
	configured, _ := session.Region(ctx)
	return cmp.Or(configured, fallbackRegion)
}

// EnabledRegions asks one region for all that the account can use.
func EnabledRegions(ctx context.Context, access awsconfig.Access, from string) ([]string, error) {
	names, err := accounts.EnabledRegions(ctx, access, from)
	if err != nil {
		return nil, fmt.Errorf(
			"could not list the account's regions, so name them with --region: %w", awsconfig.Brief(err))
	}
	return names, nil
}
