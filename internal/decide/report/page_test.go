package report_test

import (
	"errors"
	"fmt"
	"html"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

var today = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

const (
	gpusInOne = 8
	// Capacity that is scarce is ordered this long before it is needed.
	earlyHours = 14 * 24
	yearHours  = 365 * 24
)

// measured is so many days of GPUs up to today, which repeat a pattern.
func measured(days int, pattern []float64) measure.Measurement {
	start := today.AddDate(0, 0, -days)
	history := usage.History{Unit: "gpu", UnitsPerInstance: map[string]float64{"p5.48xlarge": gpusInOne}, Start: start}
	for hour := range days * 24 {
		gpus := pattern[hour%len(pattern)]
		history.Hours = append(history.Hours, usage.Hour{Min: gpus, Mean: gpus, Present: true})
	}
	return measure.Measurement{
		InstanceTypes: []string{"p5.48xlarge"}, Region: "us-east-1", Unit: "gpu", History: history,
		Floor: slices.Min(pattern), Peak: slices.Max(pattern), Hours: days * 24, WindowStart: start, WindowEnd: today,
	}
}

// purchase is billed for every hour from one to another, counted from the start of the need.
type purchase struct {
	from, to int
	rate     float64
	binds    bool
}

// world works out each figure an hour at a time, with none of the product's code. Amounts are GPUs.
type world struct {
	pattern                 []float64
	hours                   int
	held, ordered, onDemand float64
}

func (w world) demand(hour int, scale float64) float64 {
	return max(0, w.pattern[hour%len(w.pattern)]*scale-w.held)
}

type figures struct{ before, during, after, burst, total, bound, saving, lossIfHalved, lossIfEnded float64 }

func (w world) figures(purchases ...purchase) figures {
	var f figures
	var allOnDemand, owed, replacedIfHalved float64
	for hour := -earlyHours; hour < yearHours; hour++ {
		var current purchase
		for _, p := range purchases {
			if hour >= p.from && hour < p.to {
				current = p
			}
		}
		bill := w.ordered * current.rate
		if current.binds {
			f.bound += bill
		}
		if current.binds && hour >= 0 {
			owed += bill
		}
		switch {
		case hour < 0:
			// The fleet is running, and what moves into the order is no longer paid for on demand.
			if bill > 0 {
				f.before += bill - min(w.ordered, w.demand(hour+earlyHours, 1))*w.onDemand
			}
		case hour >= w.hours:
			f.after += bill
		default:
			f.during += bill
			allOnDemand += w.demand(hour, 1) * w.onDemand
			f.burst += w.demand(hour, 1) * w.onDemand
			if bill > 0 {
				f.burst -= min(w.ordered, w.demand(hour, 1)) * w.onDemand
			}
			if current.binds {
				replacedIfHalved += min(w.ordered, w.demand(hour, 0.5)) * w.onDemand
			}
		}
	}
	f.before = max(0, f.before)
	f.total = f.before + f.during + f.after + f.burst
	f.saving = allOnDemand - f.total
	f.lossIfEnded = f.before + owed
	f.lossIfHalved = max(0, f.lossIfEnded-replacedIfHalved)
	return f
}

var (
	tag       = regexp.MustCompile(`(?s)<style>.*?</style>|<text.*?</text>|<[^>]*>`)
	amount    = regexp.MustCompile(`-?\$[\d,]*\d(\.\d+)?`)
	share     = regexp.MustCompile(`[\d.]+%`)
	optionRow = regexp.MustCompile(`<tr( class="chosen")?><th scope="row">(.*?)</th>(.*?)</tr>`)
	card      = regexp.MustCompile(`<dt>([^<]*)</dt><dd>(\$[\d,]+)</dd><dd class="note">`)
)

// textOf is what a reader sees, but for the numbers on the charts' axes.
func textOf(page string) string { return html.UnescapeString(tag.ReplaceAllString(page, " ")) }

func numbersIn(text string, pattern *regexp.Regexp) []float64 {
	var numbers []float64
	for _, found := range pattern.FindAllString(text, -1) {
		number, _ := strconv.ParseFloat(strings.NewReplacer("$", "", ",", "", "%", "").Replace(found), 64)
		numbers = append(numbers, number)
	}
	return numbers
}

func near(a, b float64) bool { return math.Abs(a-b) <= 0.55 }

func TestEveryFigureOnThePageMatchesAnHourByHourCalculation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rate := func(name string) float64 { return float64(rapid.IntRange(150, 390).Draw(t, name)) / 100 }
		w := world{onDemand: 3.99, hours: 24 * 7 * rapid.IntRange(3, 26).Draw(t, "weeks")}
		for _, gpus := range rapid.SliceOfN(rapid.IntRange(48, 500), 4, 4).Draw(t, "pattern") {
			w.pattern = append(w.pattern, float64(gpus))
		}
		w.held = gpusInOne * float64(rapid.IntRange(0, 5).Draw(t, "held"))
		w.ordered = gpusInOne * math.Floor((slices.Min(w.pattern)-w.held)/gpusInOne)
		block, plan, instance, quote := rate("block"), rate("plan"), rate("instance"), rate("quote")

		m := measured(90, w.pattern)
		request := advice.Request{
			Pool:    advice.Pool{InstanceType: "p5.48xlarge", Region: "us-east-1", Zone: "us-east-1a"},
			History: &m.History, Start: today.AddDate(0, 0, 30), Days: w.hours / 24,
			Held: []advice.Holding{{InstanceType: "p5.48xlarge", Count: w.held / gpusInOne}},
		}
		rates := advice.Rates{
			OnDemand: w.onDemand, Block: block, SavingsPlan: plan, ReservedInstance: instance,
			Quotes: []advice.UnitQuote{{Name: "acme", Rate: quote}},
		}
		err := rates.AddTo(&request, func(argument string) string { return argument })
		result, adviceErr := advice.Advise(request, today)
		var out strings.Builder
		if err := errors.Join(err, adviceErr, report.AdvicePage(&out, result, m)); err != nil {
			t.Fatal(err)
		}
		page := out.String()

		early := purchase{from: -earlyHours, to: 0, rate: w.onDemand}
		want := map[advice.Product]figures{
			advice.OnDemand:         w.figures(),
			advice.Reservation:      w.figures(early, purchase{to: w.hours, rate: w.onDemand}),
			advice.Block:            w.figures(purchase{to: w.hours, rate: block, binds: true}),
			advice.SavingsPlan:      w.figures(early, purchase{to: yearHours, rate: plan, binds: true}),
			advice.ReservedInstance: w.figures(purchase{-earlyHours, yearHours - earlyHours, instance, true}),
			advice.OutsideQuote:     w.figures(purchase{to: w.hours, rate: quote, binds: true}),
		}
		chosen := want[result.Recommended]
		for i, row := range optionRow.FindAllStringSubmatch(page, -1) {
			f, feasible := want[result.Options[i].Product]
			cells := []float64{f.total, f.saving, f.bound, f.lossIfHalved, f.lossIfEnded}
			if got := numbersIn(row[3], amount); feasible && !slices.EqualFunc(got, cells, near) {
				t.Fatalf("%s has %v, want %v", row[2], got, cells)
			}
		}
		cards := map[string]float64{
			"Total cost": chosen.total, "Saving": chosen.saving, "Extra cost": -chosen.saving,
			"Cannot be cancelled": chosen.bound, "Loss if demand halves": chosen.lossIfHalved,
			"Loss if demand ends": chosen.lossIfEnded,
		}
		shown := card.FindAllStringSubmatch(page, -1)
		for _, found := range shown {
			if !near(numbersIn(found[2], amount)[0], cards[found[1]]) || len(shown) != 5 {
				t.Fatalf("of %d figures, %s is %s, want %v", len(shown), found[1], found[2], cards[found[1]])
			}
		}

		// No sentence, legend or caption may have an amount or a share that is not one of these.
		known := []float64{w.onDemand, block, plan, instance, quote, plan * w.ordered}
		knownShares := []float64{100 * math.Abs(chosen.saving) / want[advice.OnDemand].total}
		for _, f := range want {
			known = append(known, f.before, f.during, f.after, f.burst, f.total, f.bound, math.Abs(f.saving),
				f.lossIfHalved, f.lossIfEnded, chosen.total-f.total)
		}
		knownShares = append(knownShares, 100*block/w.onDemand, 100*quote/w.onDemand)
		for _, got := range numbersIn(textOf(page), amount) {
			if !slices.ContainsFunc(known, func(value float64) bool { return near(math.Abs(got), value) }) {
				t.Fatalf("$%v is no figure of this need:\n%s", got, textOf(page))
			}
		}
		for _, got := range numbersIn(textOf(page), share) {
			if !slices.ContainsFunc(knownShares, func(value float64) bool { return math.Abs(got-value) < 0.051 }) {
				t.Fatalf("%v%% is no share of this need:\n%s", got, textOf(page))
			}
		}
		checkLevel(t, page, "floor", slices.Min(w.pattern))
		checkLevel(t, page, "order", w.held+w.ordered)
	})
}

