package sandbox_test

import (
	"context"
	"encoding/csv"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/organizations"
	"github.com/aws/aws-sdk-go-v2/service/savingsplans"
	plantypes "github.com/aws/aws-sdk-go-v2/service/savingsplans/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func fleet(t *testing.T) *account {
	a := plain(t)
	a.check(a.Stage("fleet"))
	return a
}

func (a *account) assume(id string) string {
	in := &sts.AssumeRoleInput{RoleArn: new("arn:aws:iam::" + id + ":role/reader"), RoleSessionName: new("test")}
	return outcome(sts.NewFromConfig(a.config).AssumeRole(a.t.Context(), in))
}

func TestOnlyTheManagementAccountListsAccounts(t *testing.T) {
	a := plain(t)
	ids := a.Fill(45, []string{"eu-west-1", "us-east-2"}, 2)
	a.Behave(func(b *sandbox.Behavior) {
		b.Suspended = ids[44:]
		b.AccountNames = map[string]string{ids[0]: "platform"}
	})
	var listed []string
	pages := organizations.NewListAccountsPaginator(organizations.NewFromConfig(a.config), nil)
	for pages.HasMorePages() {
		page, err := pages.NextPage(t.Context())
		a.check(err)
		for _, each := range page.Accounts {
			listed = append(listed, fmt.Sprintf("%s %s %s", *each.Id, *each.Name, each.State))
		}
	}
	equal(t, "pages", len(a.Calls("ListAccounts")), 3)
	equal(t, "first", listed[0], "111111111111 platform ACTIVE")
	equal(t, "last", listed[44], "111111111155 account-111111111155 SUSPENDED")
	equal(t, "a role in an active account", a.assume(ids[1]), ok)
	equal(t, "a role in a suspended account", a.assume(ids[44]), "AccessDenied")
	equal(t, "filled", len(a.in(ids[7], "us-east-2").list()), 2)

	member := organizations.NewFromConfig(a.as(ids[1]).config)
	equal(t, "a member's listing", outcome(member.ListAccounts(t.Context(), nil)), "AccessDeniedException")
	described, err := member.DescribeOrganization(t.Context(), nil)
	a.check(err)
	equal(t, "management account", *described.Organization.MasterAccountId, ids[0])
	outsider := organizations.NewFromConfig(a.as(testenv.Outsider).config)
	equal(t, "an outsider", outcome(outsider.ListAccounts(t.Context(), nil)), "AWSOrganizationsNotInUseException")

	regions, err := a.ec2.DescribeRegions(t.Context(), nil)
	a.check(err)
	equal(t, "regions", *regions.Regions[0].RegionName+" "+*regions.Regions[1].RegionName, "eu-west-1 us-east-2")
}

func TestSavingsPlansRetire(t *testing.T) {
	a := newAccount(t, sandbox.Behavior{MaxPageSize: 1})
	a.AddSavingsPlan(sandbox.SavingsPlan{Account: testenv.Production, Hourly: 10, Years: 3})
	a.AddSavingsPlan(sandbox.SavingsPlan{
		Account: testenv.Production, Hourly: 2, Upfront: 8760, Family: "p5", Region: "us-west-2",
	})
	a.AddSavingsPlan(sandbox.SavingsPlan{Account: testenv.Staging, Hourly: 1})
	active := func() (listed []string) {
		in := &savingsplans.DescribeSavingsPlansInput{States: []plantypes.SavingsPlanState{"active"}}
		for more := true; more; more = in.NextToken != nil {
			out, err := savingsplans.NewFromConfig(a.config).DescribeSavingsPlans(t.Context(), in)
			a.check(err)
			for _, p := range out.SavingsPlans {
				listed = append(listed, fmt.Sprintf("%s %s %s %s %s", p.SavingsPlanType, aws.ToString(p.Region),
					*p.Commitment, p.PaymentOption, *p.RecurringPaymentAmount))
			}
			in.NextToken = out.NextToken
		}
		return listed
	}
	const compute = "Compute  10.00000000 No Upfront 10.00000000"
	equalLists(t, "now", active(), compute, "EC2Instance us-west-2 2.00000000 Partial Upfront 1.00000000")
	a.Advance(365 * day)
	equalLists(t, "a year on", active(), compute)
}

