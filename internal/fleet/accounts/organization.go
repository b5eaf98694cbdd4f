package accounts

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/organizations"
	"github.com/aws/aws-sdk-go-v2/service/organizations/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

// inactiveStates leave out PENDING_CLOSURE, in which an account still works and bills.
var inactiveStates = []types.AccountState{
	types.AccountStateSuspended, types.AccountStateClosed, types.AccountStatePendingActivation,
}

// listOrganization fails whole, since an account on a page that was not read could not even be named as a gap.
func (f *Fleet) listOrganization(ctx context.Context) error {
	cfg, err := f.Access.Config(ctx, awsconfig.Organizations, f.Home)
	if err != nil {
		return err
	}
	pages := organizations.NewListAccountsPaginator(organizations.NewFromConfig(cfg), nil)
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return f.organizationError(err)
		}
		for _, account := range page.Accounts {
			member := Member{ID: aws.ToString(account.Id), Name: aws.ToString(account.Name)}
			if slices.Contains(inactiveStates, account.State) {
				f.Inactive = append(f.Inactive, member)
			} else {
				f.Members = append(f.Members, member)
			}
		}
	}
	return nil
}

func (f *Fleet) organizationError(err error) error {
	gap := Explain(err, "organizations:ListAccounts")
	switch {
	case awsconfig.Code(err) == "AWSOrganizationsNotInUseException":
		gap.Remedy = "Name the accounts with --accounts."
	case gap.Cause == Denied:
		gap.Remedy = "Use credentials of the management account or of a delegated administrator " +
			"that allow organizations:ListAccounts, or name the accounts with --accounts."
	}
	return fmt.Errorf("account %s could not list its organization. %s", f.Caller, gap)
}
