package inventory_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestEachKindIsCountedAndPriced(t *testing.T) {
	cloud := staged(t)
	cloud.Behave(func(b *sandbox.Behavior) { b.MaxPageSize = 1 })
	inv := take(t, specOf(cloud))
	// By hand, from the scenario and the sandbox's price for a vCPU.
	for name, want := range map[string]string{
		"LLM serving (prod)": fmt.Sprintf("immediate 4 idle 1 $%v $%v", 4*192*vcpuMonth, 192*vcpuMonth),
		"training":           fmt.Sprintf("immediate 3 idle 1 $%v $%v", 3*96*vcpuMonth, 96*vcpuMonth),
		"analytics":          fmt.Sprintf("slice 2 idle 0 $%v $0", 2*96*vcpuMonth),
		"embeddings, spare":  fmt.Sprintf("loan 2 idle 1 $%v $%v", 2*48*vcpuMonth, 48*vcpuMonth),
		"pilot (called off)": fmt.Sprintf("future 2 idle 2 $%v $%[1]v", 2*48*vcpuMonth),
		"Product launch":     "future 4 idle 0 $0 $0",
		"pre-training":       "block 2 idle 0 $0 $0",
		"fine-tune run 7":    "block 2 idle 0 unpriced",
	} {
		if got := outline(find(t, inv, name)); got != want {
			t.Errorf("%s is %s, and should be %s", name, got, want)
		}
	}
	shared := find(t, inv, "shared inference")
	if shared.IdleBilledTo != serving || fmt.Sprint(shared.UsedBy) != "[{111111111111 1} {222222222222 3}]" {
		t.Errorf("got %+v", shared)
	}
	const hourly = 120 + 74.88 + 2*0.76 + 4*(1.5+13_140.0/8760)
	const reservations, discounts = 22, 4
	if len(inv.Holdings) != reservations+discounts {
		t.Errorf("got %d holdings", len(inv.Holdings))
	}
	if inv.MonthlyCommitment != hourly*730 || inv.Unpriced != 1 || len(inv.Gaps) > 0 {
		t.Errorf("got %+v, %d unpriced and the gaps %v", inv.Money, inv.Unpriced, inv.Gaps)
	}
}

func TestTheOrderIsFixedWithPartsAfterTheirSource(t *testing.T) {
	cloud := staged(t)
	inv := take(t, specOf(cloud))
	for i, h := range inv.Holdings {
		if h.SourceID != "" && inv.Holdings[i-1].ID != h.SourceID && inv.Holdings[i-1].SourceID != h.SourceID {
			t.Errorf("%s is apart from its source", h.Name)
		}
	}
	again := take(t, specOf(cloud, analytics, research, platform, serving, research))
	if !reflect.DeepEqual(inv.Holdings, again.Holdings) || !reflect.DeepEqual(inv.Totals, again.Totals) {
		t.Error("a second reading differs")
	}
}

func TestLentSlotsCountOnceHoweverAWSShowsThem(t *testing.T) {
	noUsers := sandbox.Fault{Action: "GetCapacityReservationUsage", Kind: sandbox.Deny, Times: -1}
	for _, doubts := range [][]sandbox.Doubt{nil, {sandbox.LoanStaysInTotal}} {
		for _, faults := range [][]sandbox.Fault{nil, {noUsers}} {
			cloud := staged(t)
			cloud.Behave(func(b *sandbox.Behavior) { b.Otherwise = doubts })
			cloud.Inject(faults...)
			id := find(t, take(t, specOf(cloud, platform)), "embeddings").ID
			for _, used := range []int{0, 2, 4} {
				cloud.Occupy(id, used)
				source := find(t, take(t, specOf(cloud, platform)), id)
				if source.Count != 4 || source.Idle != 4-used {
					t.Errorf("with %v, %v and %d used, the source is %s", doubts, faults, used, outline(source))
				}
			}
		}
	}
}

