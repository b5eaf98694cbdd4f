package report

import (
	"fmt"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// These are the phrases that several formats share.

func statesCounted(pool gate.Pool) string {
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

var evidenceOwners = map[string]string{"author": "author's", "reviewers": "reviewers'"}

func evidenceLine(pool gate.Pool) string {
	return fmt.Sprintf("Evidence (%s): %s", evidenceOwners[pool.Origin], pool.Evidence)
}

func findingLines(finding gate.Finding) []string {
	subject := strings.TrimSpace("[" + finding.Rule + "] " + finding.Address)
	if finding.Message != "" {
		subject += ": " + finding.Message
	}
	lines := []string{subject}
	if finding.Fix != "" {
		lines = append(lines, "Fix: "+finding.Fix)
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
	// YAML gives a date with no quotes as a timestamp.
	expires := strings.TrimSuffix(waiver.Expires, "T00:00:00Z")
	return fmt.Sprintf("[%s] %s%s, expires %s: %s", waiver.Rule, waiver.Address, limit, expires, waiver.Reason)
}

var verdicts = map[string]string{gate.Allow: "Allowed", gate.Deny: "Denied"}

func settingsLine(result gate.Result) string {
	warnings := words.Count(result.Count(gate.Warn), "warning")
	if result.Verdict == gate.Allow {
		return fmt.Sprintf("The settings are valid: %s. No plan was judged.", warnings)
	}
	return fmt.Sprintf("The settings are not valid: %s, %s.", words.Count(result.Count(gate.Deny), "mistake"), warnings)
}

func verdictLine(result gate.Result) string {
	if result.SettingsOnly {
		return settingsLine(result)
	}
	if !result.Readable() {
		return "Could not judge the plan."
	}
	denials := words.Count(result.Count(gate.Deny), "denial")
	warnings := words.Count(result.Count(gate.Warn), "warning")
	return fmt.Sprintf("%s: %s, %s.", verdicts[result.Verdict], denials, warnings)
}
