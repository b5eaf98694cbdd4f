package inventory_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/accounts"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const (
	platform  = "111111111111"
	serving   = "222222222222"
	research  = "333333333333"
	analytics = "444444444444"
	east      = "us-east-1"
	west      = "us-west-2"

	// vcpuMonth is the sandbox's price.
	vcpuMonth = 0.3 * 730
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

// staged points the credential chain at a sandbox with the fleet scenario.
func staged(t *testing.T) *testenv.Cloud { return pointedAt(t, testenv.Staged(t, "fleet")) }

func pointedAt(t *testing.T, cloud *testenv.Cloud) *testenv.Cloud {
	for _, entry := range cloud.Env() {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	return cloud
}

// specOf is for some accounts, or with none for the organization.
func specOf(cloud *testenv.Cloud, ids ...string) inventory.Spec {
	return inventory.Spec{Accounts: accounts.Spec{
		IDs: ids, Organization: len(ids) == 0, Settings: awsconfig.Settings{Clock: cloud.Clock()},
	}}
}

// take also checks what is true of every inventory: each ID is there once, and the sums agree to the cent.
func take(t *testing.T, spec inventory.Spec) inventory.Inventory {
	t.Helper()
	inv, err := inventory.Take(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	type sum struct{ cost, idle int64 }
	add := func(to *sum, cost, idle float64) {
		to.cost += int64(math.Round(cost * 100))
		to.idle += int64(math.Round(idle * 100))
	}
	var ofHoldings, ofTotals, overall sum
	seen := map[string]bool{}
	for _, h := range inv.Holdings {
		if seen[h.ID] || (h.MonthlyCost == nil) != (h.Unpriced != "") {
			t.Errorf("%+v is listed twice, or its price and the reason for none disagree", h)
		}
		seen[h.ID] = true
		if h.MonthlyCost != nil {
			add(&ofHoldings, *h.MonthlyCost, *h.IdleMonthlyCost)
		}
	}
	for _, total := range inv.Totals {
		add(&ofTotals, total.MonthlyCost, total.IdleMonthlyCost)
	}
	add(&overall, inv.MonthlyCost, inv.IdleMonthlyCost)
	if ofHoldings != overall || ofTotals != overall {
		t.Errorf("the holdings come to %v, the groups to %v and the whole to %v", ofHoldings, ofTotals, overall)
	}
	return inv
}

func find(t *testing.T, inv inventory.Inventory, nameOrID string) inventory.Holding {
	t.Helper()
	matches := func(h inventory.Holding) bool { return h.Name == nameOrID || h.ID == nameOrID }
	at := slices.IndexFunc(inv.Holdings, matches)
	if at < 0 {
		t.Fatalf("%s is not listed", nameOrID)
	}
	return inv.Holdings[at]
}

func outline(h inventory.Holding) string {
	cost := "unpriced"
	if h.MonthlyCost != nil {
		cost = fmt.Sprintf("$%v $%v", *h.MonthlyCost, *h.IdleMonthlyCost)
	}
	return fmt.Sprintf("%s %d idle %d %s", h.Kind, h.Count, h.Idle, cost)
}

func gapsOf(inv inventory.Inventory) string {
	var gaps []string
	for _, gap := range inv.Gaps {
		gaps = append(gaps, strings.Join([]string{gap.Account, gap.Region, string(gap.Subject), gap.Cause}, "/"))
	}
	return strings.Join(gaps, " ")
}

func hasCaveat(inv inventory.Inventory, text string) bool {
	return strings.Contains(strings.Join(inv.Caveats, "\n"), text)
}