func TestAShareIsListedFromItsConsumerWhenTheOwnerIsNotRead(t *testing.T) {
	cloud := staged(t)
	id := find(t, take(t, specOf(cloud)), "shared inference").ID
	outside := take(t, specOf(cloud, serving))
	cloud.Inject(sandbox.Fault{Account: platform, Region: east, Kind: sandbox.Deny, Times: -1})
	for _, inv := range []inventory.Inventory{outside, take(t, specOf(cloud))} {
		shared := find(t, inv, id)
		described := shared.Account == platform && shared.SeenFrom == serving && shared.IdleBilledTo == serving
		if !described || shared.Count != 6 || shared.Idle != 2 || !hasCaveat(inv, "The totals include") {
			t.Errorf("got %+v, with the caveats %q", shared, inv.Caveats)
		}
	}
}

func tag(t *testing.T, cloud *testenv.Cloud, id string, tags map[string]string) {
	t.Helper()
	input := &ec2.CreateTagsInput{Resources: []string{id}}
	for key, value := range tags {
		input.Tags = append(input.Tags, types.Tag{Key: &key, Value: &value})
	}
	_, err := ec2.NewFromConfig(cloud.Config(platform)).CreateTags(t.Context(), input)
	if err != nil {
		t.Fatal(err)
	}
}

func TestASliceFallsUnderItsSourcesTagUnlessItHasItsOwn(t *testing.T) {
	cloud := staged(t)
	spec := specOf(cloud)
	inv := take(t, spec)
	tag(t, cloud, find(t, inv, "training").ID, map[string]string{"project": "llm"})
	tag(t, cloud, find(t, inv, "analytics").ID, map[string]string{"project": "reports"})
	tag(t, cloud, find(t, inv, "batch").ID, map[string]string{"Project": "llm"})
	spec.GroupBy = "tag:project"
	inv = take(t, spec)
	counts := map[string]int{}
	for _, total := range inv.Totals {
		counts[total.Group] = total.Count
	}
	if len(counts) != 3 || counts["llm"] != 6 || counts["reports"] != 2 || !hasCaveat(inv, "have Project") {
		t.Errorf("got %v, with the caveats %q", counts, inv.Caveats)
	}
}

func TestTagsEditedIntoACircleLoseNothing(t *testing.T) {
	cloud := staged(t)
	spec := specOf(cloud)
	before := take(t, spec)
	tag(t, cloud, find(t, before, "training").ID, map[string]string{"capacity:source": find(t, before, "research").ID})
	spec.GroupBy = "tag:absent"
	after := take(t, spec)
	if len(after.Holdings) != len(before.Holdings) || after.Money != before.Money {
		t.Errorf("got %d holdings and %+v", len(after.Holdings), after.Money)
	}
}

func TestABlockIsPricedByTheFeeInItsTags(t *testing.T) {
	cloud := staged(t)
	id := find(t, take(t, specOf(cloud, platform)), "fine-tune run 7").ID
	cloud.Occupy(id, 1)
	// The block runs for 14 days, so this is $100 an hour.
	tag(t, cloud, id, map[string]string{"capacity:fee": "33600", "capacity:days": "14"})
	if got := outline(find(t, take(t, specOf(cloud, platform)), id)); got != "block 2 idle 1 $73000 $36500" {
		t.Errorf("got %s", got)
	}
	tag(t, cloud, id, map[string]string{"capacity:days": "13"})
	if got := find(t, take(t, specOf(cloud, platform)), id); !strings.Contains(got.Unpriced, "extended") {
		t.Errorf("got %+v", got)
	}
}

