package prometheus

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// Without honor_labels, a scrape puts its own value in these labels, and moves the exporter's to exported_NAME.
var movedLabels = []string{"namespace", "pod", "container", "node"}

// where is the values to keep, by label.
type where map[string][]string

func (w where) labels() []string { return slices.Sorted(maps.Keys(w)) }

func (w where) String() string {
	var matchers []string
	for _, label := range w.labels() {
		matchers = append(matchers, oneOf(label, w[label]))
	}
	return strings.Join(matchers, ", ")
}

// spellings are where a label's value may be. The first that is set has it.
func spellings(label string) []string {
	if slices.Contains(movedLabels, label) {
		return []string{"exported_" + label, label}
	}
	return []string{label}
}

func (k kind) valueOf(label string) string {
	value := ""
	for _, spelling := range spellings(label) {
		value = cmp.Or(value, k[spelling])
	}
	return value
}

func (w where) narrow(series selection) selection {
	for _, label := range w.labels() {
		if !slices.Contains(movedLabels, label) {
			series = series.with(oneOf(label, w[label]))
			continue
		}
		exported := "exported_" + label
		moved := series.with(exported+`!=""`, oneOf(exported, w[label]))
		inPlace := series.with(exported+`=""`, oneOf(label, w[label]))
		series = slices.Concat(moved, inPlace)
	}
	return series
}

// unmatched gives the places, counted from 1, of a label's wanted values that none of the series have.
func (w where) unmatched(label string, found kinds) []string {
	var places []string
	for i, value := range w[label] {
		matches := slices.ContainsFunc(found, func(k kind) bool { return k.valueOf(label) == value })
		if !matches {
			places = append(places, fmt.Sprintf("value %d", i+1))
		}
	}
	return places
}

// whyNoMatch is the error for a where that selects none of the series.
func (w where) whyNoMatch(ctx context.Context, c census, series selection) error {
	some, err := c.sample(ctx, series.inHour())
	if err != nil {
		return err
	}
	if len(some) == 0 {
		return fmt.Errorf("no series of %s counts GPUs or Neuron devices in the window", series.metricNames())
	}
	var details []string
	for _, label := range w.labels() {
		values, err := existingValues(ctx, c, series, label)
		if err != nil {
			return err
		}
		if len(values) == 0 && strings.Contains(label, "instance_type") {
			return fmt.Errorf("no series of %s has the label %s. To go by the nodes' labels, "+
				"give the type in instance_types instead. The series have %s",
				series.metricNames(), label, strings.Join(some.labels(), ", "))
		}
		if len(values) == 0 {
			return fmt.Errorf("no series of %s has the label %s in the window. They have %s",
				series.metricNames(), label, strings.Join(some.labels(), ", "))
		}
		details = append(details, fmt.Sprintf("The values of %s are %s", label, words.Some(values)))
	}
	return fmt.Errorf("where matches no series of %s in the window. %s",
		series.metricNames(), strings.Join(details, ". "))
}

// caveats tells of values that add nothing. Beside values that do, one may be a retired queue, so it is no error.
func (w where) caveats(ctx context.Context, c census, series selection, found kinds) ([]string, error) {
	var caveats []string
	for _, label := range w.labels() {
		unmatched := w.unmatched(label, found)
		if len(unmatched) == 0 {
			continue
		}
		values, err := existingValues(ctx, c, series, label)
		if err != nil {
			return nil, err
		}
		// The gate prints caveats, so this does not repeat the user's values, which may be marked sensitive.
		caveats = append(caveats, fmt.Sprintf("No series matches %s of %s in where. The values that exist are %s.",
			words.Some(unmatched), label, words.Some(values)))
	}
	return caveats, nil
}

func existingValues(ctx context.Context, c census, series selection, label string) ([]string, error) {
	some, err := c.sample(ctx, fmt.Sprintf("count by (%s) (%s)", labelList(spellings(label)), series.inHour()))
	var values []string
	for _, k := range some {
		if k.valueOf(label) != "" {
			values = append(values, k.valueOf(label))
		}
	}
	return distinct(values), err
}
