package gate_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// serveOfferings answers DescribeSavingsPlansOfferings with one Compute offering, of the term that is asked for.
func serveOfferings(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var asked struct{ Durations []int }
		if json.NewDecoder(r.Body).Decode(&asked) != nil || len(asked.Durations) != 1 {
			http.Error(w, "it takes one duration", http.StatusBadRequest)
			return
		}
		const reply = `{"searchResults": [{"offeringId": "11111111-1111-4111-8111-111111111111", "planType": "Compute",
			"durationSeconds": %d, "paymentOption": "No Upfront", "currency": "USD", "productTypes": ["EC2"]}]}`
		fmt.Fprintf(w, reply, asked.Durations[0])
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func fixOf(t *testing.T, result gate.Result, rule string) string {
	t.Helper()
	i := slices.IndexFunc(result.Findings, func(f gate.Finding) bool { return f.Rule == rule })
	if i < 0 {
		t.Fatalf("no %s in %+v", rule, result.Findings)
	}
	return result.Findings[i].Fix
}

func printed(t *testing.T, fix, pattern string) []string {
	t.Helper()
	parts := regexp.MustCompile(pattern).FindStringSubmatch(fix)
	if parts == nil {
		t.Fatalf("no %s in %q", pattern, fix)
	}
	return parts[1:]
}

func TestASavingsPlanPassesByFollowingItsFixes(t *testing.T) {
	t.Parallel()
	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	offerings := []string{"AWS_ENDPOINT_URL_SAVINGSPLANS=" + serveOfferings(t)}
	w.Env = slices.Concat(w.Env, testenv.NewCloud(t, 1).Env(), testenv.NoInternet, offerings)
	// Spend never falls below $100 an hour.
	_, rows, _ := strings.Cut(testenv.Usage(100), "\n")
	w.Write("spend.csv", "timestamp,hourly_spend\n"+rows)
	settings := filepath.Join(w.Dir, "capacity.yaml")
	const config = `
data "capacity_floor" "spend" {
  unit = "hourly_spend"
  file = { path = "spend.csv" }
}
resource "aws_savingsplans_savings_plan" "a" {
  savings_plan_offering_id = %s
  commitment               = %s
}
`
	w.Write("capacity.yaml", "capacity: {savings_plan_discount: 0.3}")
	w.Configure(testenv.Require(t, "aws") + fmt.Sprintf(config, `"00000000-0000-4000-8000-000000000000"`, "100"))
	denied := denies(t, w.PlanJSON(), settings, "above_floor long_term")

	commitment := printed(t, fixOf(t, denied, "above_floor"), `set commitment = (70) `)[0]
	fix := fixOf(t, denied, "long_term")
	lookup := printed(t, fix, `add (data ".+?" ".+?") with (.+?) \(or .* savings_plan_offering_id = (\S+)\.`)
	block := lookup[0] + " {\n" + strings.ReplaceAll(lookup[1], ", ", "\n") + "\n}\n"
	w.Configure(testenv.Require(t, "aws") + block + fmt.Sprintf(config, lookup[2], commitment))
	plan := w.PlanJSON()

	waiver := "waivers: [{rule: long_term, address: '*', expires: 2099-01-01, reason: Steady, %s}]"
	for _, approval := range []string{
		printed(t, fix, `a reviewer sets (max_term_months: \d+)`)[0],
		fmt.Sprintf(waiver, printed(t, fix, `its waiver has (term_days: \d+)`)[0]),
	} {
		w.Write("capacity.yaml", "capacity: {savings_plan_discount: 0.3, "+approval+"}")
		if result := check(t, plan, settings); result.Verdict != gate.Allow {
			t.Errorf("with %s: %+v", approval, result.Findings)
		}
	}
}
