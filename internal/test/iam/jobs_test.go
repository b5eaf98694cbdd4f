package iam_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// job is what one policy is for. Its calls must be in that policy or in those that go with it.
type job struct {
	policy string
	with   []string
	run    func(s *session)
}

var withPlan = []string{"plan"}

var jobs = []job{
	{"plan", nil, listReservations},
	{"reservations", withPlan, reserveAndFill},
	{"future-reservations", withPlan, requestPostponeAndCancel},
	{"blocks", withPlan, buyAndExtendABlock},
	{"splitting", withPlan, splitAndMerge},
	{"sharing", withPlan, share},
	{"sharing", []string{"plan", "splitting"}, shareASlice},
	{"accepting", withPlan, acceptAShare},
	{"groups", withPlan, group},
	{"loans", withPlan, lend},
	{"chargeback-owner", withPlan, assignABill},
	{"chargeback-consumer", withPlan, acceptABill},
	{"acceptance-test", nil, smallestReservation},

	{"instance-types", nil, measureANewInstanceType},
	{"usage-cloudwatch", nil, measureCloudWatch},
	{"usage-capacity-manager", nil, measureCapacityManager},
	{"usage-athena", nil, measureAthena},
	{"usage-prometheus", nil, measureManagedPrometheus},
	{"advice", nil, advise},
	{"inventory", []string{"inventory-caller"}, takeInventory},
	{"inventory-caller", []string{"inventory"}, takeInventory},
	{"audit", nil, audit},
	{"audit", []string{"inventory-caller"}, auditTheOrganization},
	{"adopt", nil, adopt},
}

// withoutAJob are the policies that allow their holder nothing.
var withoutAJob = []string{"guard-rail", "ci-trust", "inventory-trust"}

// pureDataSources compute from their arguments alone.
var pureDataSources = []string{
	"capacity_backtest", "capacity_break_even", "capacity_ladder", "capacity_mix", "capacity_ramp",
}

func checkAllowed(t *testing.T, calls set, policies ...string) {
	allowed := append(allowedBy(t, policies...), needsNoPermission)
	for action := range calls {
		if !slices.Contains(allowed, action) {
			t.Errorf("it called %s, which is in none of %v", action, policies)
		}
	}
}

func TestEachJobKeepsToItsPolicy(t *testing.T) {
	calledUnder := map[string]set{}
	for _, name := range policyNames(t) {
		calledUnder[name] = set{}
	}
	used := set{}
	finished := 0
	for _, each := range jobs {
		t.Run(each.policy, func(t *testing.T) {
			s := newSession(t)
			each.run(s)
			checkAllowed(t, s.planned, "plan")
			checkAllowed(t, s.made, append([]string{each.policy}, each.with...)...)
			maps.Copy(calledUnder["plan"], s.planned)
			maps.Copy(calledUnder[each.policy], s.made)
			maps.Copy(used, s.used)
			finished++
		})
	}
	// The rest is about all jobs together, and -run may have picked a few.
	if finished == len(jobs) {
		checkNothingIsSpare(t, calledUnder)
		checkEverythingRan(t, used)
	}
}

func checkNothingIsSpare(t *testing.T, calledUnder map[string]set) {
	for name, called := range calledUnder {
		if slices.Contains(withoutAJob, name) {
			continue
		}
		for _, action := range allowedBy(t, name) {
			if !called[action] && implicit[action] == "" {
				t.Errorf("%s.json allows %s, which its job never called", name, action)
			}
		}
	}
}

func checkEverythingRan(t *testing.T, used set) {
	server := newSession(t).terraform().NewServer()
	schema, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		t.Fatal(err)
	}
	names := slices.Collect(maps.Keys(schema.ResourceSchemas))
	for _, name := range slices.AppendSeq(names, maps.Keys(schema.DataSourceSchemas)) {
		if !used[name] && !slices.Contains(pureDataSources, name) {
			t.Errorf("no job runs %s", name)
		}
	}
}
