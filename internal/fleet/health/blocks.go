package health

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

const idsPerCall = 50

func (c *check) findImpairedBlocks(ctx context.Context) error {
	unanswered := c.blocksWithStatus()
	client, err := survey.Client(ctx, c.region, awsconfig.EC2, ec2.NewFromConfig)
	if err != nil {
		return err
	}
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(unanswered)), idsPerCall) {
		input := &ec2.DescribeCapacityBlockStatusInput{CapacityBlockIds: ids}
		pages := ec2.NewDescribeCapacityBlockStatusPaginator(client, input)
		err := survey.EachPage(ctx, pages, func(page *ec2.DescribeCapacityBlockStatusOutput) {
			for _, status := range page.CapacityBlockStatuses {
				id := aws.ToString(status.CapacityBlockId)
				c.addImpairments(unanswered[id], status)
				if knowsInterconnect(status) {
					delete(unanswered, id)
				}
			}
		})
		if err != nil {
			return err
		}
	}
	if len(unanswered) > 0 {
		return fmt.Errorf("AWS does not know the state of the interconnect of %v", slices.Sorted(maps.Keys(unanswered)))
	}
	return nil
}

// blocksWithStatus returns the running blocks that AWS can be asked about, by block ID. A caveat counts the others.
func (c *check) blocksWithStatus() map[string]reservation.Reservation {
	blocks := map[string]reservation.Reservation{}
	others := 0
	for _, r := range c.checked {
		if r.Kind != reservation.Block || r.State != reservation.Active {
			continue
		}
		if r.BlockID != "" && c.owns(r) {
			blocks[r.BlockID] = r
		} else {
			others++
		}
	}
	if others > 0 {
		c.Caveats = append(c.Caveats,
			fmt.Sprintf("AWS gives this account no hardware status for %s.", words.Count(others, "block")))
	}
	return blocks
}

func knowsInterconnect(status types.CapacityBlockStatus) bool {
	return status.InterconnectStatus == types.CapacityBlockInterconnectStatusOk ||
		status.InterconnectStatus == types.CapacityBlockInterconnectStatusImpaired
}

func (c *check) addImpairments(r reservation.Reservation, status types.CapacityBlockStatus) {
	add := func(problem string) {
		finding := c.finding("impaired", r, problem, c.unusableRemedy(r))
		finding.Verify = survey.Command(c.region.Name, "ec2 describe-capacity-block-status",
			"--capacity-block-ids", r.BlockID)
		c.Add(finding)
	}
	failing := int(aws.ToInt32(status.TotalUnavailableCapacity))
	if failing > 0 {
		add(fmt.Sprintf("has lost %s to failed status checks", words.Count(failing, "instance")))
	}
	if status.InterconnectStatus == types.CapacityBlockInterconnectStatusImpaired {
		add("has an impaired interconnect")
	}
}
