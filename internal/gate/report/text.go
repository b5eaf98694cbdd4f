package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// Text writes the gate's result for a terminal: the pools, the totals, the other findings, then the verdict.
func Text(w io.Writer, result gate.Result) error {
	var out strings.Builder
	remaining := withEachWaiverOnce(result.Findings)
	shown := poolsShown(result)
	for _, pool := range shown {
		var own []gate.Finding
		own, remaining = splitByPool(remaining, pool.Key)
		writeBlock(&out, status(own), poolLines(pool, own, len(result.Plans)))
	}
	for _, move := range result.Slices {
		writeBlock(&out, "MOVE", []string{moveLine(move, result.Pools)})
	}
	if totals := totalLines(result, shown); len(totals) > 0 {
		writeBlock(&out, "TOTAL", totals)
	}
	for _, finding := range remaining {
		writeBlock(&out, strings.ToUpper(finding.Severity), findingLines(finding))
	}
	for _, waiver := range result.Waivers {
		writeBlock(&out, "WAIVE", []string{waiverLine(waiver)})
	}
	for _, line := range scopeLines(result, len(result.Plans)) {
		fmt.Fprintln(&out, words.OneLine(line))
	}
	fmt.Fprintln(&out, verdictLine(result))
	_, err := io.WriteString(w, out.String())
	return err
}

func splitByPool(findings []gate.Finding, key string) (own, others []gate.Finding) {
	for _, finding := range findings {
		if finding.Pool == key {
			own = append(own, finding)
		} else {
			others = append(others, finding)
		}
	}
	return own, others
}

// writeBlock puts the status in the margin of the first line.
func writeBlock(out *strings.Builder, status string, lines []string) {
	for _, line := range lines {
		fmt.Fprintf(out, "%-6s%s\n", status, words.OneLine(line))
		status = ""
	}
	out.WriteString("\n")
}

// status takes findings with the most severe first.
func status(findings []gate.Finding) string {
	if len(findings) == 0 {
		return "OK"
	}
	return strings.ToUpper(findings[0].Severity)
}

func poolLines(pool gate.Pool, findings []gate.Finding, plans int) []string {
	lines := poolHeading(pool, plans)
	for _, finding := range findings {
		if finding.RestatesPool {
			finding.Message = finding.Note
		}
		lines = append(lines, findingLines(finding)...)
	}
	return lines
}

func poolHeading(pool gate.Pool, plans int) []string {
	if pool.Sensitive {
		return []string{pool.Label}
	}
	lines := []string{pool.Label + ": " + pool.Change + besideWaived(pool), momentsLine(pool), holdersLine(pool)}
	if countsPlainly(pool) {
		lines = append(lines, poolTerms(pool)+" "+countedLine(pool, plans))
	} else {
		lines = append(lines, poolTerms(pool), countedLine(pool, plans))
	}
	lines = append(lines, costLines(pool.Cost)...)
	lines = append(lines, missingCostLines(pool.Cost)...)
	if pool.Origin != "" {
		lines = append(lines, evidenceLine(pool))
	}
	for _, caveat := range pool.Caveats {
		lines = append(lines, "Note: "+caveat)
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

func poolTerms(pool gate.Pool) string {
	releases := "nothing"
	if givesBack(pool.Shown) {
		releases = released(pool.Shown)
	}
	return pool.Term + ". Releases " + releases + "."
}

// besideWaived goes with a pool's figures, which leave out what is waived.
func besideWaived(pool gate.Pool) string {
	shown := pool.Shown
	if shown.Waived == 0 {
		return ""
	}
	// Shown.Waived covers all dates. The holders are those of the figures' own date, waived or not.
	var held float64
	for _, holder := range pool.Holders {
		held += holder.Amount
	}
	const roundingError = 1e-6
	if held-shown.After < roundingError {
		return "; " + words.Amount(shown.Waived, shown.Unit) + " waived at another time"
	}
	return fmt.Sprintf("; %s held in all: %s counted, %s waived",
		words.Amount(held, shown.Unit), words.Number(shown.After), words.Number(held-shown.After))
}
