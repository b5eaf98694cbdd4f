package sandbox_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func (a *account) defaultSubnet(zoneID string) types.Subnet {
	a.t.Helper()
	out, err := a.ec2.DescribeSubnets(a.t.Context(), &ec2.DescribeSubnetsInput{
		Filters: []types.Filter{filter("availability-zone-id", zoneID), filter("default-for-az", "true")},
	})
	a.check(err)
	if len(out.Subnets) != 1 {
		a.t.Fatalf("%s has %d default subnets", zoneID, len(out.Subnets))
	}
	return out.Subnets[0]
}

func TestEachAccountHasADefaultVPCUnderItsOwnZoneNames(t *testing.T) {
	a := plain(t)
	ours, theirs := a.defaultSubnet("use1-az1"), a.as(testenv.Staging).defaultSubnet("use1-az1")
	equal(t, "our name", *ours.AvailabilityZone, "us-east-1a")
	equal(t, "their name", *theirs.AvailabilityZone, "us-east-1b")
	in := &ec2.DescribeSubnetsInput{SubnetIds: []string{*theirs.SubnetId}}
	equal(t, "their subnet", outcome(a.ec2.DescribeSubnets(t.Context(), in)), "InvalidSubnetID.NotFound")
	in = &ec2.DescribeSubnetsInput{Filters: []types.Filter{filter("zone", "use1-az1")}}
	equal(t, "an unknown filter", outcome(a.ec2.DescribeSubnets(t.Context(), in)), badValue)
}

func TestANetworkIsCheckedAndDeletedInOrder(t *testing.T) {
	a, ctx := plain(t), t.Context()
	made, err := a.ec2.CreateVpc(ctx, &ec2.CreateVpcInput{CidrBlock: new("10.0.0.0/16")})
	a.check(err)
	vpc := made.Vpc.VpcId
	trySubnet := func(block, zone string) (*ec2.CreateSubnetOutput, error) {
		return a.ec2.CreateSubnet(ctx, &ec2.CreateSubnetInput{VpcId: vpc, CidrBlock: &block, AvailabilityZone: &zone})
	}
	subnet, err := trySubnet("10.0.0.0/24", "us-east-1c")
	a.check(err)
	equal(t, "overlapping", outcome(trySubnet("10.0.0.128/25", "us-east-1a")), "InvalidSubnet.Conflict")
	equal(t, "outside", outcome(trySubnet("10.1.0.0/24", "us-east-1a")), "InvalidSubnet.Range")
	equal(t, "no range", outcome(trySubnet("ten", "us-east-1a")), badValue)
	equal(t, "no such zone", outcome(trySubnet("10.0.1.0/24", "us-west-2a")), badValue)

	running, err := a.tryRun(func(in *runInput) { in.SubnetId = subnet.Subnet.SubnetId })
	a.check(err)
	equal(t, "the instance's zone", *running.Instances[0].Placement.AvailabilityZone, "us-east-1c")
	deleteSubnet := &ec2.DeleteSubnetInput{SubnetId: subnet.Subnet.SubnetId}
	deleteVPC := &ec2.DeleteVpcInput{VpcId: vpc}
	equal(t, "a subnet in use", outcome(a.ec2.DeleteSubnet(ctx, deleteSubnet)), "DependencyViolation")
	equal(t, "a VPC in use", outcome(a.ec2.DeleteVpc(ctx, deleteVPC)), "DependencyViolation")
	a.terminate(*running.Instances[0].InstanceId)
	a.must(outcome(a.ec2.DeleteSubnet(ctx, deleteSubnet)))
	a.must(outcome(a.ec2.DeleteVpc(ctx, deleteVPC)))
	groups, err := a.ec2.DescribeSecurityGroups(ctx,
		&ec2.DescribeSecurityGroupsInput{Filters: []types.Filter{filter("vpc-id", *vpc)}})
	a.check(err)
	equal(t, "security groups left", len(groups.SecurityGroups), 0)
}
