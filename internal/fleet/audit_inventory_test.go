package fleet_test

import (
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/accounts"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestTheAuditAndTheInventoryAgreeOnIdleCost(t *testing.T) {
	for scenario, spec := range map[string]accounts.Spec{"troubled": {}, "fleet": {Organization: true}} {
		cloud := testenv.Staged(t, scenario)
		audit := auditAccounts(t, cloud, spec)
		spec.Settings = awsconfig.Settings{Clock: cloud.Clock()}
		inv := must(inventory.Take(t.Context(), inventory.Spec{Accounts: spec}))
		if audit.IdleMonthlyCost == 0 || audit.IdleMonthlyCost != inv.IdleMonthlyCost {
			t.Errorf("%s: the audit has $%v, and the inventory $%v", scenario, audit.IdleMonthlyCost, inv.IdleMonthlyCost)
		}
	}
}