func TestReservedInstancesAreZonalOrRegional(t *testing.T) {
	a := fleet(t)
	describe := func(account, region string) (listed []string) {
		in := &ec2.DescribeReservedInstancesInput{Filters: []types.Filter{filter("state", "active")}}
		out, err := a.in(account, region).ec2.DescribeReservedInstances(t.Context(), in)
		a.check(err)
		for _, r := range out.ReservedInstances {
			listed = append(listed, fmt.Sprintf("%d %s, %s %s, $%v + $%v", *r.InstanceCount, r.InstanceType,
				r.Scope, aws.ToString(r.AvailabilityZoneId), *r.FixedPrice, *r.RecurringCharges[0].Amount))
		}
		return listed
	}
	equalLists(t, "zonal", describe("222222222222", "us-east-1"), "2 g5.xlarge, Availability Zone use1-az1, $0 + $0.76")
	equalLists(t, "regional", describe("444444444444", "us-east-1"), "4 m7i.4xlarge, Region , $13140 + $1.5")
	equalLists(t, "another region", describe("444444444444", "us-west-2"))
}

func TestFaultsNarrowToAnAccountAndARegion(t *testing.T) {
	a := plain(t)
	listing := func(account, region string) string { return outcome(a.in(account, region).tryGet()) }
	equal(t, "control", a.control("faults", `[
		{"kind": "deny", "times": -1, "account": "222222222222"},
		{"kind": "throttle", "times": -1, "account": "333333333333", "region": "us-east-1"}]`), http.StatusOK)

	equal(t, "another account", listing(testenv.Production, "us-east-1"), ok)
	equal(t, "the account", listing(testenv.Staging, "us-west-2"), "UnauthorizedOperation")
	equal(t, "a role in it", a.assume(testenv.Staging), "AccessDenied")
	equal(t, "the region", listing(testenv.Research, "us-east-1"), "RequestLimitExceeded")
	equal(t, "another region", listing(testenv.Research, "us-west-2"), ok)
	equal(t, "a role, which has no region", a.assume(testenv.Research), ok)
	equal(t, "a short ID", a.control("faults", `[{"kind": "deny", "account": "2222"}]`), http.StatusBadRequest)
}

func TestLatencyDoesNotHoldTheLock(t *testing.T) {
	a := newAccount(t, sandbox.Behavior{LatencyMS: int(time.Hour.Milliseconds())})
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	slow := make(chan string)
	go func() { slow <- outcome(a.ec2.DescribeRegions(ctx, nil)) }()
	equal(t, "a delayed call", <-slow, "no reply")
	equal(t, "control", a.control("behavior", `{"latency_ms": 0}`), http.StatusOK)
	equal(t, "the next call", outcome(a.tryGet()), ok)
	equal(t, "calls that arrived", len(a.Calls()), 1)
}

func TestDeleteTagsWithNoKeysDeletesTheUsers(t *testing.T) {
	a := plain(t)
	id := a.create(starting(10*day), tagged(tag("team", "serving"), tag("Name", "x")))
	a.must(outcome(a.ec2.DeleteTags(t.Context(), &ec2.DeleteTagsInput{Resources: []string{id}})))
	equal(t, "tags", fmt.Sprint(tagsOf(a.get(id))), "map[aws:ec2capacityreservation:incrementalRequestedQuantity:8]")
}

func (a *account) usageExport() [][]string {
	reply, err := a.server.Client().Get(a.URL + "/_sandbox/usage.csv")
	a.check(err)
	defer reply.Body.Close()
	rows, err := csv.NewReader(reply.Body).ReadAll()
	a.check(err)
	return rows
}

