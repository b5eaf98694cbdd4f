package sandbox

import (
	"encoding/csv"
	"math"
	"net/http"
	"strconv"
	"time"
)

// exportedHours is how far back the generated usage goes.
const exportedHours = 105 * 24

// demand is the generated usage of one instance type, by one account in one region.
type demand struct {
	account, region, instanceType string
	// least is what runs at night. On a weekday afternoon up to swing more run.
	least, swing int
	// reserved is how many of them run in reservations.
	reserved int
}

// fleetDemands gives each pool of the fleet scenario a floor that covers all that is held in it.
func fleetDemands(running []*instance) []demand {
	demands := []demand{
		{account: platformAccount, region: east, instanceType: "p5.48xlarge", least: 5, swing: 3},
		{account: servingAccount, region: east, instanceType: "p5.48xlarge", least: 3, swing: 4},
		{account: platformAccount, region: east, instanceType: "p5en.48xlarge", least: 2},
		{account: platformAccount, region: east, instanceType: "p4d.24xlarge", least: 3, swing: 1},
		{account: researchAccount, region: east, instanceType: "p4d.24xlarge", least: 3, swing: 4},
		{account: analyticsAccount, region: east, instanceType: "p4d.24xlarge", least: 2, swing: 2},
		{account: platformAccount, region: east, instanceType: "g5.12xlarge", least: 4, swing: 3},
		{account: platformAccount, region: east, instanceType: "g5.xlarge", least: 8, swing: 12},
		{account: servingAccount, region: east, instanceType: "g5.xlarge", least: 3, swing: 5},
		{account: platformAccount, region: east, instanceType: "g6.4xlarge", least: 12, swing: 9},
		{account: platformAccount, region: east, instanceType: "g6.12xlarge", least: 3, swing: 2},
		{account: platformAccount, region: east, instanceType: "g6e.12xlarge", least: 2, swing: 1},
		{account: servingAccount, region: east, instanceType: "g6e.12xlarge", least: 5, swing: 6},
		{account: analyticsAccount, region: east, instanceType: "m7i.4xlarge", least: 10, swing: 14},
		{account: platformAccount, region: west, instanceType: "g5.12xlarge", least: 8, swing: 4},
		{account: platformAccount, region: west, instanceType: "g6.4xlarge", least: 3, swing: 2},
		{account: platformAccount, region: west, instanceType: "p5.48xlarge", least: 3, swing: 1},
		{account: servingAccount, region: west, instanceType: "g6e.12xlarge", least: 5, swing: 5},
		{account: researchAccount, region: west, instanceType: "p4d.24xlarge", least: 2, swing: 3},
	}
	for n, d := range demands {
		for _, i := range running {
			if i.in != nil && i.owner == d.account && i.region == d.region && i.instanceType == d.instanceType {
				demands[n].reserved++
			}
		}
	}
	return demands
}

// tutorial is one team that uses GPUs on demand, and holds nothing yet.
func (st stage) tutorial() {
	st.box.demands = []demand{
		{account: scenarioAccount, region: scenarioRegion, instanceType: "p5.48xlarge", least: 4, swing: 5},
	}
}

// at depends on the hour alone, so that a later export agrees with an earlier one.
func (d demand) at(hour time.Time) int {
	// The working day is that of the Americas: it starts at 12:00 UTC, and lasts 14 hours.
	local := hour.Add(-12 * time.Hour)
	busy := max(0, math.Sin(math.Pi*float64(local.Hour())/14))
	if local.Weekday() == time.Saturday || local.Weekday() == time.Sunday {
		busy *= 0.4
	}
	// Some days are busier than others.
	busy *= 0.8 + 0.05*float64((local.YearDay()*7+d.least)%5)
	return d.least + int(math.Round(busy*float64(d.swing)))
}

// pastHours are the starts of the exported hours. The last is the latest that is over.
func pastHours(now time.Time) []time.Time {
	hours := make([]time.Time, exportedHours)
	for i := range hours {
		hours[i] = now.Truncate(time.Hour).Add(time.Duration(i-exportedHours) * time.Hour)
	}
	return hours
}

func (s *Sandbox) serveUsage(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	demands, now := s.demands, s.now()
	s.mu.Unlock()
	if len(demands) == 0 {
		http.Error(w, "This scenario has no usage: start the sandbox with --scenario tutorial or fleet.", http.StatusNotFound)
		return
	}
	rows := [][]string{{"time", "account", "region", "instance_type", "instances"}}
	for _, hour := range pastHours(now) {
		when := hour.Format(time.RFC3339)
		for _, d := range demands {
			rows = append(rows, []string{when, d.account, d.region, d.instanceType, strconv.Itoa(d.at(hour))})
		}
	}
	w.Header().Set("Content-Type", "text/csv")
	_ = csv.NewWriter(w).WriteAll(rows)
}

// demandMetrics is the export as Capacity Manager has it.
func (s *Sandbox) demandMetrics(now time.Time) []Metric {
	var metrics []Metric
	for _, d := range s.demands {
		dimensions := map[string]string{
			"account-id": d.account, "resource-region": d.region, "instance-type": d.instanceType,
		}
		reserved := Metric{Namespace: capacityManager, Name: "reserved-total-usage-hrs-inst", Dimensions: dimensions}
		others := Metric{Namespace: capacityManager, Name: "unreserved-total-usage-hrs-inst", Dimensions: dimensions}
		for _, hour := range pastHours(now) {
			at := float64(hour.Unix())
			reserved.Samples = append(reserved.Samples, [2]float64{at, float64(d.reserved)})
			others.Samples = append(others.Samples, [2]float64{at, float64(d.at(hour) - d.reserved)})
		}
		metrics = append(metrics, reserved, others)
	}
	return metrics
}
