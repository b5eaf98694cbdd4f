package accounts

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

// EC2 limits the rate of calls for each account and region, so accounts that are read at once do not compete.
// These limits are for this machine, and for STS, which counts every role that is assumed against the caller.
const (
	// busyAccounts are started at once.
	busyAccounts = 16
	// After slowAfter an account gives up its turn and goes on waiting, so that those which hang starve no others.
	slowAfter = time.Second
	// openAccounts is the most that are being read, the slow ones included.
	openAccounts = 128
)

const sessionName = "capacity"

// Each reaches every member and visits it, several at once. One that cannot be reached is visited with its Gap.
// The index is that of Members. Each fails only if it is interrupted, and what was read is then of no use.
func (f *Fleet) Each(ctx context.Context, visit func(index int, account Account)) error {
	turns := make(chan struct{}, busyAccounts)
	var running errgroup.Group
	running.SetLimit(openAccounts)
	for i, member := range f.Members {
		turns <- struct{}{}
		if ctx.Err() != nil {
			break
		}
		running.Go(func() error {
			endTurn := sync.OnceFunc(func() { <-turns })
			defer endTurn()
			defer time.AfterFunc(slowAfter, endTurn).Stop()
			visit(i, f.reach(ctx, member))
			return nil
		})
	}
	_ = running.Wait()
	return ctx.Err()
}

func (f *Fleet) reach(ctx context.Context, member Member) Account {
	access, err := f.enter(ctx, member.ID)
	if err != nil {
		return Account{Member: member, Gap: new(f.roleGap(err, member.ID))}
	}
	regions, err := f.regionsOf(ctx, access)
	if err != nil {
		gap := Explain(err, "ec2:DescribeRegions")
		if gap.Cause == Denied {
			gap.Remedy += " Naming the regions with --region needs no such permission."
		}
		return Account{Member: member, Gap: &gap}
	}
	return Account{Member: member, Access: access, Regions: regions}
}

// enter assumes the role at once, so that a refusal is one gap and not one for each region.
func (f *Fleet) enter(ctx context.Context, id string) (awsconfig.Access, error) {
	if id == f.Caller {
		return f.Access, nil
	}
	policy, err := sessionPolicy(f.spec.Actions)
	if err != nil {
		return awsconfig.Access{}, err
	}
	role := awsconfig.Role{
		RoleSession: awsconfig.RoleSession{ARN: f.roleARN(id), SessionName: sessionName, Policy: policy},
		ExternalID:  f.spec.ExternalID,
	}
	return firstAnswer(ctx, f, isRefusal, func(ctx context.Context, region string) (awsconfig.Access, error) {
		return f.Access.Assume(ctx, region, role)
	})
}

func (f *Fleet) roleARN(id string) string {
	return fmt.Sprintf("arn:%s:iam::%s:role/%s", f.Partition, id, f.spec.Role)
}

func (f *Fleet) roleGap(err error, id string) Gap {
	gap := Explain(err, "sts:AssumeRole")
	if awsconfig.Code(err) == "AccessDenied" {
		// STS gives one answer for all of these causes.
		gap.Remedy = fmt.Sprintf("Check that %s exists and trusts account %s, that your credentials allow "+
			"sts:AssumeRole on it, and that the account is not suspended. "+
			"--role names another role, and --external-id gives an ID that it asks for.", f.roleARN(id), f.Caller)
	}
	return gap
}

func sessionPolicy(actions []string) (string, error) {
	if len(actions) == 0 {
		return "", nil
	}
	list, err := json.Marshal(actions)
	const policy = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":%s,"Resource":"*"}]}`
	return fmt.Sprintf(policy, list), err
}
