package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// These are the phrases that several formats share.

// qualified is an address, after its plan's name when several are judged.
func qualified(plan, address string) string {
	if plan == "" || address == "" {
		return plan + address
	}
	return plan + ":" + address
}

func someOf(items []string) string { return firstOf(items, 5) }

func firstOf(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}

// scopeLines name the plans that were judged together, and what could not be sized.
func scopeLines(result gate.Result, mostPlans int) []string {
	var lines []string
	if len(result.Plans) > 1 {
		lines = append(lines, fmt.Sprintf("Judged %d plans together: %s.", len(result.Plans), firstOf(result.Plans, mostPlans)))
	}
	if len(result.Unsized) > 0 {
		lines = append(lines, "Not sized, so in no pool: "+someOf(result.Unsized)+".")
	}
	return lines
}

// withEachWaiverOnce leaves a line with the first finding that suggests it, so that nobody pastes it twice.
func withEachWaiverOnce(findings []gate.Finding) []gate.Finding {
	seen := map[string]bool{}
	isRepeat := func(line string) bool {
		was := seen[line]
		seen[line] = true
		return was
	}
	once := slices.Clone(findings)
	for i := range once {
		once[i].Waivers = slices.DeleteFunc(slices.Clone(once[i].Waivers), isRepeat)
		once[i].Exclusions = slices.DeleteFunc(slices.Clone(once[i].Exclusions), isRepeat)
	}
	return once
}

var evidenceOwners = map[string]string{"author": "author's", "reviewers": "reviewers'"}

func evidenceLine(pool gate.Pool) string {
	return fmt.Sprintf("Evidence (%s): %s", evidenceOwners[pool.Origin], pool.Evidence)
}

func findingLines(finding gate.Finding) []string {
	subject := strings.TrimSpace("[" + finding.Rule + "] " + qualified(finding.Plan, finding.Address))
	if finding.Message != "" {
		subject += ": " + finding.Message
	}
	lines := []string{subject}
	if finding.Fix != "" {
		lines = append(lines, "Fix: "+finding.Fix)
	}
	if len(finding.Exclusions) > 0 {
		lines = append(lines, "To approve, a reviewer adds to capacity.evidence.exclusions in the settings:")
	}
	for _, exclusion := range finding.Exclusions {
		lines = append(lines, "  - "+exclusion)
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
		limit = ", up to " + waivedAmount(waiver.Rule, *waiver.UpTo)
	}
	// YAML gives a date with no quotes as a timestamp.
	expires := strings.TrimSuffix(waiver.Expires, "T00:00:00Z")
	return fmt.Sprintf("[%s] %s%s, expires %s: %s", waiver.Rule, waiver.Address, limit, expires, waiver.Reason)
}

func waivedAmount(rule string, upTo float64) string {
	if rule == "above_monthly_cost" || rule == "above_non_cancellable" {
		return words.Dollars(upTo)
	}
	return words.Number(upTo)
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
