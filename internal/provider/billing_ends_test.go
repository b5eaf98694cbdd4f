package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const takesTheBillBack = "This takes the bill for"

// chargeback applies the guide's example, and returns it.
func (s story) chargeback() string {
	s.t.Helper()
	example := testenv.Contents(s.t, testenv.Root(), "examples/guides/chargeback/main.tf")
	s.apply(example)
	s.billedTo(testenv.Research)
	return example
}

func (s story) planOf(config string, args ...string) string {
	s.t.Helper()
	s.Configure(config)
	return s.run(append([]string{"plan"}, args...)...)
}

func TestAnAcceptedBillNeverEndsUnannounced(t *testing.T) {
	const assignment = "capacity_billing_assignment.research"
	stories{
		"a new address": func(s story) {
			example := s.chargeback()
			renamed := strings.NewReplacer(
				`assignment" "research"`, `assignment" "new"`, assignment, "capacity_billing_assignment.new").Replace(example)
			s.says(s.planRefuses(renamed, "is both destroyed and created"), "from = capacity_billing_assignment.OLD")
			imported := hcl("import", "to = capacity_billing_assignment.new", fmt.Sprintf("id = %q", s.id("research")))
			s.planRefuses(renamed+imported, "is both destroyed and kept")

			// An accepter needs no moved block, since its destroy calls nothing.
			renamed = strings.Replace(renamed, `accepter" "research"`, `accepter" "new"`, 1)
			s.apply(renamed + hcl("moved", "from = "+assignment, "to = capacity_billing_assignment.new"))
			s.billedTo(testenv.Research)
		},
		"a replacement": func(s story) {
			example := s.chargeback()
			s.says(s.apply(example, "-replace="+assignment), "1 added, 0 changed, 1 destroyed")
			s.billedTo(testenv.Research)
			const header = `assignment" "research" {`
			s.apply(strings.Replace(example, header, header+"\nlifecycle { create_before_destroy = true }", 1),
				"-replace="+assignment)
			s.billedTo(testenv.Research)

			// Nothing of the replacement may keep a later destroy from revoking, even with no refresh.
			unbilled, _, _ := strings.Cut(example, `resource "capacity_billing_assignment"`)
			s.says(s.apply(unbilled, "-refresh=false"), takesTheBillBack)
			s.billedTo()
		},
		"a slice's share": func(s story) {
			s.NeedRefreshedRemovals()
			example := s.chargeback()
			unbilled, _, _ := strings.Cut(example, `resource "capacity_billing_assignment"`)
			s.says(s.planOf(unbilled), takesTheBillBack, "Destroying the assignment")
			undivided, _, _ := strings.Cut(example, `resource "capacity_topology"`)
			s.says(s.planOf(undivided, "-target=capacity_topology.teams", "-json"), "its bill does not go with its slots")

			unshare := strings.NewReplacer(`["333333333333"]`, "[]").Replace
			s.says(s.apply(unshare(example)), takesTheBillBack, "or the next apply fails")
			s.refuses(unshare(example), "remove this capacity_billing_assignment and the consumer's")
			s.apply(unshare(unbilled))
			s.billedTo()
		},
		"a whole reservation's share": func(s story) {
			s.NeedRefreshedRemovals()
			s.apply(sharedWhole(`["222222222222", "333333333333"]`))
			s.billOutside(s.id("serving"), testenv.Staging)
			s.says(s.planOf(sharedWhole(`["333333333333"]`)), takesTheBillBack, "back from 222222222222")
			s.says(s.planOf(serving()), takesTheBillBack)
			if out := s.planOf(sharedWhole(`["222222222222"]`)); strings.Contains(out, "the bill") {
				s.t.Errorf("the payer keeps its share, and the plan says:\n%s", out)
			}
		},
		"another account": func(s story) {
			moved := strings.ReplaceAll(s.chargeback(), testenv.Research, testenv.Staging)
			s.says(s.apply(moved), takesTheBillBack, "moves to account 222222222222", "must be replaced")
			s.billedTo(testenv.Staging)
			s.Settled()
		},
	}.onOneCLI(t)
}

// billOutside assigns a bill and accepts it, without Terraform.
func (s story) billOutside(id, consumer string) {
	s.t.Helper()
	_, err := s.outside.AssociateCapacityReservationBillingOwner(s.t.Context(),
		&ec2.AssociateCapacityReservationBillingOwnerInput{
			CapacityReservationId: &id, UnusedReservationBillingOwnerId: &consumer,
		})
	s.must(err)
	_, err = ec2.NewFromConfig(s.cloud.Config(consumer)).AcceptCapacityReservationBillingOwnership(s.t.Context(),
		&ec2.AcceptCapacityReservationBillingOwnershipInput{CapacityReservationId: &id})
	s.must(err)
}
