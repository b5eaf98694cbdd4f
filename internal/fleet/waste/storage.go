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
	if v.Unusual {
		return 0, errors.New("it is on an Outpost or in several zones")
	}
	return c.region.Prices.Volume(ctx, v.Volume)
}

func (c *check) unattachedVolumes(ctx context.Context) error {
	volumes, err := c.region.Volumes()
	for _, v := range volumes {
		if !v.Unattached || v.Managed {
			continue
		}
		// AWS keeps no time of detachment, so this is age and not idle time.
		age := words.Count(int(c.region.Now().Sub(v.Created).Hours()/24), "day")
		found := survey.Finding{
			Kind: unattachedVolume, Resource: v.ID, Message: fmt.Sprintf("%d GiB of %s, %s old, is attached to nothing.", v.GiB, v.Type, age),
			Remedy: "Snapshot it if in doubt, then delete it.", Verify: survey.Command(c.region.Name, "ec2 describe-volumes", "--volume-ids", v.ID),
		}
		if claim := v.Tags["kubernetes.io/created-for/pvc/name"]; claim != "" {
			found.Message += fmt.Sprintf(" It was made for the claim %s/%s in %s.", v.Tags["kubernetes.io/created-for/pvc/namespace"], claim,
				cmp.Or(v.Tags["ebs.csi.aws.com/cluster-name"], v.Tags["KubernetesCluster"], "a Kubernetes cluster"))
			found.Remedy = "A claim whose pod is stopped looks the same. If the claim is gone or unwanted, delete it and its volume through Kubernetes."
		}
		c.addOnce(found.Costing(c.volumeCost(ctx, v)))
	}
	return err
}

// total is nil if anything is unread or unpriced, and then says so.
func total[T any](c *check, noun string, list func() ([]T, error), cost func(T) (float64, error)) *float64 {
	items, err := list()
	if c.Missed(noun+"s", err) {
		return nil
	}
	sum, unpriced := 0.0, 0
	for _, item := range items {
		dollars, err := cost(item)
		if sum += dollars; err != nil {
			unpriced++
		}
	}
	if unpriced > 0 {
		c.Caveats = append(c.Caveats, fmt.Sprintf("With %s unpriced there is no storage ratio. The other %ss cost $%.0f a month.", words.Count(unpriced, noun), noun, sum))
		return nil
	}
	return new(survey.Cents(sum))
}

// The ratio is a sign and not a saving, so its finding has no cost.
func (c *check) storageRatio(ctx context.Context) {
	storage := total(c, "volume", c.region.Volumes, func(v survey.Volume) (float64, error) { return c.volumeCost(ctx, v) })
	compute := total(c, "instance", c.region.Instances, func(i survey.Instance) (float64, error) {
		return c.region.Prices.Instance(ctx, i.Type, i.Platform, i.Tenancy)
	})
	if c.StorageMonthlyCost, c.ComputeMonthlyCost = storage, compute; storage == nil || compute == nil {
		return
	}
	if *compute > 0 {
		c.StorageRatio = new(decimal.Round(*storage / *compute))
	}
	if *storage > c.MaxStorageRatio**compute {
		c.Add(survey.Finding{
			Kind: "storage_ratio", Resource: c.region.Name, Message: fmt.Sprintf("Volumes cost $%.0f a month, and running instances $%.0f.", *storage, *compute),
			Remedy: "Look for volumes that outlive their nodes, those of stopped instances, and copies of data that belong in S3.",
			Verify: survey.Command(c.region.Name, "ec2 describe-volumes", "--query", "Volumes[].[VolumeId,VolumeType,Size,State]"),
		})
	}
}
