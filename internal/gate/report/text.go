package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// Text writes the gate's result for a terminal: the pools, the other findings, then the verdict.
func Text(w io.Writer, result gate.Result) error {
	var out strings.Builder
	remaining := result.Findings
	for _, pool := range result.Pools {
		var own []gate.Finding
		own, remaining = splitByPool(remaining, pool.Key)
		if len(own) > 0 || pool.Changed {
			writeBlock(&out, status(own), poolLines(pool, own))
		}
	}
	for _, finding := range remaining {
		writeBlock(&out, strings.ToUpper(finding.Severity), findingLines(finding))
	}
	for _, waiver := range result.Waivers {
		writeBlock(&out, "WAIVE", []string{waiverLine(waiver)})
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

func poolLines(pool gate.Pool, findings []gate.Finding) []string {
	lines := poolHeading(pool)
	for _, finding := range findings {
		if finding.RestatesPool {
			finding.Message = finding.Note
		}
		lines = append(lines, findingLines(finding)...)
	}
	return lines
}

func poolHeading(pool gate.Pool) []string {
	if pool.Sensitive {
		return []string{pool.Label}
	}
	lines := []string{pool.Label + ": " + pool.Change, poolTerms(pool)}
	if pool.MonthlyCost != nil {
		lines = append(lines, fmt.Sprintf("Monthly cost: %s, at %s", monthlyCost(pool), pool.MonthlyCost.Basis))
	}
	if pool.Origin != "" {
		lines = append(lines, evidenceLine(pool))
	}
	for _, caveat := range pool.Caveats {
		lines = append(lines, "Note: "+caveat)
	}
	return lines
}

func poolTerms(pool gate.Pool) string {
	releases := "Releases nothing"
	if pool.ReleasedInstances > 0 {
		releases = "Releases " + words.Amount(pool.ReleasedInstances, "instance")
	}
	sentences := []string{pool.Term, releases, statesCounted(pool)}
	if pool.WaivedInstances > 0 {
		sentences = append(sentences, words.Number(pool.WaivedInstances)+" more waived")
	}
	return strings.Join(sentences, ". ") + "."
}
