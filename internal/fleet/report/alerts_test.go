package report_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func promtool(t *testing.T, input string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Tool(t, "promtool"), args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Errorf("promtool %v: %v\n%s", args, err, out)
	}
}

func saved(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	err := os.WriteFile(path, []byte(content), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestPromtoolTakesTheMetricsAndTheRules(t *testing.T) {
	for _, inv := range []inventory.Inventory{{}, sample(t), withText(sample(t), strings.Join(awkwardTexts, ""))} {
		promtool(t, rendered(t, report.InventoryPrometheus, inv), "check", "metrics")
	}
	promtool(t, "", "check", "rules", saved(t, "rules.yaml", report.AlertRules()))
}

// hour is on promtool's clock, which starts in 1970.
func hour(n int) *time.Time { return new(time.Unix(int64(n)*3600, 0)) }

const (
	owner    = testenv.Production
	consumer = testenv.Staging
)

// calmFleet raises no alert.
func calmFleet() inventory.Inventory {
	holding := func(id, account string, kind inventory.Kind, source string, count int) inventory.Holding {
		return inventory.Holding{
			ID: id, Account: account, Region: "us-east-1", Kind: kind, State: "active", SourceID: source,
			InstanceType: "p5.48xlarge", ReservesCapacity: true, Count: count,
		}
	}
	return inventory.Inventory{
		Accounts: []string{owner, consumer},
		Regions:  []string{"us-east-1", "us-west-2"},
		Holdings: []inventory.Holding{
			holding("source", owner, inventory.Immediate, "", 6),
			holding("slice", owner, inventory.Slice, "source", 3),
			holding("loan", owner, inventory.Loan, "source", 1),
			holding("plain", owner, inventory.Immediate, "", 4),
			holding("shared-in", testenv.Outsider, inventory.Immediate, "", 2),
		},
	}
}

type edit func(*inventory.Inventory)

func change(id string, apply func(*inventory.Holding)) edit {
	return func(inv *inventory.Inventory) {
		apply(&inv.Holdings[slices.IndexFunc(inv.Holdings, func(h inventory.Holding) bool { return h.ID == id })])
	}
}

func resize(id string, count int) edit {
	return change(id, func(h *inventory.Holding) { h.Count = count })
}

func endAt(id string, at int) edit {
	return change(id, func(h *inventory.Holding) { h.End = hour(at) })
}

func plainBecomes(state string) edit {
	return change("plain", func(h *inventory.Holding) { h.State = state })
}

func remove(ids ...string) edit {
	return func(inv *inventory.Inventory) {
		inv.Holdings = slices.DeleteFunc(inv.Holdings, func(h inventory.Holding) bool {
			return slices.Contains(ids, h.ID)
		})
	}
}

func addGap(account, region string, subject inventory.Subject) edit {
	return func(inv *inventory.Inventory) {
		inv.Gaps = append(inv.Gaps, inventory.Gap{Account: account, Region: region, Subject: subject, Cause: "denied"})
	}
}

// stage is an hour of inventories: the calm fleet with some edits, and the alerts that fire by the hour's end.
type stage struct {
	edits []edit
	// firing has the name of each alert, and then the ID that it is about, if any.
	firing []string
	// isDown is true if Prometheus scrapes nothing.
	isDown bool
}

func after(edits ...edit) stage { return stage{edits: edits} }

func (s stage) fires(alerts ...string) stage {
	s.firing = alerts
	return s
}

func alertStories() map[string][]stage {
	calm := after()
	ownerIsHidden := after(remove("source", "slice", "loan", "plain"), addGap(owner, "", inventory.Everything))
	// A consumer sees none of the owner's tags, so a slice looks like any other reservation.
	untag := change("slice", func(h *inventory.Holding) { h.Kind, h.SourceID = inventory.Immediate, "" })
	idle := after(change("plain", func(h *inventory.Holding) { h.Idle = 1 }))
	frozen := after(func(inv *inventory.Inventory) { inv.MeasuredAt = *hour(0) })
	down := stage{isDown: true}.fires("CapacityInventoryStale")
	dropOwner := func(inv *inventory.Inventory) { inv.Accounts = []string{consumer} }
	ownerIsLeftOut := after(remove("source", "slice", "loan", "plain"), dropOwner)
	emptyAccountIsLeftOut := after(func(inv *inventory.Inventory) { inv.Accounts = []string{owner} })
	regionIsHidden := after(remove("source", "slice", "loan", "plain"),
		addGap(owner, "us-east-1", inventory.Reservations))
	// With no account reached, no region is known either.
	allIsHidden := after(func(inv *inventory.Inventory) { inv.Holdings, inv.Regions = nil, nil },
		addGap(owner, "", inventory.Everything), addGap(consumer, "", inventory.Everything))
	rename := change("plain", func(h *inventory.Holding) { h.Name, h.Tags = "new", map[string]string{"team": "a"} })
	return map[string][]stage{
		"it shrinks, and is restored": {calm, after(resize("plain", 3)).fires("CapacityLost plain"), calm},
		"it vanishes":                 {calm, after(remove("plain")).fires("CapacityLost plain")},
		"its slice vanishes":          {calm, after(remove("slice")).fires("CapacityLost source")},
		"it is being cancelled":       {calm, after(plainBecomes("cancelling")).fires("CapacityLost plain")},
		"a share is taken away":       {calm, after(remove("shared-in")).fires("CapacityLost shared-in")},
		"it becomes unavailable": {
			calm,
			after(plainBecomes("unavailable")).fires("CapacityLost plain"),
			after(plainBecomes("unavailable")).fires("CapacityLost plain", "CapacityNotDelivered plain"),
		},
		"it vanishes before its end": {after(endAt("plain", 999)), after(remove("plain")).fires("CapacityLost plain")},
		"it shrinks while another grows": {
			calm, after(resize("plain", 3), resize("source", 7)).fires("CapacityLost plain"),
		},
		"it vanishes beside a gap that does not hide it": {calm, after(remove("plain"),
			addGap(consumer, "", inventory.Everything), addGap(owner, "us-west-2", inventory.Reservations),
			addGap(owner, "", inventory.SavingsPlans)).fires("CapacityLost plain"),
		},
		"it vanishes during a gap": {calm, ownerIsHidden, after(remove("plain")).fires("CapacityLost plain")},

		"a gap comes and goes": {calm, ownerIsHidden, ownerIsHidden, ownerIsHidden.fires("CapacityInventoryGap"), calm},
		"a gap changes its subject and region": {
			calm, ownerIsHidden, regionIsHidden, ownerIsHidden.fires("CapacityInventoryGap"),
			regionIsHidden.fires("CapacityInventoryGap"), calm,
		},
		"an account is suspended": {
			calm, ownerIsLeftOut, ownerIsLeftOut.fires("CapacityAccountGone"), calm,
		},
		"an account that held nothing is closed": {calm, emptyAccountIsLeftOut, emptyAccountIsLeftOut},
		"no account can be read":                 {calm, allIsHidden, allIsHidden},
		"a gap hides a share": {
			calm, after(remove("shared-in"), addGap(consumer, "us-east-1", inventory.Reservations)),
		},
		"a gap leaves only a shared slice in sight": {
			calm, after(remove("source", "loan", "plain"), untag, addGap(owner, "", inventory.Everything)), calm,
		},
		"the owner is left out, and asked for again": {
			calm, after(remove("source", "loan", "plain"), untag, dropOwner), calm,
		},
		"it grows and is renamed": {calm, after(resize("plain", 5), rename)},
		"a slice is split off, and merged": {
			after(remove("slice"), resize("source", 9)), calm, after(remove("slice"), resize("source", 9)),
		},
		"a loan is taken back": {after(endAt("loan", 50)), after(remove("loan"), resize("source", 7))},
		"it ends as planned":   {after(endAt("plain", 1)).fires("CapacityEnding plain"), after(remove("plain"))},
		"a slice ends as planned, and then its source shrinks": {
			after(endAt("slice", 1)).fires("CapacityEnding slice"),
			after(remove("slice")),
			after(remove("slice"), resize("source", 5)).fires("CapacityLost source"),
		},
		"its end is moved, and it vanishes at the old one": {
			after(endAt("plain", 2)).fires("CapacityEnding plain"),
			after(endAt("plain", 999)),
			after(remove("plain")).fires("CapacityLost plain"),
		},

		"it is idle":        append(slices.Repeat([]stage{idle}, 6), idle.fires("CapacityIdle plain"), calm),
		"it winds down":     slices.Repeat([]stage{after(append(idle.edits, plainBecomes("cancelling"))...)}, 7),
		"the job stops":     {frozen, frozen, frozen, frozen.fires("CapacityInventoryStale"), calm},
		"the scrape breaks": {calm, down, down, calm},
	}
}

// These are the parts of promtool's test file.
type (
	ruleTests struct {
		RuleFiles []string   `yaml:"rule_files"`
		Interval  string     `yaml:"evaluation_interval"`
		Tests     []ruleTest `yaml:"tests"`
	}
	ruleTest struct {
		Name     string        `yaml:"name"`
		Interval string        `yaml:"interval"`
		Series   []inputSeries `yaml:"input_series"`
		Queries  []query       `yaml:"promql_expr_test"`
	}
	inputSeries struct{ Series, Values string }
	query       struct {
		Expr    string         `yaml:"expr"`
		At      string         `yaml:"eval_time"`
		Samples []wantedSample `yaml:"exp_samples"`
	}
	wantedSample struct {
		Labels string
		Value  float64
	}
)

const (
	scrapeInterval = "20m"
	scrapesAnHour  = 3
)

// scraped renders each stage, and gives what Prometheus would store.
func scraped(t *testing.T, story []stage) []inputSeries {
	valuesOf := map[string][]string{}
	for i, s := range story {
		if s.isDown {
			continue
		}
		inv := calmFleet()
		inv.MeasuredAt = *hour(i)
		for _, apply := range s.edits {
			apply(&inv)
		}
		for line := range strings.Lines(rendered(t, report.InventoryPrometheus, inv)) {
			if strings.HasPrefix(line, "#") {
				continue
			}
			space := strings.LastIndex(line, " ")
			series := line[:space]
			if valuesOf[series] == nil {
				valuesOf[series] = slices.Repeat([]string{"stale"}, len(story)*scrapesAnHour)
			}
			for scrape := range scrapesAnHour {
				valuesOf[series][i*scrapesAnHour+scrape] = strings.TrimSpace(line[space:])
			}
		}
	}
	var all []inputSeries
	for series, values := range valuesOf {
		all = append(all, inputSeries{Series: series, Values: strings.Join(values, " ")})
	}
	return all
}

func TestWhichAlertsFire(t *testing.T) {
	file := ruleTests{RuleFiles: []string{saved(t, "rules.yaml", report.AlertRules())}, Interval: scrapeInterval}
	for name, story := range alertStories() {
		test := ruleTest{Name: name, Interval: scrapeInterval, Series: scraped(t, story)}
		for i, s := range story {
			q := query{Expr: `count by (alertname, id) (ALERTS{alertstate="firing"})`, At: fmt.Sprintf("%dm", i*60+40)}
			for _, alert := range s.firing {
				alertName, id, hasID := strings.Cut(alert, " ")
				labels := fmt.Sprintf("{alertname=%q}", alertName)
				if hasID {
					labels = fmt.Sprintf("{alertname=%q, id=%q}", alertName, id)
				}
				q.Samples = append(q.Samples, wantedSample{Labels: labels, Value: 1})
			}
			test.Queries = append(test.Queries, q)
		}
		file.Tests = append(file.Tests, test)
	}
	text, err := yaml.Marshal(file)
	if err != nil {
		t.Fatal(err)
	}
	promtool(t, "", "test", "rules", saved(t, "tests.yaml", string(text)))
}
