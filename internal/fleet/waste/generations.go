package waste

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
)

// offered is an instance type in the region.
type offered struct {
	name, class         string
	generation, vcpus   int
	memory              int64
	current, arm, plain bool
}

// As in m7i-flex.large: class, generation, then the processor and extras.
var typeName = regexp.MustCompile(`^([a-z]+)(\d+)([a-z0-9-]*)\.`)

func (c *check) offeredTypes(ctx context.Context) (map[string]offered, error) {
	client, err := survey.Client(ctx, c.region, awsconfig.EC2, ec2.NewFromConfig)
	if err != nil {
		return nil, err
	}
	all := map[string]offered{}
	pages := ec2.NewDescribeInstanceTypesPaginator(client, &ec2.DescribeInstanceTypesInput{MaxResults: new(int32(100))})
	return all, survey.Each(ctx, pages, func(page *ec2.DescribeInstanceTypesOutput) {
		for _, info := range page.InstanceTypes {
			parts := typeName.FindStringSubmatch(string(info.InstanceType))
			if parts == nil || info.VCpuInfo == nil || info.MemoryInfo == nil || info.ProcessorInfo == nil {
				continue
			}
			generation, _ := strconv.Atoi(parts[2])
			all[string(info.InstanceType)] = offered{
				name: string(info.InstanceType), class: parts[1], generation: generation, plain: len(parts[3]) <= 1,
				vcpus: int(aws.ToInt32(info.VCpuInfo.DefaultVCpus)), memory: aws.ToInt64(info.MemoryInfo.SizeInMiB), current: aws.ToBool(info.CurrentGeneration),
				arm: slices.Contains(info.ProcessorInfo.SupportedArchitectures, types.ArchitectureTypeArm64),
			}
		}
	})
}

func (c *check) previousGenerations(ctx context.Context) error {
	instances, err := c.region.Instances()
	if err != nil || len(instances) == 0 {
		return err
	}
	all, err := c.offeredTypes(ctx)
	if err != nil {
		return err
	}
	byShape := map[[3]string]survey.Finding{}
	for _, i := range instances {
		old, known := all[i.Type]
		if !known || old.current {
			continue
		}
		shape := [3]string{i.Type, i.Platform, i.Tenancy}
		if _, compared := byShape[shape]; !compared {
			byShape[shape] = c.compare(ctx, i, old, all)
		}
		found := byShape[shape]
		found.Resource = i.ID
		c.addOnce(found)
	}
	return nil
}

// compare costs the move that needs no new build. Graviton's saving is only told.
func (c *check) compare(ctx context.Context, i survey.Instance, old offered, all map[string]offered) survey.Finding {
	now, err := c.region.Prices.Instance(ctx, i.Type, i.Platform, i.Tenancy)
	found := survey.Finding{
		Kind: "previous_generation", Message: i.Type + " is of a previous generation.", Remedy: "Choose a current type for its work.",
		Verify: survey.Command(c.region.Name, "ec2 describe-instance-types", "--instance-types", i.Type, "--query", "InstanceTypes[].CurrentGeneration"),
	}
	told := func(next candidate) string {
		if err != nil || next.err != nil {
			return next.name + " (unpriced)"
		}
		return fmt.Sprintf("%s ($%.0f a month against $%.0f)", next.name, next.cost, now)
	}
	newer := c.cheapest(ctx, i, successors(old, all, old.arm))
	if newer.name != "" {
		found.Remedy = "Move to " + told(newer) + "."
	}
	if !old.arm && i.Platform != "Windows" {
		if graviton := c.cheapest(ctx, i, successors(old, all, true)); graviton.name != "" {
			found.Remedy += " If the software runs on Graviton, try " + told(graviton) + "."
		}
	}
	return found.Costing(max(0, now-newer.cost), cmp.Or(err, newer.err))
}

// successors have the old type's class and vCPUs, and about its memory or more. An accelerated type has none, since vCPUs do not size it.
func successors(old offered, all map[string]offered, arm bool) (found []offered) {
	for _, next := range all {
		alike := next.class == old.class && next.vcpus == old.vcpus && next.memory*100 >= old.memory*95 && !slices.Contains([]string{"p", "g", "f", "inf", "trn", "dl", "vt"}, old.class)
		if alike && next.current && next.plain && next.arm == arm && next.generation > old.generation {
			found = append(found, next)
		}
	}
	slices.SortFunc(found, func(a, b offered) int { return cmp.Or(b.generation-a.generation, cmp.Compare(a.name, b.name)) })
	return found
}

type candidate struct {
	name string
	cost float64
	err  error
}

// cheapest prefers the newer of two at one price.
func (c *check) cheapest(ctx context.Context, i survey.Instance, options []offered) candidate {
	best := candidate{err: errors.New("no current type of the same size is offered")}
	for _, option := range options {
		cost, err := c.region.Prices.Instance(ctx, option.name, i.Platform, i.Tenancy)
		if best.name == "" || err == nil && (best.err != nil || cost < best.cost) {
			best = candidate{option.name, cost, err}
		}
	}
	return best
}
