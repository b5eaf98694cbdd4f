package sandbox_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

const (
	exceeded   = "ReservationCapacityExceeded"
	noCapacity = "InsufficientInstanceCapacity"
)

type runInput = ec2.RunInstancesInput

// tryRun launches one m7i.xlarge, unless the changes say otherwise.
func (a *account) tryRun(changes ...func(*runInput)) (*ec2.RunInstancesOutput, error) {
	in := &runInput{ImageId: new(image), InstanceType: "m7i.xlarge", MinCount: new(int32(1)), MaxCount: new(int32(1))}
	for _, change := range changes {
		change(in)
	}
	return a.ec2.RunInstances(a.t.Context(), in)
}

func (a *account) terminate(id string) {
	a.t.Helper()
	a.must(outcome(a.ec2.TerminateInstances(a.t.Context(), &ec2.TerminateInstancesInput{InstanceIds: []string{id}})))
}

func aimed(target launchTarget) func(*runInput) {
	return func(in *runInput) { in.CapacityReservationSpecification = &target }
}

func placed(placement types.Placement) func(*runInput) {
	return func(in *runInput) { in.Placement = &placement }
}

func inMarket(market types.MarketType) func(*runInput) {
	return func(in *runInput) { in.InstanceMarketOptions = &types.InstanceMarketOptionsRequest{MarketType: market} }
}

func TestALaunchLandsOnlyInAReservationThatMatches(t *testing.T) {
	windows := func(in *createInput) { in.InstancePlatform = "Windows" }
	for reason, each := range map[string]struct {
		reserve option
		match   func(*runInput)
	}{
		"instance type":   {ofType("g5.xlarge"), func(in *runInput) { in.InstanceType = "g5.xlarge" }},
		"zone":            {inZone("use1-az2"), placed(types.Placement{AvailabilityZoneId: new("use1-az2")})},
		"platform":        {windows, func(in *runInput) { in.ImageId = new("ami-windows") }},
		"tenancy":         {dedicated, placed(types.Placement{Tenancy: "dedicated"})},
		"placement group": {inPlacementGroup, placed(types.Placement{GroupName: new("near")})},
	} {
		t.Run(reason, func(t *testing.T) {
			a := newAccount(t, sandbox.Behavior{ImagePlatforms: map[string]string{"ami-windows": "Windows"}})
			near := &ec2.CreatePlacementGroupInput{GroupName: new("near"), Strategy: "cluster"}
			a.must(outcome(a.ec2.CreatePlacementGroup(t.Context(), near)))
			id, group := a.create(each.reserve), a.group("pool")
			a.join(group, id)
			usual := placed(types.Placement{AvailabilityZone: new("us-east-1a")})

			_, err := a.tryRun(usual, aimed(intoReservation(id)))
			if outcome(0, err) != exceeded || !strings.Contains(err.Error(), reason) {
				t.Errorf("a launch by ID gave %v", err)
			}
			a.must(outcome(a.tryRun(usual, aimed(intoGroup(group)))))
			a.must(outcome(a.tryRun(usual)))
			a.must(a.resize(id, 9))
			equal(t, "used by launches that differ", a.used(id), 0)

			for _, target := range []launchTarget{intoReservation(id), intoGroup(group), {}} {
				a.must(outcome(a.tryRun(usual, each.match, aimed(target))))
			}
			equal(t, "used by launches that match", a.used(id), 3)
		})
	}
}

func TestAGroupsOnDemandInstancesMoveIntoNewCapacity(t *testing.T) {
	a := plain(t)
	group := a.group("pool")
	a.must(outcome(a.tryRun(aimed(intoGroup(group)), inMarket("spot"))))
	a.must(a.launch(3, intoGroup(group)))
	id := a.create(count(2), targeted)
	equal(t, "before it joins", a.used(id), 0)
	a.join(group, id)
	equal(t, "once it has joined", a.used(id), 2)
	a.must(a.resize(id, 5))
	equal(t, "once it has grown", a.used(id), 3)
}

