package report

import (
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// overviewLines say what the plan changes and costs, for the formats whose main part is a list of findings.
// Each starts with our own words, so that users' text cannot make a command of it.
func overviewLines(result gate.Result) []string {
	var lines []string
	shown := poolsShown(result)
	for _, pool := range shown {
		lines = append(lines, "Pool: "+asSentences(poolHeading(pool, len(result.Plans))))
	}
	for _, move := range result.Slices {
		lines = append(lines, "Slices of "+moveLine(move, result.Pools))
	}
	for _, line := range totalLines(result, shown) {
		lines = append(lines, "In all: "+line+".")
	}
	lines = append(lines, scopeLines(result, len(result.Plans))...)
	for i, line := range lines {
		lines[i] = words.OneLine(line)
	}
	return lines
}

func asSentences(lines []string) string {
	sentences := make([]string, len(lines))
	for i, line := range lines {
		sentences[i] = strings.TrimSuffix(line, ".") + "."
	}
	return strings.Join(sentences, " ")
}