func TestFleetUsageCoversWhatIsHeld(t *testing.T) {
	a := fleet(t)
	rows := a.usageExport()
	equalLists(t, "header", rows[0], "time", "account", "region", "instance_type", "instances")
	equal(t, "first hour", rows[1][0], "2026-11-01T15:00:00Z")
	equal(t, "last hour", rows[len(rows)-1][0], "2027-02-14T14:00:00Z")

	hourly := map[string]map[string]int{}
	for _, row := range rows[1:] {
		pool := row[2] + " " + row[3]
		if hourly[pool] == nil {
			hourly[pool] = map[string]int{}
		}
		instances, err := strconv.Atoi(row[4])
		a.check(err)
		hourly[pool][row[0]] += instances
	}
	// The Reserved Instances are no reservations, so Holdings leaves them out.
	held := map[string]int{"us-east-1 g5.xlarge": 2, "us-east-1 m7i.4xlarge": 4}
	for _, h := range a.Live() {
		held[h.Region+" "+h.InstanceType] += max(h.Total, h.Wanted)
	}
	for pool, count := range held {
		floor := slices.Min(slices.Collect(maps.Values(hourly[pool])))
		if floor < count {
			t.Errorf("%s holds %d, above its floor of %d", pool, count, floor)
		}
	}

	a.Advance(day)
	later := a.usageExport()
	rowsADay := (len(rows) - 1) / 105
	equal(t, "a later export agrees", fmt.Sprint(later[1:len(later)-rowsADay]) == fmt.Sprint(rows[1+rowsADay:]), true)
}

func TestFleetIsSeenFromEachAccount(t *testing.T) {
	a := fleet(t)
	shared := a.list(filter("tag:Name", "shared inference"))[0]
	equal(t, "who pays", *a.as(testenv.Staging).get(shared).UnusedReservationBillingOwnerId, testenv.Staging)
	usage, err := a.ec2.GetCapacityReservationUsage(t.Context(),
		&ec2.GetCapacityReservationUsageInput{CapacityReservationId: &shared})
	a.check(err)
	var users []string
	for _, each := range usage.InstanceUsages {
		users = append(users, fmt.Sprint(*each.AccountId, " ", *each.UsedInstanceCount))
	}
	equalLists(t, "users", users, "111111111111 1", "222222222222 3")
	equalLists(t, "research's slice", a.as(testenv.Research).list(), a.list(filter("tag:capacity:slice", "research"))...)

	manager, err := a.ec2.GetCapacityManagerAttributes(t.Context(), nil)
	a.check(err)
	equal(t, "Capacity Manager covers the organization", *manager.OrganizationsAccess, true)
	end := manager.LatestDatapointTimestamp.Add(time.Hour)
	data, err := a.ec2.GetCapacityManagerMetricData(t.Context(), &ec2.GetCapacityManagerMetricDataInput{
		StartTime: manager.LatestDatapointTimestamp, EndTime: &end, Period: new(int32(3600)),
		MetricNames: []types.Metric{"reserved-total-usage-hrs-inst", "unreserved-total-usage-hrs-inst"},
		GroupBy:     []types.GroupBy{"resource-region", "instance-type"},
	})
	a.check(err)
	managed, exported := map[string]int{}, map[string]int{}
	for _, point := range data.MetricDataResults {
		managed[*point.Dimension.ResourceRegion+*point.Dimension.InstanceType] += int(*point.MetricValues[0].Value)
	}
	for _, row := range a.usageExport() {
		if row[0] == manager.LatestDatapointTimestamp.Format(time.RFC3339) {
			instances, _ := strconv.Atoi(row[4])
			exported[row[2]+row[3]] += instances
		}
	}
	equal(t, "Capacity Manager's last hour", fmt.Sprint(managed), fmt.Sprint(exported))
}
