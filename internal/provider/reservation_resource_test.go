package provider_test

import (
	"fmt"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// terraform-provider-google#4937 and #27579: a resize or an unchanged field must not replace. aws#46381: nor may an import.
func TestReservationChangesInPlace(t *testing.T) {
	a := newAcceptance(t)
	a.Behave(func(b *sandbox.Behavior) { b.CreatePending, b.LagReads = true, 2 })
	a.settings = `default_tags { tags = { team = "ml" } }`
	end := a.Now().AddDate(0, 1, 0)
	changed := []string{`name = "inference"`, `instance_count = 6`, `instance_match_criteria = "open"`, `tags = { env = "prod" }`}
	a.run(
		resource.TestStep{Config: serving(`tags = { old = "x" }`), Check: has(servingAddress,
			"state", "active", "instance_match_criteria", "targeted", "region", "us-east-1", "availability_zone_id", "use1-az1", "tags_all.team", "ml")},
		resource.TestStep{
			Config: serving(append(changed, fmt.Sprintf("end_date = %q", end.Format("2006-01-02T15:04:05Z")))...), ConfigPlanChecks: planned(servingAddress, plancheck.ResourceActionUpdate),
			Check: has(servingAddress, "available_count", "6", "tags_all.%", "2"),
		},
		resource.TestStep{ResourceName: servingAddress, ImportState: true, ImportStateVerify: true},
		resource.TestStep{ResourceName: servingAddress, ImportState: true, ImportStateKind: resource.ImportBlockWithID},
		resource.TestStep{
			PlanOnly: true,
			Config:   serving(append(changed, "availability_zone", `availability_zone_id = "use1-az1"`, fmt.Sprintf("end_date = %q", end.Format("2006-01-02T15:04:05.000+00:00")))...),
		},
		resource.TestStep{Config: serving(), Check: all(has(servingAddress, "instance_count", "4"), a.events(1, sandbox.Reserved), a.events(0, sandbox.Cancelled))},
	)
	if live := a.Live(); len(live) > 0 {
		t.Errorf("destroy left %+v", live)
	}
}

func TestFixedArgumentsNeedAnOptIn(t *testing.T) {
	a := newAcceptance(t)
	a.run(
		resource.TestStep{Config: serving()},
		resource.TestStep{Config: serving(`availability_zone = "us-east-1b"`), ExpectError: saying("set allow_replace = true")},
		resource.TestStep{Config: serving(`availability_zone = "eu-west-1a"`, "allow_replace = true"), ExpectError: saying("eu-west-1a is not in us-east-1")},
		resource.TestStep{
			Config: serving(`availability_zone = "us-east-1b"`, "allow_replace = true"),
			Check:  all(has(servingAddress, "availability_zone_id", "use1-az2"), a.events(2, sandbox.Reserved), a.events(1, sandbox.Cancelled)),
		},
	)
}

// aws#37127: a reservation that is no longer listed must not break the refresh, or be bought again.
func TestAnEndingIsNotDrift(t *testing.T) {
	a := newAcceptance(t)
	a.Behave(func(b *sandbox.Behavior) { b.ListEndedDays = 1 })
	cancel := func() {
		if _, err := ec2.NewFromConfig(a.Config(testenv.Production)).CancelCapacityReservation(t.Context(), &ec2.CancelCapacityReservationInput{CapacityReservationId: &a.Live()[0].ID}); err != nil {
			t.Fatal(err)
		}
	}
	a.run(
		resource.TestStep{Config: serving()},
		resource.TestStep{PreConfig: cancel, Config: serving(), Check: has(servingAddress, "state", "cancelled")},
		resource.TestStep{PreConfig: a.advance(2), Config: serving("instance_count = 5"), ExpectError: saying("This edit cannot take effect")},
		resource.TestStep{Config: serving("instance_count = 3"), Check: all(has(servingAddress, "state", "missing"), a.events(1, sandbox.Reserved))},
		resource.TestStep{Taint: []string{servingAddress}, Config: serving(), Check: all(has(servingAddress, "state", "active"), a.events(2, sandbox.Reserved))},
	)
}

// aws#30819: no capacity must be a quick error, not a silent wait.
func TestNoCapacityNamesTypeAndZone(t *testing.T) {
	a := newAcceptance(t)
	a.Behave(func(b *sandbox.Behavior) {
		b.Capacity = []sandbox.Capacity{{InstanceType: "p5.48xlarge", Instances: 4}}
	})
	a.run(
		resource.TestStep{Config: serving("instance_count = 5"), ExpectError: saying("cannot supply 5 x p5.48xlarge in us-east-1a")},
		resource.TestStep{Config: serving()},
		resource.TestStep{Config: serving("instance_count = 6"), ExpectError: saying("cannot supply 2 x p5.48xlarge")},
		resource.TestStep{Config: serving(), PlanOnly: true},
	)
}

func TestAccountGuards(t *testing.T) {
	a := newAcceptance(t)
	other := func(settings string) string {
		return a.providerBlock("alias = \"other\"\n"+settings) + serving("provider = capacity.other")
	}
	role := `assume_role { role_arn = "arn:aws:iam::222222222222:role/capacity" }`
	a.run(
		resource.TestStep{Config: other(`allowed_account_ids = ["222222222222"]`), ExpectError: saying("the credentials belong to account 111111111111")},
		resource.TestStep{Config: other(`allowed_account_ids = ["222222222222"]` + "\n" + role), Check: has(servingAddress, "owner_id", testenv.Staging)},
		resource.TestStep{Config: other(""), ExpectError: saying("belongs to account 222222222222")},
		resource.TestStep{Config: other(role)},
	)
}

// aws#47485: existing reservations must be there to look up.
func TestInventory(t *testing.T) {
	a := newAcceptance(t)
	a.Behave(func(b *sandbox.Behavior) { b.MaxPageSize = 2 })
	held := serving(`tags = { team = "a" }`) + launch("abandon_on_destroy = true") + growth(a.InDays(90))
	a.run(resource.TestStep{Config: held}, resource.TestStep{
		Config: held + `
data "capacity_reservations" "all" {}
data "capacity_reservations" "tagged" { tags = { team = "a" } }
data "capacity_reservations" "shared" { owner = "others" }
data "capacity_reservations" "blocks" {
  kinds          = ["block"]
  instance_types = ["p5.48xlarge"]
}`,
		Check: all(
			has("data.capacity_reservations.all", "ids.#", "3", "owner", "any"), has("data.capacity_reservations.shared", "ids.#", "0"),
			has("data.capacity_reservations.tagged", "reservations.#", "1", "reservations.0.name", "serving"),
			has("data.capacity_reservations.blocks", "reservations.#", "1", "reservations.0.instance_count", "2", "reservations.0.state", "scheduled"),
		),
	})
}
