package inventory_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// outage is a fault, with the gaps that it leaves and how many holdings it hides.
type outage struct {
	fault sandbox.Fault
	gaps  string
	lost  int
}

var (
	noPrices = outage{sandbox.Fault{Action: "pricing"}, "/us-east-1/prices/CAUSE /us-west-2/prices/CAUSE", 0}
	noPlans  = outage{sandbox.Fault{Account: serving, Action: "savingsplans"}, "222222222222//savings_plans/CAUSE", 1}

	noAccount = outage{sandbox.Fault{Account: research}, "333333333333//everything/CAUSE", 1}
	noRegion  = outage{
		sandbox.Fault{Account: research, Region: west},
		"333333333333/us-west-2/reservations/CAUSE 333333333333/us-west-2/reserved_instances/CAUSE", 1,
	}
	noUse = outage{
		sandbox.Fault{Account: analytics, Action: "GetCapacityReservationUsage"}, "444444444444/us-east-1/use/CAUSE", 0,
	}
)

// checkOutages has them all at once. They must be in the order of their gaps.
func checkOutages(t *testing.T, kind sandbox.FaultKind, cause string, outages ...outage) {
	t.Helper()
	cloud := staged(t)
	spec := specOf(cloud)
	spec.Accounts.Regions = []string{east, west}
	whole := take(t, spec)

	var faults []sandbox.Fault
	var gaps []string
	left := len(whole.Holdings)
	for _, o := range outages {
		o.fault.Kind, o.fault.Times = kind, -1
		faults = append(faults, o.fault)
		gaps = append(gaps, strings.ReplaceAll(o.gaps, "CAUSE", cause))
		left -= o.lost
	}
	cloud.Inject(faults...)
	if kind == sandbox.Hang {
		spec.Accounts.Timeout = 1500 * time.Millisecond
	}
	inv := take(t, spec)
	if gapsOf(inv) != strings.Join(gaps, " ") || len(inv.Holdings) != left {
		t.Fatalf("%+v gave %d holdings and the gaps %v", faults, len(inv.Holdings), inv.Gaps)
	}
	unexplained := func(gap inventory.Gap) bool { return gap.Reason == "" || gap.Remedy == "" }
	if slices.ContainsFunc(inv.Gaps, unexplained) || !slices.Equal(inv.Accounts, whole.Accounts) {
		t.Errorf("%+v gave %+v in %v", faults, inv.Gaps, inv.Accounts)
	}
}

func TestAFaultIsANamedGapAndTheRestReports(t *testing.T) {
	causes := map[sandbox.FaultKind]string{sandbox.Deny: "denied", sandbox.Throttle: "throttled", sandbox.Fail: "failed"}
	for kind, cause := range causes {
		for _, o := range []outage{noPrices, noPlans, noAccount, noRegion, noUse} {
			checkOutages(t, kind, cause, o)
		}
	}
}

// A hang takes real time, so those that can wait together do.
func TestAHangIsANamedGapAndTheRestReports(t *testing.T) {
	checkOutages(t, sandbox.Hang, "timed_out", noPlans, noAccount, noUse)
	checkOutages(t, sandbox.Hang, "timed_out", noPrices, noRegion)
}

func TestAPassingThrottleIsNoGap(t *testing.T) {
	cloud := staged(t)
	want := take(t, specOf(cloud)).Money
	var faults []sandbox.Fault
	for _, call := range cloud.Calls() {
		fault := sandbox.Fault{Action: call.Action, Kind: sandbox.Throttle, Times: 10}
		if !slices.Contains(faults, fault) {
			faults = append(faults, fault)
		}
	}
	cloud.Inject(faults...)
	if inv := take(t, specOf(cloud)); len(inv.Gaps) > 0 || inv.Money != want {
		t.Errorf("got %+v, with the gaps %v", inv.Money, inv.Gaps)
	}
}

func TestAnOutageOfTheHomeRegionHidesNoOther(t *testing.T) {
	cloud := staged(t)
	cloud.Inject(
		sandbox.Fault{Region: east, Action: "sts", Kind: sandbox.Fail, Times: -1},
		sandbox.Fault{Region: east, Action: "ec2", Kind: sandbox.Fail, Times: -1},
	)
	inv := take(t, specOf(cloud))
	find(t, inv, "experiments")
	elsewhere := func(gap inventory.Gap) bool { return gap.Region != east }
	if len(inv.Gaps) != 2*len(inv.Accounts) || slices.ContainsFunc(inv.Gaps, elsewhere) {
		t.Errorf("got the gaps %s", gapsOf(inv))
	}
}

func TestNamedRegionsAreNeverTakenForAllOfThem(t *testing.T) {
	spec := specOf(staged(t), research)
	spec.Accounts.Regions = nil
	whole := take(t, spec)
	spec.Accounts.Regions = whole.Regions
	if named := take(t, spec); !whole.AllRegions || named.AllRegions {
		t.Errorf("all_regions is %v with no regions named, and %v with %v", whole.AllRegions, named.AllRegions, whole.Regions)
	}
}

func TestARegionThatIsNotEnabledIsNoGap(t *testing.T) {
	const optIn = "me-central-1"
	cloud := staged(t)
	cloud.Inject(sandbox.Fault{Region: optIn, Kind: sandbox.Fail, Code: "AuthFailure", Times: -1})
	spec := specOf(cloud, research)
	spec.Accounts.Regions = []string{optIn, west}
	if inv := take(t, spec); len(inv.Gaps) > 0 || len(inv.Holdings) != 1 || !hasCaveat(inv, "has enabled "+optIn) {
		t.Errorf("got %+v", inv)
	}
	cloud.Behave(func(b *sandbox.Behavior) { b.Regions = []string{optIn, west} })
	if got := gapsOf(take(t, spec)); !strings.HasPrefix(got, "333333333333/me-central-1/reservations/denied") {
		t.Errorf("once it is enabled, the gaps are %s", got)
	}
}

func TestASuspendedAccountIsLeftOutOfAnOrganizationAndAGapIfNamed(t *testing.T) {
	cloud := staged(t)
	cloud.Behave(func(b *sandbox.Behavior) { b.Suspended = []string{research} })
	inv := take(t, specOf(cloud))
	if len(inv.Gaps) > 0 || slices.Contains(inv.Accounts, research) || !hasCaveat(inv, "333333333333 (research)") {
		t.Errorf("got %v, %v and %q", inv.Accounts, inv.Gaps, inv.Caveats)
	}
	if !slices.Equal(inv.InactiveAccounts, []string{research}) {
		t.Errorf("the inactive accounts are %v", inv.InactiveAccounts)
	}
	inv = take(t, specOf(cloud, research))
	if gapsOf(inv) != "333333333333//everything/denied" || !strings.Contains(inv.Gaps[0].Remedy, "suspended") {
		t.Errorf("got %v", inv.Gaps)
	}
}

func TestAnOrganizationThatCannotBeListedIsAnError(t *testing.T) {
	cloud := staged(t)
	for caller, want := range map[string]string{serving: "management account", testenv.Outsider: "--accounts"} {
		t.Setenv("AWS_ACCESS_KEY_ID", caller)
		_, err := inventory.Take(t.Context(), specOf(cloud))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s got %v", caller, err)
		}
	}
}