func TestPlatformAndTenancySetThePrice(t *testing.T) {
	cloud := pointedAt(t, testenv.NewCloud(t, 1))
	product := func(system, tenancy, rate string) string {
		return fmt.Sprintf(`{"product": {"productFamily": "Compute Instance",
			"attributes": {"operatingSystem": %q, "tenancy": %q}},
			"terms": {"OnDemand": {"a": {"priceDimensions": {"a": {"unit": "Hrs", "pricePerUnit": {"USD": %q}}}}}}}`,
			system, tenancy, rate)
	}
	cloud.ListProducts(
		product("Linux", "Shared", "1.00001"),
		product("Linux", "Dedicated", "2.00001"),
		product("Windows", "Shared", "3"),
	)
	want := map[string]string{}
	for _, c := range []struct{ platform, tenancy, cost string }{
		{"Linux/UNIX", "default", "$730.01 $730.01"},
		{"Linux/UNIX", "dedicated", "$1460.01 $1460.01"},
		{"Windows", "default", "$2190 $2190"},
		{"Windows with SQL Server Standard", "default", "unpriced"},
	} {
		for _, account := range []string{platform, serving} {
			made, err := ec2.NewFromConfig(cloud.Config(account)).CreateCapacityReservation(t.Context(),
				&ec2.CreateCapacityReservationInput{
					InstanceType: new("g5.xlarge"), InstanceCount: new(int32(1)), AvailabilityZone: new("us-east-1a"),
					InstancePlatform: types.CapacityReservationInstancePlatform(c.platform),
					Tenancy:          types.CapacityReservationTenancy(c.tenancy),
				})
			if err != nil {
				t.Fatal(err)
			}
			want[*made.CapacityReservation.CapacityReservationId] = "immediate 1 idle 1 " + c.cost
		}
	}
	cloud.Advance(testenv.Day)
	inv := take(t, specOf(cloud))
	for id, outlined := range want {
		if got := outline(find(t, inv, id)); got != outlined {
			t.Errorf("got %s, want %s", got, outlined)
		}
	}
	if lookups := len(cloud.Calls("GetProducts")); lookups != 3 || len(inv.Gaps) > 0 {
		t.Errorf("three products took %d lookups, with the gaps %v", lookups, inv.Gaps)
	}
}

func TestOnlyDiscountsThatRunAreInTheTotals(t *testing.T) {
	cloud := pointedAt(t, testenv.NewCloud(t, 1))
	year := 365 * testenv.Day
	for _, plan := range []sandbox.SavingsPlan{
		{Hourly: 1, Upfront: 8760},
		{Hourly: 10, Start: cloud.Now().Add(year)},
		{Hourly: 100, Start: cloud.Now().Add(-2 * year)},
		{Hourly: 1000, Family: "p5", Region: west},
	} {
		plan.Account = platform
		cloud.AddSavingsPlan(plan)
	}
	spec := specOf(cloud)
	spec.Accounts.Regions = []string{east}
	inv := take(t, spec)
	if len(inv.Holdings) != 2 || inv.MonthlyCommitment != 730 || inv.Holdings[1].MonthlyCommitment != 7300 {
		t.Errorf("got %+v", inv)
	}
}

func policy(t *testing.T, name string) []string {
	var document struct{ Statement []struct{ Action []string } }
	text, err := os.ReadFile(filepath.Join(testenv.Root(), "examples", "iam", name))
	if err != nil || json.Unmarshal(text, &document) != nil {
		t.Fatalf("%s: %v", name, err)
	}
	var actions []string
	for _, statement := range document.Statement {
		actions = append(actions, statement.Action...)
	}
	return actions
}

func TestItOnlyReadsAndThePoliciesAreTheCallsMade(t *testing.T) {
	cloud := staged(t)
	take(t, specOf(cloud))
	byCaller, byRole := map[string]bool{}, map[string]bool{}
	for _, call := range cloud.Calls() {
		reads := func(verb string) bool { return strings.HasPrefix(call.Action, verb) }
		if !slices.ContainsFunc([]string{"Describe", "Get", "List", "AssumeRole"}, reads) || call.Into == platform {
			t.Errorf("%+v is not a read, or enters the caller's own account", call)
		}
		made := byRole
		if call.Account == platform {
			made = byCaller
		}
		made[call.Service+":"+call.Action] = true
	}
	// This one needs no permission.
	delete(byCaller, "sts:GetCallerIdentity")
	ofRole := policy(t, "inventory.json")
	if got := slices.Sorted(maps.Keys(byRole)); !slices.Equal(got, ofRole) || !slices.Equal(got, inventory.Actions) {
		t.Errorf("inventory.json and Actions should have %q", got)
	}
	ofCaller := slices.Sorted(slices.Values(append(ofRole, policy(t, "inventory-caller.json")...)))
	if got := slices.Sorted(maps.Keys(byCaller)); !slices.Equal(got, ofCaller) {
		t.Errorf("the caller's two policies should have %q", got)
	}
}
