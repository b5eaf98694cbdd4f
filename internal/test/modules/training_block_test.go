package modules_test

import (
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const block = `
  name            = "training"
  instance_type   = "p5.48xlarge"
  instance_count  = 2
  duration_days   = 7
  max_upfront_fee = 30000
  image_id        = "ami-00000000000000001"`

type blockDates struct {
	Start   time.Time `json:"start_date"`
	ScaleIn time.Time `json:"scale_in_date"`
	End     time.Time `json:"end_date"`
}

func TestABlockIsUsedFromItsFirstMinuteToItsExtendedEnd(t *testing.T) {
	eachCLI(t, "training-block", func(t *testing.T, team team) {
		subnets := team.subnets("fedcba")
		team.call(block, subnets, "efa_interfaces = 32")
		team.applyThroughGate()
		bought := outputs[blockDates](team)

		team.advanceTo(bought.Start.Add(-time.Minute))
		team.wantInstances("a minute before the start", 0, 0)
		team.advanceTo(bought.Start.Add(time.Second))
		team.wantInstances("at the start", 2, 0)
		team.cloud.Advance(testenv.Day)
		team.Settled()

		team.Refuses("abandon_on_destroy", "destroy", "-auto-approve")
		team.wantInstances("after a refused destroy", 2, 0)

		team.call(block, subnets, "efa_interfaces = 32", "extension = { days = 2, max_fee = 10000 }")
		team.applyThroughGate()
		extended := outputs[blockDates](team)
		team.advanceTo(bought.End.Add(time.Hour))
		team.wantInstances("after the first end", 2, 0)
		team.advanceTo(extended.ScaleIn.Add(-time.Minute))
		team.wantInstances("a minute before the scale-in", 2, 0)
		team.advanceTo(extended.ScaleIn.Add(time.Second))
		team.wantInstances("at the scale-in", 0, 0)

		team.advanceTo(extended.End.Add(testenv.Day))
		team.Settled()
		if terminated := team.cloud.Ledger(sandbox.Terminated); len(terminated) > 0 {
			t.Errorf("AWS had to terminate instances: %+v", terminated)
		}
		team.advanceTo(bought.Start.AddDate(1, 0, 1))
		team.wantInstances("when the schedule comes round again", 0, 0)

		team.destroy()
		if paid := team.cloud.Ledger(sandbox.Block, sandbox.Extension); len(paid) != 2 {
			t.Errorf("want one block and one extension: %+v", paid)
		}
	})
}

func TestAGroupThatIsMadeAfterTheStartLaunchesAtOnce(t *testing.T) {
	t.Parallel()
	team := newTeam(t, testenv.NewWorkspace(t, testenv.AnyCLI()), "training-block")
	team.call(block, team.subnets("ab"), `availability_zone = "us-east-1b"`, "abandon_on_destroy = true")
	team.cloud.Inject(sandbox.Fault{Action: "CreateAutoScalingGroup", Kind: sandbox.Deny})
	team.Refuses("CreateAutoScalingGroup", "apply", "-auto-approve")

	team.advanceTo(team.cloud.Live()[0].Start.Add(time.Hour))
	team.Apply()
	team.wantInstances("after the late apply", 2, 0)

	team.destroy()
	if got := team.cloud.Purchases(); got != 1 {
		t.Errorf("%d purchases, want 1", got)
	}
}
