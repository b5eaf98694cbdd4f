package accounts

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// alwaysEnabled are the commercial regions that no account can disable. Every later one is opt-in.
var alwaysEnabled = []string{
	"us-east-1", "us-west-2", "us-east-2", "us-west-1", "ca-central-1", "sa-east-1",
	"eu-west-1", "eu-west-2", "eu-west-3", "eu-central-1", "eu-north-1",
	"ap-northeast-1", "ap-northeast-2", "ap-northeast-3", "ap-southeast-1", "ap-southeast-2", "ap-south-1",
}

func optIn(region string) bool {
	return awsconfig.Commercial(region) && !slices.Contains(alwaysEnabled, region)
}

// homeRegion prefers a region that the user chose, since a service control policy may deny the others.
func (f *Fleet) homeRegion(ctx context.Context) string {
	// A profile that cannot be loaded fails at the first call, with a better error.
	configured, _ := f.session.Region(ctx)
	ownAccountOnly := !f.spec.Organization && len(f.spec.IDs) == 0
	for _, region := range append(slices.Clone(f.spec.Regions), configured) {
		// A role cannot be assumed in a region that its account has not enabled.
		usable := !optIn(region) || (ownAccountOnly && region == configured)
		if region != "" && usable {
			return region
		}
	}
	return alwaysEnabled[0]
}

// checkRegions refuses a misspelt region, which would pass for one that no account has enabled.
// AWS is asked about a name that the catalog lacks, since it may be a new region's.
func (f *Fleet) checkRegions(ctx context.Context) error {
	var unknown []string
	for _, region := range f.spec.Regions {
		if slices.Contains(catalog.Regions["aws"], region) {
			continue
		}
		all, err := describeRegions(ctx, f.Access, f.Home, &ec2.DescribeRegionsInput{AllRegions: new(true)})
		if err != nil && f.spec.KeepUnknownRegions {
			return nil
		}
		if err != nil {
			return fmt.Errorf("%s is not a region known here, and AWS could not be asked: %w",
				region, awsconfig.Brief(err))
		}
		if !slices.Contains(all, region) {
			unknown = append(unknown, region)
		}
	}
	someExist := len(unknown) < len(f.spec.Regions)
	if len(unknown) == 0 || (someExist && f.spec.KeepUnknownRegions) {
		return nil
	}
	return fmt.Errorf("AWS has no region %s: check its spelling in --region", unknown[0])
}

// regionsOf gives the regions that were asked for, less those that the account has not enabled.
func (f *Fleet) regionsOf(ctx context.Context, access awsconfig.Access) ([]string, error) {
	named := slices.Clone(f.spec.Regions)
	if len(named) == 0 {
		return f.enabledRegions(ctx, access)
	}
	if !slices.ContainsFunc(named, optIn) {
		return named, nil
	}
	enabled, err := f.enabledRegions(ctx, access)
	disabled := func(region string) bool {
		// With no list every region is tried, and one that does not answer is a gap of its own.
		return err == nil && optIn(region) && !slices.Contains(enabled, region)
	}
	return slices.DeleteFunc(named, disabled), nil
}

func (f *Fleet) enabledRegions(ctx context.Context, access awsconfig.Access) ([]string, error) {
	// A service control policy may deny the home region alone, so no error is final.
	isFinal := func(error) bool { return false }
	return firstAnswer(ctx, f, isFinal, func(ctx context.Context, region string) ([]string, error) {
		return EnabledRegions(ctx, access, region)
	})
}

// EnabledRegions asks one region for all that the account can use. They are in order.
func EnabledRegions(ctx context.Context, access awsconfig.Access, from string) ([]string, error) {
	return describeRegions(ctx, access, from, nil)
}

func describeRegions(
	ctx context.Context, access awsconfig.Access, from string, input *ec2.DescribeRegionsInput,
) ([]string, error) {
	cfg, err := access.Config(ctx, awsconfig.EC2, from)
	if err != nil {
		return nil, err
	}
	reply, err := ec2.NewFromConfig(cfg).DescribeRegions(ctx, input)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, region := range reply.Regions {
		names = append(names, aws.ToString(region.RegionName))
	}
	slices.Sort(names)
	return names, nil
}

// NamedRegions are those of the Spec, in order. There are none if each account's own are read.
func (f *Fleet) NamedRegions() []string { return slices.Clone(f.spec.Regions) }
