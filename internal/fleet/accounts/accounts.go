// Package accounts reaches many AWS accounts with one set of credentials. An account that cannot be reached is a gap,
// and never holds up the others.
package accounts

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
)

// DefaultRole is the role that AWS Organizations puts in each account that it creates.
const DefaultRole = "OrganizationAccountAccessRole"

// Spec says which accounts and regions to reach. With no IDs and no Organization it is the caller's own account.
type Spec struct {
	// IDs are as ParseIDs gives them.
	IDs          []string
	Organization bool
	// Role is as ParseRole gives it. It is assumed in every account but the caller's. Empty means DefaultRole.
	Role       string
	ExternalID string
	// Actions, if there are any, are all that the role's sessions may do, whatever the role itself allows.
	Actions []string
	// Regions are empty for all that each account has enabled.
	Regions []string
	// KeepUnknownRegions goes on with a region that AWS does not have, if another is named too, and with one that AWS
	// cannot be asked about. The caller must then report a region that no account has.
	KeepUnknownRegions bool
	// Settings find the caller's credentials. Their Clock must be set.
	Settings awsconfig.Settings
	// Timeout is how long one call may take, with its retries. Zero leaves that to the clock.
	Timeout time.Duration
}

// Member is an account before it is reached. Its name is known only in an organization.
type Member struct{ ID, Name string }

// Fleet is the accounts to read.
type Fleet struct {
	// Caller is the account that the credentials belong to, and Access is theirs. It need not be among the Members.
	Caller string
	Access awsconfig.Access
	// Members are in the order of their IDs.
	Members []Member
	// Inactive are the organization's suspended, closed and unopened accounts. Nobody can read them.
	Inactive []Member
	// Home is the region in which global services are asked.
	Home string
	// Partition is the second part of every ARN, such as aws.
	Partition string

	spec    Spec
	session *awsconfig.Session
}

// Account is one account, ready to read.
type Account struct {
	Member
	Access awsconfig.Access
	// Regions are those asked for that it has enabled, in order.
	Regions []string
	// Gap says why it could not be reached. It then has no Access and no Regions.
	Gap *Gap
}

// Find asks whose credentials these are, and which accounts there are. It assumes no role yet.
func Find(ctx context.Context, spec Spec) (*Fleet, error) {
	spec.Role = cmp.Or(spec.Role, DefaultRole)
	spec.Regions = slices.Compact(slices.Sorted(slices.Values(spec.Regions)))
	spec.Settings.Clock = withTimeout(spec.Settings.Clock, spec.Timeout)

	f := &Fleet{spec: spec, session: awsconfig.New(spec.Settings)}
	f.Access = f.session.Bulk()
	f.Home = f.homeRegion(ctx)
	err := f.identify(ctx)
	if err != nil {
		return nil, err
	}
	err = f.checkRegions(ctx)
	if err != nil {
		return nil, err
	}
	err = f.findMembers(ctx)
	if err != nil {
		return nil, err
	}
	return f, nil
}

func withTimeout(clock poll.Clock, timeout time.Duration) poll.Clock {
	if timeout > 0 {
		clock.AttemptLimit = awsconfig.AttemptLimit(timeout)
	}
	return clock
}

func (f *Fleet) identify(ctx context.Context) error {
	identity, err := firstAnswer(ctx, f, isRefusal, f.callerIdentity)
	if err != nil {
		return fmt.Errorf("could not find out which AWS account the credentials belong to: %w", awsconfig.Brief(err))
	}
	caller, err := arn.Parse(aws.ToString(identity.Arn))
	if err != nil {
		return fmt.Errorf("STS named the caller %q: %w", aws.ToString(identity.Arn), err)
	}
	f.Caller = aws.ToString(identity.Account)
	f.Partition = caller.Partition
	return nil
}

func (f *Fleet) callerIdentity(ctx context.Context, region string) (*sts.GetCallerIdentityOutput, error) {
	cfg, err := f.Access.Config(ctx, awsconfig.STS, region)
	if err != nil {
		return nil, err
	}
	return sts.NewFromConfig(cfg).GetCallerIdentity(ctx, nil)
}

func (f *Fleet) findMembers(ctx context.Context) error {
	switch {
	case f.spec.Organization:
		err := f.listOrganization(ctx)
		if err != nil {
			return err
		}
	case len(f.spec.IDs) == 0:
		f.Members = []Member{{ID: f.Caller}}
	default:
		for _, id := range f.spec.IDs {
			f.Members = append(f.Members, Member{ID: id})
		}
	}
	f.Members = inOrder(f.Members)
	f.Inactive = inOrder(f.Inactive)
	return nil
}

func inOrder(members []Member) []Member {
	slices.SortFunc(members, func(a, b Member) int { return strings.Compare(a.ID, b.ID) })
	return slices.Compact(members)
}

// Label is the ID, with the name if there is one.
func (m Member) Label() string {
	if m.Name == "" {
		return m.ID
	}
	return fmt.Sprintf("%s (%s)", m.ID, m.Name)
}
