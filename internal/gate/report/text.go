package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// Text writes the gate's result for a terminal: the pools, the other findings, then the verdict.
func Text(w io.Writer, result gate.Result) error {
	var out strings.Builder
	block := func(status string, lines ...string) {
		for _, line := range lines {
			fmt.Fprintf(&out, "%-6s%s\n", status, words.OneLine(line))
			status = ""
		}
		out.WriteString("\n")
	}
	rest := slices.Clone(result.Findings)
	for _, pool := range result.Pools {
		var own []gate.Finding
		rest = slices.DeleteFunc(rest, func(f gate.Finding) bool {
			if f.Pool == pool.Key {
				own = append(own, f)
			}
			return f.Pool == pool.Key
		})
		if len(own) > 0 || pool.Changed {
			block(status(own), poolLines(pool, own)...)
		}
	}
	for _, finding := range rest {
		block(status([]gate.Finding{finding}), findingLines(finding)...)
	}
	for _, waiver := range result.Waivers {
		block("WAIVE", waiverLine(waiver))
	}
	fmt.Fprintln(&out, verdictLine(result))
	_, err := io.WriteString(w, out.String())
	return err
}

// status takes findings with the most severe first.
func status(findings []gate.Finding) string {
	if len(findings) == 0 {
		return "OK"
	}
	return strings.ToUpper(findings[0].Severity)
}

func poolLines(pool gate.Pool, findings []gate.Finding) []string {
	lines := []string{pool.Label}
	if !pool.Sensitive {
		lines = []string{pool.Label + ": " + pool.Change, strings.Join(poolFacts(pool), ". ") + "."}
		if pool.MonthlyCost != nil {
			lines = append(lines, fmt.Sprintf("Monthly cost: %s, at %s", monthlyCost(pool), pool.MonthlyCost.Basis))
		}
		if pool.Origin != "" {
			lines = append(lines, evidenceLine(pool))
		}
		for _, caveat := range pool.Caveats {
			lines = append(lines, "Note: "+caveat)
		}
	}
	for _, finding := range findings {
		// The pool's first line has said it.
		finding.Message = strings.TrimSpace(strings.TrimPrefix(finding.Message, lines[0]+"."))
		lines = append(lines, findingLines(finding)...)
	}
	return lines
}

func poolFacts(pool gate.Pool) []string {
	facts := []string{pool.Term, "Releases nothing", scope(pool)}
	if pool.ReleasedInstances > 0 {
		facts[1] = "Releases " + words.Amount(pool.ReleasedInstances, "instance")
	}
	if pool.WaivedInstances > 0 {
		facts = append(facts, words.Number(pool.WaivedInstances)+" more waived")
	}
	return facts
}

func scope(pool gate.Pool) string {
	if pool.CountsOtherStates {
		return "Counts other states too"
	}
	return "Counts this state only"
}

func monthlyCost(pool gate.Pool) string {
	if pool.MonthlyCost == nil {
		return "unpriced"
	}
	return words.Dollars(pool.MonthlyCost.Before) + " -> " + words.Dollars(pool.MonthlyCost.After)
}

func evidenceLine(pool gate.Pool) string {
	owner := map[string]string{"author": "author's", "reviewers": "reviewers'"}[pool.Origin]
	return fmt.Sprintf("Evidence (%s): %s", owner, pool.Evidence)
}

// fix is a finding's remedy without the waivers that it ends with.
func fix(finding gate.Finding) string {
	remedy, _, _ := strings.Cut(finding.Remedy, " Or a reviewer adds to capacity.waivers: ")
	return remedy
}

func findingLines(finding gate.Finding) []string {
	subject := strings.TrimSpace("[" + finding.Rule + "] " + finding.Address)
	if finding.Message != "" {
		subject += ": " + finding.Message
	}
	lines := []string{subject}
	if remedy := fix(finding); remedy != "" {
		lines = append(lines, "Fix: "+remedy)
	}
	if len(finding.Waivers) > 0 {
		lines = append(lines, "Or a reviewer adds to capacity.waivers in the settings:")
	}
	for _, waiver := range finding.Waivers {
		lines = append(lines, "  - "+waiver)
	}
	return lines
}

func waiverLine(waiver gate.Waiver) string {
	limit := ""
	if waiver.UpTo != nil {
		limit = ", up to " + words.Number(*waiver.UpTo)
	}
	return fmt.Sprintf("[%s] %s%s, expires %s: %s", waiver.Rule, waiver.Address, limit, strings.TrimSuffix(waiver.Expires, "T00:00:00Z"), waiver.Reason)
}

func verdictLine(result gate.Result) string {
	if !result.Judged() {
		return "Could not judge the plan."
	}
	verdict := map[string]string{gate.Allow: "Allowed", gate.Deny: "Denied"}[result.Verdict]
	return fmt.Sprintf("%s: %s, %s.", verdict, words.Count(result.Count(gate.Deny), "denial"), words.Count(result.Count(gate.Warn), "warning"))
}
