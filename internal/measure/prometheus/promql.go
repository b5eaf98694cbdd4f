package prometheus

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// selector is a metric with its label matchers.
type selector struct {
	metric   string
	matchers []string
}

func (s selector) String() string {
	if len(s.matchers) == 0 {
		return s.metric
	}
	return s.metric + "{" + strings.Join(s.matchers, ", ") + "}"
}

// selection is the series that any of its selectors match.
type selection []selector

func metrics(names ...string) selection {
	var all selection
	for _, name := range names {
		all = append(all, selector{metric: name})
	}
	return all
}

func (s selection) with(matchers ...string) selection {
	var narrowed selection
	for _, one := range s {
		narrowed = append(narrowed, selector{metric: one.metric, matchers: slices.Concat(one.matchers, matchers)})
	}
	return narrowed
}

// withAny leaves the series that have any of the labels.
func (s selection) withAny(labels []string) selection {
	var having selection
	for _, label := range labels {
		having = append(having, s.with(label+`!=""`)...)
	}
	return having
}

func (s selection) only(metric string) selection {
	return slices.DeleteFunc(slices.Clone(s), func(one selector) bool { return one.metric != metric })
}

// now is the PromQL for the series' values at each step.
func (s selection) now() string { return s.each("%s") }

// inHour is the PromQL for the series that had any sample in the past hour, however short their life.
func (s selection) inHour() string { return s.each("count_over_time(%s[1h])") }

func (s selection) each(format string) string {
	var parts []string
	for _, one := range s {
		parts = append(parts, fmt.Sprintf(format, one))
	}
	return union(parts)
}

func (s selection) metricNames() string {
	var names []string
	for _, one := range s {
		names = append(names, one.metric)
	}
	return strings.Join(distinct(names), " or ")
}

// union takes, of series with the same labels, the one from the earliest expression.
func union(expressions []string) string {
	if len(expressions) == 1 {
		return expressions[0]
	}
	return "(" + strings.Join(expressions, " or ") + ")"
}

// firstOf adds a label that has the value of the first of some others that is set.
// It overwrites none, since that could make two replicas' labels equal, which is an error in PromQL.
func firstOf(expression, newLabel string, labels ...string) string {
	joined := fmt.Sprintf(`label_join(%s, %q, ";", "%s")`, expression, newLabel, strings.Join(labels, `", "`))
	return fmt.Sprintf(`label_replace(%s, %[2]q, "$1", %[2]q, ";*([^;]*).*")`, joined, newLabel)
}

// labelled gives every series a label. The value must be a constant, since a $ in it would be expanded.
func labelled(expression, label, value string) string {
	return fmt.Sprintf(`label_replace(%s, %q, %q, "", "")`, expression, label, value)
}

// lowerOf takes the lower of each pair of series that have the same labels.
func lowerOf(a, b string) string { return fmt.Sprintf("(%[1]s <= %[2]s or (%[2]s and %[1]s))", a, b) }

// weighted multiplies each series by the weight of its value of a label.
func weighted(expression, label string, weights map[string]float64) string {
	var table []string
	allAreOne := true
	for _, value := range slices.Sorted(maps.Keys(weights)) {
		allAreOne = allAreOne && weights[value] == 1
		asText := strings.ReplaceAll(value, "$", "$$")
		table = append(table, fmt.Sprintf(`label_replace(vector(%v), %q, %q, "", "")`, weights[value], label, asText))
	}
	if allAreOne {
		return expression
	}
	return fmt.Sprintf("%s * on (%s) group_left () %s", expression, label, union(table))
}

func oneOf(label string, values []string) string { return fmt.Sprintf("%s=~%q", label, anyOf(values)) }

func noneOf(label string, values []string) string { return fmt.Sprintf("%s!~%q", label, anyOf(values)) }

// anyOf quotes each value for a pattern. The matcher quotes that for PromQL, so that a value stays text.
func anyOf(values []string) string {
	var quoted []string
	for _, value := range values {
		quoted = append(quoted, regexp.QuoteMeta(value))
	}
	return strings.Join(quoted, "|")
}

func labelList(labels ...[]string) string { return strings.Join(slices.Concat(labels...), ", ") }

func distinct(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }
