package provider_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const listsOfTheFill = `
data "capacity_reservations" "all" {}
data "capacity_health" "all" {}
locals {
  listed  = data.capacity_reservations.all.reservations[*].fill_id
  checked = data.capacity_health.all.reservations[*].fill_id
}
output "listed" {
  value = join(" ", [
    for id in concat(local.listed, local.checked) : id == null ? "none" : id == capacity_fill.training.id
  ])
}`

func TestAFillsReservationsAreListedWithIt(t *testing.T) {
	stories{
		"in the data sources and the inventory": func(s story) {
			s.stock(10, 20)
			s.apply(training())
			s.stock(20, 20)
			s.apply(training() + serving())
			s.says(s.apply(training()+serving()+listsOfTheFill), `listed = "true true none true true none"`)

			command := exec.CommandContext(s.t.Context(), testenv.Binary(s.t), "inventory", "--format", "json")
			command.Env = append(os.Environ(), s.cloud.Env()...)
			out, err := command.Output()
			var taken inventory.Inventory
			if err != nil || json.Unmarshal(out, &taken) != nil {
				s.t.Fatalf("%v: %s", err, out)
			}
			inFill := 0
			for _, holding := range taken.Holdings {
				if holding.Tags[reservation.TagFill] != "" && holding.Managed && holding.Name == "training" {
					inFill += holding.Count
				}
			}
			if inFill != 16 {
				s.t.Errorf("the gate needs the fill's tag on 16 instances, and it is on %d:\n%s", inFill, out)
			}
		},
	}.onEachCLI(t)
}
