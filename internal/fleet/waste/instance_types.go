package waste

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
)

// As in m7i-flex.large: class, generation, then letters for the processor and any extras.
var typeName = regexp.MustCompile(`^([a-z]+)(\d+)([a-z0-9-]*)\.`)

// acceleratedClasses have no successors here, since vCPUs do not size them.
var acceleratedClasses = []string{"p", "g", "f", "inf", "trn", "dl", "vt"}

// instanceType is one that the region offers.
type instanceType struct {
	name, class       string
	generation, vcpus int
	memoryMiB         int64
	current, arm      bool
	// hasExtras is true of variants such as m7gd and m7i-flex.
	hasExtras bool
}

// instanceTypes are by name.
type instanceTypes map[string]instanceType

func (c *check) offeredTypes(ctx context.Context) (instanceTypes, error) {
	client, err := survey.Client(ctx, c.region, awsconfig.EC2, ec2.NewFromConfig)
	if err != nil {
		return nil, err
	}
	offered := instanceTypes{}
	pages := ec2.NewDescribeInstanceTypesPaginator(client, &ec2.DescribeInstanceTypesInput{MaxResults: new(int32(100))})
	err = survey.EachPage(ctx, pages, func(page *ec2.DescribeInstanceTypesOutput) {
		for _, info := range page.InstanceTypes {
			offered.add(info)
		}
	})
	return offered, err
}

func (all instanceTypes) add(info types.InstanceTypeInfo) {
	name := string(info.InstanceType)
	parts := typeName.FindStringSubmatch(name)
	if parts == nil || info.VCpuInfo == nil || info.MemoryInfo == nil || info.ProcessorInfo == nil {
		return
	}
	class, digits, letters := parts[1], parts[2], parts[3]
	generation, _ := strconv.Atoi(digits)
	all[name] = instanceType{
		name:       name,
		class:      class,
		generation: generation,
		vcpus:      int(aws.ToInt32(info.VCpuInfo.DefaultVCpus)),
		memoryMiB:  aws.ToInt64(info.MemoryInfo.SizeInMiB),
		current:    aws.ToBool(info.CurrentGeneration),
		arm:        slices.Contains(info.ProcessorInfo.SupportedArchitectures, types.ArchitectureTypeArm64),
		hasExtras:  len(letters) > 1,
	}
}

// successors have the old type's class and vCPUs, and at least 95% of its memory. The newest come first.
func (all instanceTypes) successors(old instanceType, arm bool) []instanceType {
	if slices.Contains(acceleratedClasses, old.class) {
		return nil
	}
	var found []instanceType
	for _, next := range all {
		sameSize := next.class == old.class && next.vcpus == old.vcpus && next.memoryMiB*100 >= old.memoryMiB*95
		newer := next.current && next.generation > old.generation
		if sameSize && newer && !next.hasExtras && next.arm == arm {
			found = append(found, next)
		}
	}
	slices.SortFunc(found, func(a, b instanceType) int {
		return cmp.Or(cmp.Compare(b.generation, a.generation), cmp.Compare(a.name, b.name))
	})
	return found
}
