package modules_test

import (
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

const pool = `
  name     = "serving"
  image_id = "ami-00000000000000001"`

func TestAPoolOnAReservationLeavesItsSizeToAnAutoscaler(t *testing.T) {
	eachCLI(t, "serving-pool", func(t *testing.T, team team) {
		arguments := pool + `
  instance_types        = ["p5.48xlarge"]
  availability_zones    = ["us-east-1b"]
  instance_count        = 4
  min_size              = 1
  on_demand_overflow    = 1
  security_group_ids    = ["sg-00000000000000001"]
  instance_profile_name = "serving"
  user_data             = "#!/bin/sh"
  root_volume           = { size_gib = 500 }
  tags                  = { team = "inference" }
  ` + team.subnets("abc")
		team.call(arguments)
		team.applyThroughGate()
		team.wantInstances("at first", 1, 0)

		team.scale("serving", 4)
		team.wantInstances("at the reservation's size", 4, 0)
		team.scale("serving", 5)
		team.wantInstances("above it", 4, 1)
		isTeamTag := func(tag types.Tag) bool { return *tag.Key == "team" && *tag.Value == "inference" }
		if tags := team.running()[0].Tags; !slices.ContainsFunc(tags, isTeamTag) {
			t.Errorf("an instance lacks the team's tag: %+v", tags)
		}
		team.Settled()

		// This would cancel the reservation, and then ask for what someone else may have taken.
		team.call(arguments, "fill = {}")
		team.Refuses("another name", "apply", "-auto-approve")
		team.wantInstances("after a refused switch to a fill", 4, 1)
		if got := team.cloud.Purchases(); got != 1 {
			t.Errorf("%d purchases, want 1", got)
		}

		team.call(arguments)
		team.destroy()
	})
}

func TestAPoolOnAFillFollowsWhatItHolds(t *testing.T) {
	eachCLI(t, "serving-pool", func(t *testing.T, team team) {
		found := []sandbox.Capacity{
			{InstanceType: p5, Zone: "use1-az1", Instances: 1},
			{InstanceType: p5en, Zone: "use1-az2", Instances: 3},
		}
		team.stock(found...)
		team.call(pool, team.subnets("abcd"), `
  instance_types     = ["p5.48xlarge", "p5en.48xlarge"]
  availability_zones = ["us-east-1a", "us-east-1b", "us-east-1c"]
  instance_count     = 6
  fill               = {}`)
		team.applyThroughGate()
		team.wantInstances("while the fill is short", 4, 0)

		team.scale("serving", 6)
		team.wantInstances("when more are wanted than are held", 4, 0)

		team.stock(append(found, sandbox.Capacity{InstanceType: p5, Zone: "use1-az3", Instances: 9})...)
		team.applyThroughGate()
		team.cloud.Advance(time.Minute)
		team.wantInstances("once a third zone has stock", 6, 0)
		team.Settled()

		team.destroy()
	})
}
