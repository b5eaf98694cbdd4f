package advice_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// waiversIn is the settings at the top of a configuration, as a reviewer would paste them.
func waiversIn(config string) string {
	_, settings, found := strings.Cut(config, "# capacity:\n")
	if !found {
		return "capacity: {}"
	}
	settings, _, _ = strings.Cut(settings, "\n\n")
	return "capacity:\n" + strings.ReplaceAll(settings, "# ", "")
}

type configurationCase struct {
	name, instanceType, flags string
	product                   advice.Product
	settings                  string
	denials                   []string
}

func (c configurationCase) check(t *testing.T, w *testenv.Workspace, usage string) {
	args := command(usage, c.instanceType, c.flags+rates+" --account off")
	var settings []string
	if c.settings != "" {
		settings = []string{save(t, "capacity.yaml", c.settings)}
		args = append(args, "--settings", settings[0])
	}
	foretold := optionOf(advise(t, args), c.product).Gate
	config := run(t, append(args, "--format", "hcl", "--product", string(c.product))...)
	// The tests' mirror has HashiCorp's providers under their own registry, which is not OpenTofu's default.
	w.Configure(strings.Replace(config, `"hashicorp/aws"`, `"registry.terraform.io/hashicorp/aws"`, 1))
	plan := gate.Paths(w.PlanJSON())

	judged := gate.Check(t.Context(), gate.Request{Plans: plan, Settings: gate.Paths(settings...)})
	rules := denyingRules(judged)
	if judged.Verdict != foretold.Verdict || !slices.Equal(rules, foretold.Rules()) || !slices.Equal(rules, c.denials) {
		t.Fatalf("%s: the gate says %+v, advice said %+v, want %v:\n%s",
			c.name, judged.Findings, foretold, c.denials, config)
	}
	if len(rules) == 0 {
		return
	}
	settings = append(settings, save(t, "waivers.yaml", waiversIn(config)))
	waived := gate.Check(t.Context(), gate.Request{Plans: plan, Settings: gate.Paths(settings...)})
	if waived.Verdict != gate.Allow || len(waived.Waivers) != len(foretold.Waivers) {
		t.Fatalf("%s: with its waivers the gate uses %d, and says %+v:\n%s",
			c.name, len(waived.Waivers), waived.Findings, config)
	}
}

func TestTheConfigurationPlansAndGetsTheVerdictThatWasForetold(t *testing.T) {
	usage := save(t, `usage "${quoted}".csv`, testenv.Usage(364))
	lowFloor := fmt.Sprintf("capacity: {floors: [{instance_types: [%s], region: us-east-1, unit: instance, floor: 9, "+
		"measured_through: %q}]}", p5, inDays(-1))
	overFloor := []string{"above_floor"}
	cases := []configurationCase{
		{"a reservation", p5, "", advice.Reservation, "", nil},
		{"a request", g6e, "--duration-days 7 --reason single_tenant", advice.FutureReservation, "", nil},
		{"two blocks over the floor", p5, "--instance-count 120", advice.Block, "", overFloor},
		{"the reviewers' floor", p5, "--instance-count 10", advice.Reservation, lowFloor, overFloor},
		{"a shorter term", p5, "", advice.Block, "capacity: {max_term_months: 3}", []string{"long_term"}},
		{"under a cost limit", p5, "", advice.Reservation, "capacity: {max_monthly_cost: 1100000}", nil},
		{
			"over a cost limit", p5, "", advice.Reservation, "capacity: {max_monthly_cost: 1000000}",
			[]string{"above_monthly_cost"},
		},
	}
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		for _, c := range cases {
			c.check(t, w, usage)
		}
	})
}

func TestASavingsPlanPlansAndGetsTheVerdictThatWasForetold(t *testing.T) {
	testenv.Require(t, "aws")
	usage := save(t, "usage.csv", testenv.Usage(364))
	cloud := testenv.NewCloud(t, 1)
	spendFloor := fmt.Sprintf("capacity: {max_term_months: 12, floors: [{unit: hourly_spend, floor: 1080, "+
		"measured_through: %q}]}", inDays(-1))
	cases := map[string]configurationCase{
		"terraform": {"the defaults", p5, "", advice.SavingsPlan, "", []string{"unsized"}},
		"tofu":      {"settings that allow it", p5, "--duration-days 365", advice.SavingsPlan, spendFloor, nil},
	}
	for cli, c := range cases {
		t.Run(cli, func(t *testing.T) {
			t.Parallel()
			w := testenv.NewWorkspace(t, cli)
			w.Env = slices.Concat(w.Env, cloud.Env(), testenv.NoInternet)
			c.check(t, w, usage)
		})
	}
}

// With --settings the gate itself judges, so empty settings must change nothing.
func TestTheDefaultRulesAreTheGates(t *testing.T) {
	usage := save(t, "usage.csv", testenv.Usage(364))
	empty := save(t, "capacity.yaml", "capacity: {}")
	for flags, instanceType := range map[string]string{
		"--start " + inDays(0):                          p5,
		"--start " + inDays(58) + " --term-months 36":   p5,
		"--start " + inDays(122):                        g6e,
		"--held 45," + inDays(30):                       p5,
		"--held 10 --instance-count 100":                p5,
		"--instance-count 46 --duration-days 400":       g6e,
		"--instance-count 1500 --already-committed 400": p5,
	} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			args := command(usage, instanceType, flags+rates+" --account off")
			foretold, judged := advise(t, args), advise(t, args, "--settings", empty)
			if foretold.Advice != judged.Advice {
				t.Errorf("got %q, and with the gate %q", foretold.Advice, judged.Advice)
			}
			var waivers []string
			for i, option := range foretold.Options {
				theirs := judged.Options[i].Gate
				if option.Gate.Verdict != theirs.Verdict || !slices.Equal(option.Gate.Rules(), theirs.Rules()) {
					t.Errorf("%s: got %+v, and the gate says %+v", option.Product, option.Gate, theirs)
				}
				if option.Product == advice.SavingsPlan {
					waivers = option.Gate.Waivers
				}
			}
			// A Savings Plan's waivers include its reservation's.
			settings := save(t, "waivers.yaml", "capacity: {waivers: ["+strings.Join(waivers, ", ")+"]}")
			waived := optionOf(advise(t, args, "--settings", settings), advice.SavingsPlan).Gate
			if waived.Verdict != advice.Allow {
				t.Errorf("with %v the gate says %+v", waivers, waived)
			}
		})
	}
}

func TestWithNoUsageTheGateFindsNoFloor(t *testing.T) {
	args := strings.Fields("advise --instance-types p5.48xlarge --zones us-east-1a --instance-count 4 --account off")
	foretold := advise(t, args).Chosen().Gate
	settings := save(t, "waivers.yaml", "capacity: {waivers: ["+strings.Join(foretold.Waivers, ", ")+"]}")
	judged := advise(t, args, "--settings", save(t, "capacity.yaml", "capacity: {}")).Chosen().Gate
	waived := advise(t, args, "--settings", settings).Chosen().Gate
	want := []string{"no_floor"}
	if !slices.Equal(foretold.Rules(), want) || !slices.Equal(judged.Rules(), want) || waived.Verdict != advice.Allow {
		t.Errorf("got %+v; the gate says %+v, and with the waivers %+v", foretold, judged, waived)
	}
}
