package health

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"golang.org/x/sync/errgroup"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

const parallelCalls = 4

// addUseByAccount takes a call for each reservation in use. Only its owner may ask.
func (c *check) addUseByAccount(ctx context.Context) error {
	client, err := survey.Client(ctx, c.region, awsconfig.EC2, ec2.NewFromConfig)
	if err != nil {
		return err
	}
	calls, ctx := errgroup.WithContext(ctx)
	calls.SetLimit(parallelCalls)
	for i, r := range c.checked {
		if !c.owns(r) {
			continue
		}
		row := &c.Reservations[i]
		inUse := r.State == reservation.Active && r.Available != r.Total
		if !inUse {
			row.UsedByAccount = map[string]int{}
			continue
		}
		calls.Go(func() (err error) {
			row.UsedByAccount, err = useOf(ctx, client, r.ID)
			return err
		})
	}
	return calls.Wait()
}

func useOf(ctx context.Context, client *ec2.Client, id string) (map[string]int, error) {
	used := map[string]int{}
	err := survey.FollowTokens(func(token *string) (*string, error) {
		input := &ec2.GetCapacityReservationUsageInput{CapacityReservationId: &id, NextToken: token}
		page, err := client.GetCapacityReservationUsage(ctx, input)
		if err != nil {
			return nil, err
		}
		for _, entry := range page.InstanceUsages {
			used[aws.ToString(entry.AccountId)] += int(aws.ToInt32(entry.UsedInstanceCount))
		}
		return page.NextToken, nil
	})
	if err != nil {
		return nil, err
	}
	return used, nil
}
