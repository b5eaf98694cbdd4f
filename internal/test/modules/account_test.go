package modules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// account is what happens in AWS outside Terraform.
type account struct {
	t     *testing.T
	cloud *testenv.Cloud
}

func (a account) ec2() *ec2.Client { return ec2.NewFromConfig(a.cloud.Config(testenv.Production)) }

func (a account) autoScaling() *autoscaling.Client {
	return autoscaling.NewFromConfig(a.cloud.Config(testenv.Production))
}

func (a account) must(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

// subnets makes a subnet in each zone of us-east-1 whose letter is given, and returns the argument subnet_ids.
func (a account) subnets(letters string) string {
	a.t.Helper()
	vpc, err := a.ec2().CreateVpc(a.t.Context(), &ec2.CreateVpcInput{CidrBlock: new("10.0.0.0/16")})
	a.must(err)
	var ids []string
	for i, letter := range letters {
		made, err := a.ec2().CreateSubnet(a.t.Context(), &ec2.CreateSubnetInput{
			VpcId:            vpc.Vpc.VpcId,
			CidrBlock:        new(fmt.Sprintf("10.0.%d.0/24", i)),
			AvailabilityZone: new("us-east-1" + string(letter)),
		})
		a.must(err)
		ids = append(ids, fmt.Sprintf("%q", *made.Subnet.SubnetId))
	}
	return "subnet_ids = [" + strings.Join(ids, ", ") + "]"
}

// stock sets how many instances AWS has. Of the tests' two types, it has none anywhere else.
func (a account) stock(places ...sandbox.Capacity) {
	a.cloud.Behave(func(b *sandbox.Behavior) {
		b.Capacity = places
		for _, instanceType := range []string{p5, p5en} {
			for _, zone := range []string{"use1-az1", "use1-az2", "use1-az3"} {
				isPlace := func(c sandbox.Capacity) bool { return c.InstanceType == instanceType && c.Zone == zone }
				if !slices.ContainsFunc(places, isPlace) {
					b.Capacity = append(b.Capacity, sandbox.Capacity{InstanceType: instanceType, Zone: zone})
				}
			}
		}
	})
}

// scale does what an autoscaler does.
func (a account) scale(group string, desired int32) {
	a.t.Helper()
	_, err := a.autoScaling().SetDesiredCapacity(a.t.Context(), &autoscaling.SetDesiredCapacityInput{
		AutoScalingGroupName: &group,
		DesiredCapacity:      &desired,
	})
	a.must(err)
}

func (a account) advanceTo(moment time.Time) { a.cloud.Advance(moment.Sub(a.cloud.Now())) }

func (a account) running() []types.Instance {
	a.t.Helper()
	listed, err := a.ec2().DescribeInstances(a.t.Context(), &ec2.DescribeInstancesInput{
		Filters: []types.Filter{{Name: new("instance-state-name"), Values: []string{"pending", "running"}}},
	})
	a.must(err)
	var instances []types.Instance
	for _, launch := range listed.Reservations {
		instances = append(instances, launch.Instances...)
	}
	return instances
}

// wantInstances checks how many run in reserved slots, and how many outside them.
func (a account) wantInstances(when string, reserved, onDemand int) {
	a.t.Helper()
	used := 0
	for _, held := range a.cloud.Live() {
		used += held.Used
	}
	outside := len(a.running()) - used
	if used != reserved || outside != onDemand {
		a.t.Fatalf("%s: %d reserved and %d On-Demand instances, want %d and %d", when, used, outside, reserved, onDemand)
	}
}

// wantNothingLeft checks that nothing is still billed by the hour. A block is paid for in advance.
func (a account) wantNothingLeft() {
	a.t.Helper()
	reserved := len(a.cloud.Ledger(sandbox.Reserved))
	cancelled := len(a.cloud.Ledger(sandbox.Cancelled))
	if reserved != cancelled || len(a.cloud.Ledger(sandbox.Charge)) > 0 {
		a.t.Errorf("something is still billed: %+v", a.cloud.Ledger())
	}
	a.wantInstances("after the destroy", 0, 0)

	groups, err := a.autoScaling().DescribeAutoScalingGroups(a.t.Context(), nil)
	a.must(err)
	templates, err := a.ec2().DescribeLaunchTemplates(a.t.Context(), nil)
	a.must(err)
	if len(groups.AutoScalingGroups) > 0 || len(templates.LaunchTemplates) > 0 {
		a.t.Errorf("%d groups and %d templates are left", len(groups.AutoScalingGroups), len(templates.LaunchTemplates))
	}
}
