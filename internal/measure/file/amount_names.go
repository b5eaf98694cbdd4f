package file

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

// countingWords may follow a unit in a bare name, and leave it a count of that unit.
const countingWords = `(count|num|used|allocated|alloc|inuse|running|total|usage|requested|requests?|` +
	`busy|active|reserved|sum|hours|hrs)*$`

// unitName has the bare names that are a unit and nothing else, and those that end in it, such as h100gpus.
type unitName struct {
	unit         catalog.Unit
	plural       string
	only, ending *regexp.Regexp
}

var unitNames = []unitName{{
	unit:   catalog.GPU,
	plural: "GPUs",
	only:   regexp.MustCompile(`^(n|num|allocated|used)?gpus?(count|used|allocated|inuse)?$`),
	ending: regexp.MustCompile(`(gpu|accelerator)s?` + countingWords),
}, {
	unit:   catalog.Instance,
	plural: "instances",
	only:   regexp.MustCompile(`^(n|num|running)?(instance|node)(s|s?count)(running)?$`),
	// One node, as in "gpu-node", is the name of a series.
	ending: regexp.MustCompile(`(instance|node|host|machine|server)(s|count|num|hours|hrs)` + countingWords),
}, {
	unit:   catalog.VCPU,
	plural: "vCPUs",
	only:   regexp.MustCompile(`^(n|num|allocated|used)?v?cpus?(count|used|allocated|inuse)?$`),
	ending: regexp.MustCompile(`(cpus?|cores|corecount|procs|processors|threads)` + countingWords),
}}

var (
	// amountName says that a column is an amount, and not of what.
	amountName  = regexp.MustCompile(`^(value|count|quantity|amount|demand|.*usage)$`)
	hoursName   = regexp.MustCompile(`(hours|hrs|days)$|puh$`)
	percentName = regexp.MustCompile(`(?i)%|percent|pct|util`)
	wordBreak   = regexp.MustCompile(`([a-z])([A-Z])`)
	notAWord    = regexp.MustCompile(`[^a-z0-9%$€£]+`)
)

// nameEvidence is what a name can say that a number is, other than usage. The patterns match its words.
var nameEvidence = []struct {
	says    string
	pattern *regexp.Regexp
	// unless is words that outweigh it.
	unless *regexp.Regexp
}{{
	says:    "a percentage",
	pattern: regexp.MustCompile(`%|percent|pct|util|\b(ratio|occupancy|duty|efficiency)\b`),
}, {
	says:    "a price",
	pattern: regexp.MustCompile(`[$€£]|cost|price|\b(usd|eur|gbp|spend|dollars|fees?|charges?|credits?)\b`),
}, {
	says: "an index or an ID",
	pattern: regexp.MustCompile(`(\b(index|idx|ids?|[pug]id|rank|number|no|nr|seq|port|priority|version|code|` +
		`year|month|week|day|slot|ordinal|nice)|\b(job|node|gpu|host|user|assoc)(id|idx|index))$|` +
		`^(node|host|instance|device|worker|rack|shard)$`),
	unless: regexp.MustCompile(`\bper day$`),
}, {
	says: "another measure",
	pattern: regexp.MustCompile(`memory|bytes|milli|temp|power|watt|duration|elapsed|` +
		`\b(mem|v?ram|fb|disk|storage|network|bandwidth|clocks?|[mg]hz|fan|energy)\b|` +
		`\b(latency|rate|score|load|weight|size)\b|` +
		`\b([kmgt]i?b|ms|secs?|seconds|mins|minutes|runtime|walltime)( total)?$|\b(run|wait|cpu|gpu) ?time\b|` +
		`\bper (node|gpu|task|job|pod|instance|host)\b`),
}, {
	says: "capacity that was not in use",
	pattern: regexp.MustCompile(`\b(idle|free|available|unused|capacity|allocatable|quota|pending|queued|waiting)\b|` +
		`^(node|cluster) .*\blimit$`),
	unless: regexp.MustCompile(`\b(used|usage|in service|reserved capacity)\b`),
}}

// otherThings are counts too, so they are evidence only against a unit.
var otherThings = regexp.MustCompile(`(jobs|pods|users|tasks|containers|sessions|tokens|errors|queries|requests|` +
	`(job|pod|user|task|request)count)` + countingWords)

// wordsOf spells GroupInServiceInstances as "group in service instances".
func wordsOf(name string) string {
	spaced := strings.ToLower(wordBreak.ReplaceAllString(name, "$1 $2"))
	return strings.TrimSpace(notAWord.ReplaceAllString(spaced, " "))
}

// unitOf is the unit that a bare name says its column counts, or empty.
func unitOf(name string) catalog.Unit {
	for _, known := range unitNames {
		if known.ending.MatchString(name) {
			return known.unit
		}
	}
	return ""
}

// namesOnlyUnit is true of a bare name such as gpus or numnodes.
func namesOnlyUnit(name string) bool {
	for _, known := range unitNames {
		if known.only.MatchString(name) {
			return true
		}
	}
	return false
}

func pluralOf(unit catalog.Unit) string {
	if unit == catalog.HourlySpend {
		return "dollars an hour"
	}
	for _, known := range unitNames {
		if known.unit == unit {
			return known.plural
		}
	}
	return "GPUs, instances or vCPUs"
}

// objectionToName says why a column or a metric of this name is no count of the unit, with the remedy. It may be empty.
func objectionToName(name string, unit catalog.Unit) string {
	words := wordsOf(name)
	for _, evidence := range nameEvidence {
		outweighed := evidence.unless != nil && evidence.unless.MatchString(words)
		if evidence.pattern.MatchString(words) && !outweighed {
			return fmt.Sprintf("its name says that it is %s: export a count of what was in use", evidence.says)
		}
	}
	namedUnit := unitOf(bareName(name))
	switch {
	case unit == "" || namedUnit == unit:
		return ""
	case namedUnit != "":
		return fmt.Sprintf("its name says that it counts %s: set unit to %s", pluralOf(namedUnit), namedUnit)
	case otherThings.MatchString(bareName(name)):
		return "its name says that it counts something else: export a count of " + pluralOf(unit)
	}
	return ""
}
