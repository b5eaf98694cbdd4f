package inventory

import (
	"context"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/smithy-go/middleware"
	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/accounts"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// EC2's own limits for a call that reads, in each account and region.
const (
	readsPerSecond = 20
	readBurst      = 100
)

const parallelUsageCalls = 8

// view is a reservation as one account sees it. A consumer sees neither the owner's tags nor who else uses it.
type view struct {
	reservation.Reservation
	viewer string
	// allocated is how many slots the listing says are used.
	allocated int
	users     []User
}

func (v view) isOwners() bool { return v.viewer == v.Owner }

// listReservations includes those that have ended, and those shared with the account.
func listReservations(ctx context.Context, account accounts.Account, region string) ([]view, error) {
	cfg, err := account.Access.Config(ctx, awsconfig.EC2, region)
	if err != nil {
		return nil, err
	}
	allocated := allocations{}
	cfg.APIOptions = append(slices.Clip(cfg.APIOptions), allocated.addTo)
	client := reservation.New(cfg, account.ID, account.Access.Clock)
	listing, err := client.List(ctx)
	// That client gives up on a throttle in half the attempts that the other calls get.
	if awsconfig.Throttled(err) {
		listing, err = client.List(ctx)
	}
	var views []view
	for _, r := range listing.All {
		views = append(views, view{Reservation: r, viewer: account.ID, allocated: allocated[r.ID]})
	}
	return views, err
}

// allocations are the used slots of each reservation, by ID. They are taken from the listing's own reply,
// because a second call could see another moment than the total that they are held against.
type allocations map[string]int

func (a allocations) addTo(stack *middleware.Stack) error {
	return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("KeepAllocations", a.keep), middleware.Before)
}

func (a allocations) keep(
	ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
) (middleware.InitializeOutput, middleware.Metadata, error) {
	out, metadata, err := next.HandleInitialize(ctx, in)
	page, isListing := out.Result.(*ec2.DescribeCapacityReservationsOutput)
	if err != nil || !isListing {
		return out, metadata, err
	}
	for _, listed := range page.CapacityReservations {
		used := 0
		for _, allocation := range listed.CapacityAllocations {
			if allocation.AllocationType == types.AllocationTypeUsed {
				used += int(aws.ToInt32(allocation.Count))
			}
		}
		a[aws.ToString(listed.CapacityReservationId)] = used
	}
	return out, metadata, nil
}

// addUsers takes a call for each reservation in use, which only its owner may make. It stops at the first failure.
func addUsers(ctx context.Context, account accounts.Account, region string, views []view) error {
	inUse := func(v view) bool { return v.isOwners() && v.Used() > 0 }
	if !slices.ContainsFunc(views, inUse) {
		return nil
	}
	cfg, err := account.Access.Config(ctx, awsconfig.EC2, region)
	if err != nil {
		return err
	}
	client := ec2.NewFromConfig(cfg)
	pace := rate.NewLimiter(readsPerSecond, readBurst)
	calls, ctx := errgroup.WithContext(ctx)
	calls.SetLimit(parallelUsageCalls)
	for i, v := range views {
		if !inUse(v) {
			continue
		}
		calls.Go(func() error {
			err := pace.Wait(ctx)
			if err != nil {
				return err
			}
			views[i].users, err = usersOf(ctx, client, v.ID)
			return err
		})
	}
	return calls.Wait()
}

func usersOf(ctx context.Context, client *ec2.Client, id string) ([]User, error) {
	counts := map[string]int{}
	err := survey.FollowTokens(func(token *string) (*string, error) {
		input := &ec2.GetCapacityReservationUsageInput{CapacityReservationId: &id, NextToken: token}
		page, err := client.GetCapacityReservationUsage(ctx, input)
		if err != nil {
			return nil, err
		}
		for _, usage := range page.InstanceUsages {
			counts[aws.ToString(usage.AccountId)] += int(aws.ToInt32(usage.UsedInstanceCount))
		}
		return page.NextToken, nil
	})
	if err != nil {
		return nil, err
	}
	var users []User
	for _, account := range slices.Sorted(maps.Keys(counts)) {
		if counts[account] > 0 {
			users = append(users, User{Account: account, Count: counts[account]})
		}
	}
	return users, nil
}