var yTick = regexp.MustCompile(`<text class="y" x="-6" y="([\d.]+)%">([\d.]+)</text>`)

// checkLevel reads a line off the first chart's axis, as a reader would.
func checkLevel(t *rapid.T, page, class string, want float64) {
	var top float64
	for _, tick := range yTick.FindAllStringSubmatch(page, -1) {
		if tick[1] == "0.00" && top == 0 {
			top, _ = strconv.ParseFloat(tick[2], 64)
		}
	}
	line := regexp.MustCompile(`<polyline class="` + class + `" points="0.00,([\d.]+) `).FindStringSubmatch(page)
	fromTop, _ := strconv.ParseFloat(line[1], 64)
	if got := top * (1 - fromTop/100); math.Abs(got-want) > 0.1 {
		t.Fatalf("the line of the %s is drawn at %v, want %v", class, got, want)
	}
}

func TestAPageWithNoAdviceHasNoMoneyAndKeepsTextAsText(t *testing.T) {
	const hostile = `</p><script>alert(1)</script>`
	for _, pattern := range [][]float64{{0}, {0.125}, {3e8, 1}} {
		m := measured(1, pattern)
		m.SourceName, m.Region, m.Caveats = hostile, hostile, []string{hostile}
		var out strings.Builder
		err := report.Page(&out, report.Evidence{
			Measurement: m, WhyNoAdvice: fmt.Errorf("short:\n  %s", hostile), WhyNoBacktest: errors.New(hostile),
		})
		page := out.String()
		unwanted := regexp.MustCompile(`<script|src=|href=|ZgotmplZ|NaN|Inf|\$|Approved by`).FindString(page)
		if err != nil || unwanted != "" || !strings.Contains(textOf(page), "Do not commit on this page: short.") {
			t.Errorf("with %v: got %v and %q in\n%s", pattern, err, unwanted, textOf(page))
		}
	}
}
