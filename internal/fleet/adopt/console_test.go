package adopt_test

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/ram"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroups"
	grouptypes "github.com/aws/aws-sdk-go-v2/service/resourcegroups/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// console makes things as a person would, without the provider.
type console struct {
	t     *testing.T
	cloud *testenv.Cloud
	cfg   aws.Config
	ec2   *ec2.Client
}

type (
	tags    = map[string]string
	request = ec2.CreateCapacityReservationInput
	made    struct{ id, arn string }
)

func newConsole(t *testing.T, cloud *testenv.Cloud, account string) console {
	return console{t: t, cloud: cloud, cfg: cloud.Config(account), ec2: ec2.NewFromConfig(cloud.Config(account))}
}

func tagged(with tags) []types.TagSpecification {
	if len(with) == 0 {
		return nil
	}
	specification := types.TagSpecification{ResourceType: types.ResourceTypeCapacityReservation}
	for key, value := range with {
		specification.Tags = append(specification.Tags, types.Tag{Key: &key, Value: &value})
	}
	return []types.TagSpecification{specification}
}

func madeOf(r *types.CapacityReservation) made {
	return made{*r.CapacityReservationId, *r.CapacityReservationArn}
}

// reserve makes a targeted reservation of 4 x g6.4xlarge, unless the changes say otherwise.
func (c console) reserve(with tags, changes ...func(*request)) made {
	input := &request{
		InstanceType: new("g6.4xlarge"), InstanceCount: new(int32(4)), AvailabilityZone: new("us-east-1a"),
		InstancePlatform: "Linux/UNIX", InstanceMatchCriteria: "targeted", TagSpecifications: tagged(with),
	}
	for _, change := range changes {
		change(input)
	}
	return madeOf(must(c.ec2.CreateCapacityReservation(c.t.Context(), input)).CapacityReservation)
}

func (c console) startingIn(days int) func(*request) {
	return func(r *request) {
		r.StartDate = new(c.cloud.Now().AddDate(0, 0, days))
		r.CommitmentDuration = new(int64(300 * testenv.Day / time.Second))
		r.DeliveryPreference = "incremental"
	}
}

func (c console) block(with tags, search ec2.DescribeCapacityBlockOfferingsInput) made {
	search.CapacityDurationHours = new(int32(7 * 24))
	offer := must(c.ec2.DescribeCapacityBlockOfferings(c.t.Context(), &search)).CapacityBlockOfferings[0]
	return madeOf(must(c.ec2.PurchaseCapacityBlock(c.t.Context(), &ec2.PurchaseCapacityBlockInput{
		CapacityBlockOfferingId: offer.CapacityBlockOfferingId, InstancePlatform: "Linux/UNIX",
		TagSpecifications: tagged(with),
	})).CapacityReservation)
}

func (c console) extend(block made, days int32) {
	offers := must(c.ec2.DescribeCapacityBlockExtensionOfferings(c.t.Context(),
		&ec2.DescribeCapacityBlockExtensionOfferingsInput{
			CapacityReservationId: &block.id, CapacityBlockExtensionDurationHours: new(24 * days),
		}))
	must(c.ec2.PurchaseCapacityBlockExtension(c.t.Context(), &ec2.PurchaseCapacityBlockExtensionInput{
		CapacityReservationId:            &block.id,
		CapacityBlockExtensionOfferingId: offers.CapacityBlockExtensionOfferings[0].CapacityBlockExtensionOfferingId,
	}))
}

func (c console) lend(source made, count int32) {
	must(c.ec2.CreateInterruptibleCapacityReservationAllocation(c.t.Context(),
		&ec2.CreateInterruptibleCapacityReservationAllocationInput{CapacityReservationId: &source.id, InstanceCount: &count}))
}

func (c console) share(name string, external bool, principal string, arns ...string) string {
	return *must(ram.NewFromConfig(c.cfg).CreateResourceShare(c.t.Context(), &ram.CreateResourceShareInput{
		Name: &name, AllowExternalPrincipals: &external, Principals: []string{principal}, ResourceArns: arns,
	})).ResourceShare.ResourceShareArn
}

func (c console) group(name string, with tags, arns ...string) {
	client := resourcegroups.NewFromConfig(c.cfg)
	must(client.CreateGroup(c.t.Context(), &resourcegroups.CreateGroupInput{
		Name: &name, Description: new("Made by hand."), Tags: with,
		Configuration: []grouptypes.GroupConfigurationItem{
			{Type: new("AWS::EC2::CapacityReservationPool")}, {Type: new("AWS::ResourceGroups::Generic")},
		},
	}))
	if len(arns) > 0 {
		must(client.GroupResources(c.t.Context(), &resourcegroups.GroupResourcesInput{Group: &name, ResourceArns: arns}))
	}
	// A new member shows from the second listing on.
	must(client.ListGroupResources(c.t.Context(), &resourcegroups.ListGroupResourcesInput{Group: &name}))
}

// awkwardTags would be code, or would break the file, if they were not kept as text.
var awkwardTags = tags{
	"Name": `${file("x")} %{ if true }`, "for": "$${a} %%{b} $$${c}", "null": "", "a key/with:all.sorts": "\\ \"\n# */",
	"${key}": "cafe\u0301 \u202e 推論 🚀", "1st": "true",
}

// oddEstate has one of each thing that a console can make, and that can be adopted.
func oddEstate(t *testing.T) *testenv.Cloud {
	cloud := testenv.NewCloud(t, 1)
	c := newConsole(t, cloud, testenv.Production)
	c.reserve(tags{"Name": "delivered"}, c.startingIn(6))
	cloud.Advance(7 * testenv.Day)

	text := c.reserve(awkwardTags)
	c.reserve(tags{"name": "Größe"}, func(r *request) {
		r.InstancePlatform, r.Tenancy, r.EbsOptimized = "Windows", "dedicated", new(true)
		r.PlacementGroupArn = new("arn:aws:ec2:us-east-1:111111111111:placement-group/cluster")
	})
	ending := c.reserve(tags{"Name": "推論"}, func(r *request) {
		r.InstanceMatchCriteria, r.EndDateType = "open", "limited"
		r.EndDate = new(cloud.Now().AddDate(0, 0, 30).Truncate(testenv.Day))
	})
	cloud.Occupy(ending.id, 3)
	twin := c.reserve(nil)
	c.reserve(nil)
	c.lend(c.reserve(tags{"Name": "all lent"}), 4)
	block := c.block(tags{"Name": "7b run"}, ec2.DescribeCapacityBlockOfferingsInput{
		InstanceType: new("p5.48xlarge"), InstanceCount: new(int32(2)),
	})
	c.block(tags{"Name": "rack"}, ec2.DescribeCapacityBlockOfferingsInput{
		UltraserverType: new("u-p6e-gb200x36"), UltraserverCount: new(int32(1)),
	})
	cloud.Advance(2 * time.Hour)
	c.extend(block, 2)
	c.reserve(tags{"Name": "assessing"}, c.startingIn(30))

	theirs := newConsole(t, cloud, testenv.Research)
	sharedIn := theirs.reserve(tags{"Name": "theirs"})
	theirs.share("theirs", false, testenv.Production, sharedIn.arn)
	c.share("partner", true, testenv.Outsider, text.arn, twin.arn)
	c.share("partner", false, testenv.Staging, block.arn)
	cloud.Advance(2 * time.Hour)
	c.group("gpus", tags{"team": "${x}"}, text.arn, ending.arn, sharedIn.arn)
	c.group("empty", nil)
	return cloud
}