func TestSpotNeverUsesAReservation(t *testing.T) {
	a := plain(t)
	id := a.create()
	a.must(outcome(a.tryRun(inMarket("spot"))))
	a.must(outcome(a.tryRun(inMarket("spot"), aimed(intoReservation(id)))))
	a.must(a.resize(id, 9))
	equal(t, "used", a.used(id), 0)
}

func TestBlocksAndLoansNeedTheirMarketType(t *testing.T) {
	for market, buy := range map[types.MarketType]func(*account) string{
		"capacity-block":                     (*account).activeBlock,
		"interruptible-capacity-reservation": func(a *account) string { return a.loanOf(a.create(), 2) },
	} {
		a := plain(t)
		id := buy(a)
		sameType := func(in *runInput) { in.InstanceType = types.InstanceType(*a.get(id).InstanceType) }
		equal(t, "with none", outcome(a.tryRun(sameType, aimed(intoReservation(id)))), exceeded)
		equal(t, "with no target", outcome(a.tryRun(sameType, inMarket(market))), exceeded)
		out, err := a.tryRun(sameType, aimed(intoReservation(id)), inMarket(market))
		a.check(err)
		equal(t, "where it landed", aws.ToString(out.Instances[0].CapacityReservationId), id)
		if end := a.get(id).EndDate; end != nil {
			a.Advance(end.Sub(a.Now()) - 30*time.Minute)
			late := outcome(a.tryRun(sameType, aimed(intoReservation(id)), inMarket(market)))
			equal(t, "in a block's last half hour", late, exceeded)
		}
	}
}

func TestALaunchTakesUpToItsMostAndOnceForAToken(t *testing.T) {
	a := plain(t)
	id := a.create(count(3), targeted)
	twoToFive := func(in *runInput) { in.MinCount, in.MaxCount, in.ClientToken = new(int32(2)), new(int32(5)), new("t") }
	for range 2 {
		out, err := a.tryRun(twoToFive, aimed(intoReservation(id)))
		a.check(err)
		equal(t, "launched", len(out.Instances), 3)
	}
	equal(t, "running", a.running(), 3)
}

func TestFiniteCapacityIsDrawnOnAndGivenBack(t *testing.T) {
	a := plain(t)
	stock := func(entries string) int { return a.control("behavior", `{"capacity": [`+entries+`]}`) }
	equal(t, "status", stock(`{"instance_type": "m7i.xlarge", "zone": "use1-az1", "instances": 5}`), http.StatusOK)
	equal(t, "too many", outcome(a.tryCreate(count(6))), noCapacity)
	first := a.create(count(3), targeted)
	equal(t, "growing too far", a.resize(first, 6), noCapacity)
	a.must(a.resize(first, 5))
	equal(t, "another, with none left", outcome(a.tryCreate(count(1))), noCapacity)
	inFirstZone := placed(types.Placement{AvailabilityZoneId: new("use1-az1")})
	equal(t, "On-Demand, with none left", outcome(a.tryRun(inFirstZone)), noCapacity)
	equal(t, "On-Demand, in any zone", outcome(a.tryRun()), ok)
	a.must(a.resize(first, 4))
	second := a.create(count(1))
	a.must(a.cancel(first))
	a.must(a.resize(second, 5))

	// The new entry has no zone, and must not keep the old one's.
	stock(`{"instance_type": "m7i.xlarge", "instances": 2}`)
	equal(t, "in another zone", outcome(a.tryCreate(count(3), inZone("use1-az3"))), noCapacity)
	equal(t, "a shrink that stays above the capacity", a.resize(second, 4), ok)
	stock(`{"instance_type": "m7i.xlarge", "instances": 7}`)
	equal(t, "growing into new stock", a.resize(second, 7), ok)

	for _, entry := range []string{
		`{"instance_type": "m7i.xlarge", "zone": "us-east-1a", "instances": 1}`,
		`{"instance_type": "m7i", "instances": 1}`,
		`{"instance_type": "m7i.xlarge", "instances": -1}`,
		`{"instance_type": "m7i.xlarge", "count": 1}`,
	} {
		equal(t, entry, stock(entry), http.StatusBadRequest)
	}
}
