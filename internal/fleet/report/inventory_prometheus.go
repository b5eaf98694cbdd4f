package report

import (
	_ "embed"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/expfmt"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

//go:embed alerts.yaml
var alertRules string

// AlertRules is a Prometheus rule file for the metrics of InventoryPrometheus.
func AlertRules() string { return alertRules }

// InventoryPrometheus writes gauges in Prometheus's text format. What is not known has no sample.
func InventoryPrometheus(w io.Writer, inv inventory.Inventory) error {
	r := inventoryReport{inv}
	m := metrics{registry: prometheus.NewRegistry()}
	m.addTotals(r)
	m.addGaps(r)
	m.addHoldings(r)
	m.addDescriptions(r)
	m.addReservations(r)
	gathered, err := m.registry.Gather()
	if err != nil {
		return err
	}
	for _, metric := range gathered {
		_, err := expfmt.MetricFamilyToText(w, metric)
		if err != nil {
			return err
		}
	}
	return nil
}

type metrics struct{ registry *prometheus.Registry }

type gauge struct{ vector *prometheus.GaugeVec }

func (m metrics) gauge(name, help string, labels ...string) gauge {
	vector := prometheus.NewGaugeVec(prometheus.GaugeOpts{Namespace: "capacity", Name: name, Help: help}, labels)
	m.registry.MustRegister(vector)
	return gauge{vector}
}

// set also mends invalid UTF-8, which would make Prometheus refuse the whole file.
func (g gauge) set(value float64, labels ...string) {
	g.vector.WithLabelValues(escaped(labels, words.OneLine)...).Set(value)
}

func (g gauge) setFigure(f figure, labels ...string) {
	if !f.isUnknown() {
		g.set(f.value, labels...)
	}
}

func (g gauge) setDollars(dollars *float64, labels ...string) {
	if dollars != nil {
		g.set(*dollars, labels...)
	}
}

func (g gauge) setTime(at *time.Time, labels ...string) {
	if at != nil {
		g.set(float64(at.Unix()), labels...)
	}
}

func (g gauge) setTruth(isTrue bool, labels ...string) {
	value := 0.0
	if isTrue {
		value = 1
	}
	g.set(value, labels...)
}

// sumGauges are the figures of a total, for the whole inventory or for each group.
type sumGauges struct{ cost, idleCost, commitment, complete gauge }

func (m metrics) sumGauges(prefix string, labels ...string) sumGauges {
	return sumGauges{
		cost:     m.gauge(prefix+"_monthly_cost_dollars", "What capacity bills a month, before discounts.", labels...),
		idleCost: m.gauge(prefix+"_idle_monthly_cost_dollars", "The part of the cost for idle slots.", labels...),
		commitment: m.gauge(prefix+"_monthly_commitment_dollars",
			"What Savings Plans and Reserved Instances cost a month.", labels...),
		complete: m.gauge(prefix+"_complete",
			"0 if a gap or a missing price makes the sums lower bounds, otherwise 1.", labels...),
	}
}

func (g sumGauges) set(s sums, labels ...string) {
	g.cost.setFigure(s.cost, labels...)
	g.idleCost.setFigure(s.idleCost, labels...)
	g.commitment.setFigure(s.commitment, labels...)
	g.complete.setTruth(!s.isPartial(), labels...)
}

func (m metrics) addTotals(r inventoryReport) {
	m.gauge("inventory_timestamp_seconds", "When the reading began.").setTime(&r.MeasuredAt)
	m.gauge("inventory_unpriced_holdings", "Holdings that the sums leave out.").set(float64(r.Unpriced))
	m.sumGauges("inventory").set(r.overall())
	groups := m.sumGauges("group", "group_by", "group")
	for _, s := range r.groups() {
		groups.set(s, r.GroupBy, s.group)
	}
}

func (m metrics) addGaps(r inventoryReport) {
	m.gauge("inventory_gaps", "How many things could not be read.").set(float64(len(r.Gaps)))
	each := m.gauge("inventory_gap", "1 for what could not be read. No account or no region stands for all.",
		"account", "region", "subject", "cause")
	for _, gap := range r.Gaps {
		each.set(1, gap.Account, gap.Region, string(gap.Subject), gap.Cause)
	}
	read := m.gauge("inventory_reservations_read", "1 if the account's reservations in the region were read, else 0.",
		"account", "region")
	for _, account := range r.Accounts {
		ofAccount := gaps(r.Gaps).in(account, "")
		for _, region := range r.Regions {
			read.setTruth(!ofAccount.in("", region).hide(inventory.Reservations), account, region)
		}
	}
}

// identityLabels never change while a holding lasts, so its series do not break at a rename or a change of state.
var identityLabels = []string{"id", "account", "region", "instance_type"}

func identity(h inventory.Holding, more ...string) []string {
	return append([]string{h.ID, h.Account, h.Region, h.InstanceType}, more...)
}

func (m metrics) holdingGauge(name, help string, more ...string) gauge {
	return m.gauge(name, help, slices.Concat(identityLabels, more)...)
}

func (m metrics) addHoldings(r inventoryReport) {
	var (
		count = m.holdingGauge("holding_instances", "Instances, delivered or not, without its slices and its loan.")
		ready = m.holdingGauge("holding_held_instances", "Instances that could run in it now.")
		idle  = m.holdingGauge("holding_idle_instances", "Slots that are billed and empty.")
		late  = m.holdingGauge("holding_undelivered_instances", "Instances that are due and not delivered.")
		used  = m.holdingGauge("holding_used_instances", "Instances that an account runs in it.", "used_by")

		cost       = m.holdingGauge("holding_monthly_cost_dollars", "What it bills a month, before discounts.")
		idleCost   = m.holdingGauge("holding_idle_monthly_cost_dollars", "The part of the cost for idle slots.")
		commitment = m.holdingGauge("holding_monthly_commitment_dollars", "What a discount costs a month.")

		start     = m.holdingGauge("holding_start_timestamp_seconds", "When it starts.")
		end       = m.holdingGauge("holding_end_timestamp_seconds", "When it ends.")
		committed = m.holdingGauge("holding_commitment_end_timestamp_seconds", "When its commitment ends.")
	)
	for _, h := range r.Holdings {
		labels := identity(h)
		start.setTime(h.Start, labels...)
		end.setTime(h.End, labels...)
		committed.setTime(h.CommitmentEnd, labels...)
		if h.ReservesCapacity {
			count.set(float64(h.Count), labels...)
			ready.set(float64(held(h)), labels...)
			cost.setDollars(h.MonthlyCost, labels...)
		}
		if isDiscount(h) {
			commitment.set(h.MonthlyCommitment, labels...)
			continue
		}
		idle.set(float64(h.Idle), labels...)
		idleCost.setDollars(h.IdleMonthlyCost, labels...)
		late.set(float64(h.Undelivered), labels...)
		for _, user := range h.UsedBy {
			used.set(float64(user.Count), identity(h, user.Account)...)
		}
		if unattributed(h) > 0 {
			used.set(float64(unattributed(h)), identity(h, unknown)...)
		}
	}
}

// addDescriptions gives a tag's key as a label's value. As names of labels, cost-center and cost_center would collide.
func (m metrics) addDescriptions(r inventoryReport) {
	info := m.holdingGauge("holding_info", "1, with what describes a holding. Join it on id.",
		"name", "kind", "state", "source_id", "availability_zone_id", "idle_billed_to")
	tag := m.gauge("holding_tag", "1 for each tag of a holding, or else of its source. Join it on id.",
		"id", "key", "value")
	tagsOf := r.CountedTags()
	for _, h := range r.Holdings {
		info.set(1, identity(h, h.Name, string(h.Kind), h.State, h.SourceID, h.ZoneID, h.IdleBilledTo)...)
		for key, value := range tagsOf[h.ID] {
			tag.set(1, h.ID, key, value)
		}
	}
	account := m.gauge("account_info", "1, with an account's name in its organization.", "account", "account_name")
	for id, name := range r.AccountNames {
		account.set(1, id, name)
	}
	inactive := m.gauge("account_inactive", "1 for an account that is suspended, closed or not yet active.", "account")
	for _, id := range r.InactiveAccounts {
		inactive.set(1, id)
	}
}

// addReservations sums each source with its slices and loans. Splitting, merging and lending leave that sum as it is.
func (m metrics) addReservations(r inventoryReport) {
	total := m.holdingGauge("reservation_held_instances",
		"Instances that could run now in a reservation, its slices and its loans.", "shared_in")
	for _, f := range families(slices.DeleteFunc(slices.Clone(r.Holdings), isDiscount)) {
		source := f.members[0].Holding
		source.ID = f.sourceID
		isSharedIn := r.isSharedIn(source)
		// While the owner cannot be read, another account's view of a share may lack some of the slices.
		if !isSharedIn && gaps(r.Gaps).in(source.Account, source.Region).hide(inventory.Reservations) {
			continue
		}
		instances := 0
		for _, member := range f.members {
			instances += held(member.Holding)
		}
		total.set(float64(instances), identity(source, strconv.FormatBool(isSharedIn))...)
	}
}
