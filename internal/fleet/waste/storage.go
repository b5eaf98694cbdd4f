package waste

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/decimal"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

const unattachedVolume = "unattached_volume"

func (c *check) volumeCost(ctx context.Context, v survey.Volume) (float64, error) {
	if v.OwnPricing {
		return 0, errors.New("it is on an Outpost or in several zones")
	}
	return c.region.Prices.Volume(ctx, v.Volume)
}

func (c *check) instanceCost(ctx context.Context, i survey.Instance) (float64, error) {
	return c.region.Prices.Instance(ctx, i.Type, i.Platform, i.Tenancy)
}

func (c *check) findUnattachedVolumes(ctx context.Context) error {
	// The pages that came before an error still count.
	volumes, err := c.region.Volumes()
	for _, v := range volumes {
		if v.Unattached && !v.Managed {
			c.addOnce(c.volumeFinding(v).WithCost(c.volumeCost(ctx, v)))
		}
	}
	return err
}

func (c *check) volumeFinding(v survey.Volume) survey.Finding {
	// AWS keeps no time of detachment, so this is age and not idle time.
	age := words.Count(int(c.region.Now().Sub(v.Created).Hours()/24), "day")
	finding := survey.Finding{
		Kind:     unattachedVolume,
		Resource: v.ID,
		Message:  fmt.Sprintf("%d GiB of %s, %s old, is attached to nothing.", v.GiB, v.Type, age),
		Remedy:   "Snapshot it if in doubt, then delete it.",
		Verify:   survey.Command(c.region.Name, "ec2 describe-volumes", "--volume-ids", v.ID),
	}
	claim := v.Tags["kubernetes.io/created-for/pvc/name"]
	if claim == "" {
		return finding
	}
	namespace := v.Tags["kubernetes.io/created-for/pvc/namespace"]
	cluster := cmp.Or(v.Tags["ebs.csi.aws.com/cluster-name"], v.Tags["KubernetesCluster"], "a Kubernetes cluster")
	finding.Message += fmt.Sprintf(" It was made for the claim %s/%s in %s.", namespace, claim, cluster)
	finding.Remedy = "A claim whose pod is stopped looks the same. " +
		"If the claim is gone or unwanted, delete it and its volume through Kubernetes."
	return finding
}

// The ratio is a sign and not a saving, so its finding has no cost.
func (c *check) compareStorageWithCompute(ctx context.Context) {
	c.StorageMonthlyCost = totalCost(ctx, c, "volume", c.region.Volumes, c.volumeCost)
	c.ComputeMonthlyCost = totalCost(ctx, c, "instance", c.region.Instances, c.instanceCost)
	if c.StorageMonthlyCost == nil || c.ComputeMonthlyCost == nil {
		return
	}
	storage, compute := *c.StorageMonthlyCost, *c.ComputeMonthlyCost
	if compute > 0 {
		c.StorageRatio = new(decimal.Round(storage / compute))
	}
	if storage <= c.MaxStorageRatio*compute {
		return
	}
	c.Add(survey.Finding{
		Kind:     "storage_ratio",
		Resource: c.region.Name,
		Message:  fmt.Sprintf("Volumes cost $%.0f a month, and running instances $%.0f.", storage, compute),
		Remedy: "Look for volumes that outlive their nodes, those of stopped instances, " +
			"and copies of data that belong in S3.",
		Verify: survey.Command(c.region.Name, "ec2 describe-volumes",
			"--query", "Volumes[].[VolumeId,VolumeType,Size,State]"),
	})
}

// totalCost is nil if anything is unread or unpriced, and then says so.
func totalCost[T survey.Volume | survey.Instance](
	ctx context.Context, c *check, noun string,
	list func() ([]T, error), cost func(context.Context, T) (float64, error),
) *float64 {
	items, err := list()
	if err != nil {
		c.GapOnError(noun+"s", err)
		return nil
	}
	sum, unpriced := 0.0, 0
	for _, item := range items {
		dollars, err := cost(ctx, item)
		if err != nil {
			unpriced++
			continue
		}
		sum += dollars
	}
	if unpriced > 0 {
		c.Caveats = append(c.Caveats, fmt.Sprintf(
			"With %s unpriced there is no storage ratio. The other %ss cost $%.0f a month.",
			words.Count(unpriced, noun), noun, sum))
		return nil
	}
	return new(survey.Cents(sum))
}
