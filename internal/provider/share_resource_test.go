package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/resourcegroups"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const (
	shareAddress = "capacity_share.gpus"
	groupAddress = "capacity_group.gpus"
)

func share(overrides ...string) string {
	return hcl(`resource "capacity_share" "gpus"`, append([]string{`name = "gpus"`, "reservation_arns = [capacity_reservation.serving.arn]", `principals = ["222222222222"]`}, overrides...)...)
}

// aws#18332: accepting must not race the invitation.
func TestSharingWithAnOutsideAccount(t *testing.T) {
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		cloud := onCloud(t, w)
		cloud.Behave(func(b *sandbox.Behavior) { b.LagReads = 1 })
		w.Configure(serving() + share(`principals = ["999999999999"]`))
		w.Refuses("needs allow_external_principals = true", "apply", "-auto-approve")
		invite := serving() + share(`principals = ["999999999999"]`, "allow_external_principals = true")
		w.Configure(invite)
		w.Apply()

		// The invitation expires, so another is sent.
		cloud.Advance(8 * testenv.Day)
		w.Configure(invite + `provider "capacity" {
  alias = "outsider"
  assume_role { role_arn = "arn:aws:iam::999999999999:role/a" }
}
output "share" { value = capacity_share.gpus.arn }
output "members" { value = length(capacity_group.gpus.member_arns) }
output "zone" { value = one(values(capacity_share_accepter.gpus.availability_zone_ids)) }
` + hcl(`resource "capacity_share_accepter" "gpus"`, "provider = capacity.outsider", "share_arn = capacity_share.gpus.arn") +
			hcl(`resource "capacity_group" "gpus"`, "provider = capacity.outsider", `name = "gpus"`, "reservation_arns = capacity_share_accepter.gpus.reservation_arns"))
		if out := w.Apply(); !strings.Contains(out, "members = 1") || !strings.Contains(out, `zone = "use1-az1"`) {
			t.Errorf("the apply printed:\n%s", out)
		}
		arn := w.Run("output", "-raw", "share")
		w.Run("state", "rm", shareAddress, "capacity_share_accepter.gpus")
		w.Run("import", shareAddress, arn)
		w.Run("import", "capacity_share_accepter.gpus", arn)
		w.Settled()
	})
}

// aws#16560: a failure after the call must be reported. aws#13458: a delete must outlast an association.
func TestShareFailures(t *testing.T) {
	a := newAcceptance(t)
	failing := func(fail bool) func() { return func() { a.Behave(func(b *sandbox.Behavior) { b.FailShares = fail }) } }
	held := serving() + launch("abandon_on_destroy = true") + growth(a.InDays(90))
	ou := `principals = ["arn:aws:organizations::111111111111:ou/o-a/ou-b"]`
	both := held + share("reservation_arns = [capacity_block.launch.arn, capacity_future_reservation.growth.arn]", ou, `name = "later"`, `tags = { a = "b" }`)
	a.run(
		resource.TestStep{PreConfig: failing(true), Config: held + share(), ExpectError: saying("not eligible to share")},
		resource.TestStep{PreConfig: failing(false), Config: held + share()},
		resource.TestStep{Config: held + share("reservation_arns = [capacity_block.launch.arn]", "allow_external_principals = true"), ExpectError: saying("only inside the organization")},
		resource.TestStep{Config: both, ExpectError: saying("is assessing")},
		resource.TestStep{PreConfig: a.advance(6), Config: both, Check: has(shareAddress, "availability_zone_ids.%", "2")},
		// The block has ended, which is no drift.
		resource.TestStep{PreConfig: a.advance(6), Config: both, PlanOnly: true},
		resource.TestStep{
			PreConfig: func() {
				a.Inject(sandbox.Fault{Action: "DeleteResourceShare", Kind: sandbox.Fail, Code: "InvalidStateTransitionException", Times: 3})
			},
			Config: held,
		},
	)
}

func TestGroupMembersComeAndGo(t *testing.T) {
	a := newAcceptance(t)
	a.Behave(func(b *sandbox.Behavior) { b.MaxPageSize = 5 })
	held := serving("count = 12", `name = "serving-${count.index}"`, "instance_count = 1") + launch(fmt.Sprintf("earliest_start = %q", a.InDays(2)), "abandon_on_destroy = true")
	group := func(members string) string {
		return held + hcl(`resource "capacity_group" "gpus"`, `name = "gpus"`, `description = "All our GPUs"`, "reservation_arns = "+members)
	}
	everything := group("concat(capacity_reservation.serving[*].arn, [capacity_block.launch.arn])")
	counts := func(members, pending, ended string) resource.TestCheckFunc {
		return has(groupAddress, "member_arns.#", members, "pending_arns.#", pending, "ended_arns.#", ended)
	}
	ungroupOne := func() {
		client := resourcegroups.NewFromConfig(a.Config(testenv.Production))
		listed, _ := client.ListGroupResources(t.Context(), &resourcegroups.ListGroupResourcesInput{Group: new("gpus")})
		_, _ = client.UngroupResources(t.Context(), &resourcegroups.UngroupResourcesInput{Group: new("gpus"), ResourceArns: []string{*listed.Resources[0].Identifier.ResourceArn}})
	}
	refuseBlocks := func(doubts ...sandbox.Doubt) { a.Behave(func(b *sandbox.Behavior) { b.Otherwise = doubts }) }
	a.Inject(sandbox.Fault{Action: "CreateGroup", Kind: sandbox.LoseReply}, sandbox.Fault{Action: "GroupResources", Kind: sandbox.LoseReply})
	a.run(
		resource.TestStep{Config: everything, Check: counts("12", "1", "0")},
		resource.TestStep{PreConfig: ungroupOne, Config: everything, ConfigPlanChecks: planned(groupAddress, plancheck.ResourceActionUpdate), Check: counts("12", "1", "0")},
		resource.TestStep{PreConfig: func() { a.advance(5)(); refuseBlocks(sandbox.GroupsRefuseOtherKinds) }, Config: everything, ExpectError: saying("does not take this type")},
		resource.TestStep{PreConfig: func() { refuseBlocks() }, Config: everything, Check: counts("13", "0", "0")},
		resource.TestStep{ResourceName: groupAddress, ImportState: true, ImportStateKind: resource.ImportBlockWithID},
		resource.TestStep{PreConfig: a.advance(9), Config: everything, ConfigPlanChecks: planned(groupAddress, plancheck.ResourceActionNoop), Check: counts("12", "0", "1")},
		resource.TestStep{Config: group("[capacity_reservation.serving[0].arn]"), Check: counts("1", "0", "0")},
	)
}
