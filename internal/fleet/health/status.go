package health

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"golang.org/x/sync/errgroup"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

const (
	parallelCalls = 4
	idsPerCall    = 50
)

// useByAccount takes a call for each reservation in use. Only its owner may ask.
func (c *check) useByAccount(ctx context.Context) error {
	client, err := survey.Client(ctx, c.region, awsconfig.EC2, ec2.NewFromConfig)
	if err != nil {
		return err
	}
	calls, ctx := errgroup.WithContext(ctx)
	calls.SetLimit(parallelCalls)
	for i, r := range c.checked {
		switch {
		case !c.owns(r):
		case r.State != reservation.Active || r.Available == r.Total:
			c.Reservations[i].UsedByAccount = map[string]int{}
		default:
			calls.Go(func() (err error) {
				c.Reservations[i].UsedByAccount, err = usageOf(ctx, client, r.ID)
				return err
			})
		}
	}
	return calls.Wait()
}

func usageOf(ctx context.Context, client *ec2.Client, id string) (map[string]int, error) {
	used := map[string]int{}
	err := survey.Follow(func(token *string) (*string, error) {
		page, err := client.GetCapacityReservationUsage(ctx, &ec2.GetCapacityReservationUsageInput{CapacityReservationId: &id, NextToken: token})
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

func (c *check) blockStatus(ctx context.Context) error {
	blocks, unrecorded := map[string]reservation.Reservation{}, 0
	for _, r := range c.checked {
		switch {
		case r.Kind != reservation.Block || r.State != reservation.Active:
		case r.BlockID == "" || !c.owns(r):
			unrecorded++
		default:
			blocks[r.BlockID] = r
		}
	}
	if unrecorded > 0 {
		c.Caveats = append(c.Caveats, fmt.Sprintf("AWS gives this account no hardware status for %s.", words.Count(unrecorded, "block")))
	}
	client, err := survey.Client(ctx, c.region, awsconfig.EC2, ec2.NewFromConfig)
	if err != nil {
		return err
	}
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(blocks)), idsPerCall) {
		pages := ec2.NewDescribeCapacityBlockStatusPaginator(client, &ec2.DescribeCapacityBlockStatusInput{CapacityBlockIds: ids})
		err := survey.Each(ctx, pages, func(page *ec2.DescribeCapacityBlockStatusOutput) {
			for _, status := range page.CapacityBlockStatuses {
				if id := aws.ToString(status.CapacityBlockId); c.judgeBlock(blocks[id], status) {
					delete(blocks, id)
				}
			}
		})
		if err != nil {
			return err
		}
	}
	if len(blocks) > 0 {
		return fmt.Errorf("AWS does not know the state of the interconnect of %v", slices.Sorted(maps.Keys(blocks)))
	}
	return nil
}

// judgeBlock reports whether the status is known.
func (c *check) judgeBlock(r reservation.Reservation, status types.CapacityBlockStatus) bool {
	impaired := func(predicate string) {
		found := c.finding("impaired", r, predicate, c.unusableRemedy(r))
		found.Verify = survey.Command(c.region.Name, "ec2 describe-capacity-block-status", "--capacity-block-ids", r.BlockID)
		c.Add(found)
	}
	if failing := int(aws.ToInt32(status.TotalUnavailableCapacity)); failing > 0 {
		impaired(fmt.Sprintf("has lost %s to failed status checks", words.Count(failing, "instance")))
	}
	if status.InterconnectStatus == types.CapacityBlockInterconnectStatusImpaired {
		impaired("has an impaired interconnect")
		return true
	}
	return status.InterconnectStatus == types.CapacityBlockInterconnectStatusOk
}
