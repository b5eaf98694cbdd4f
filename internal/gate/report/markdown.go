package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/markdown"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// MaxMarkdownBytes leaves room under GitHub's limit for a comment, which is 65,536 characters.
const MaxMarkdownBytes = 60_000

// Markdown writes the gate's result as a pull request's comment.
func Markdown(w io.Writer, result gate.Result) error {
	var pools, evidence, denials, warnings, waivers []string
	concerned := map[string]bool{}
	for _, finding := range result.Findings {
		concerned[finding.Pool] = true
		if finding.Severity == gate.Deny {
			denials = append(denials, findingItem(finding))
		} else {
			warnings = append(warnings, findingItem(finding))
		}
	}
	for _, pool := range result.Pools {
		if !pool.Changed && !concerned[pool.Key] {
			continue
		}
		pools = append(pools, poolRow(pool))
		if !pool.Sensitive {
			evidence = append(evidence, evidenceItem(pool))
		}
	}
	for _, waiver := range result.Waivers {
		waivers = append(waivers, "- "+usersText(waiverLine(waiver))+"\n")
	}
	page := "## Capacity gate\n\n**" + verdictLine(result) + "**\n"
	if len(pools) == 0 && result.Readable() && !result.SettingsOnly {
		page += "\nNo pool changes.\n"
	}
	// Each section has a share of the limit, so that a flood of one kind hides none of the others.
	page += section("\n"+markdown.TableHead(poolColumns...), pools, 20)
	page += section("\n### Denials\n\n", denials, 40)
	page += section("\n### Warnings\n\n", warnings, 15)
	page += section("\n### Waivers used\n\n", waivers, 10)
	page += section("\n### Evidence\n\n", evidence, 12)
	_, err := io.WriteString(w, page)
	return err
}

func section(heading string, items []string, percentOfLimit int) string {
	if len(items) == 0 {
		return ""
	}
	text := heading
	for i, item := range items {
		if len(text)+len(item) > MaxMarkdownBytes*percentOfLimit/100 {
			return text + fmt.Sprintf("\n%d more are left out. `capacity check` lists them all.\n", len(items)-i)
		}
		text += item
	}
	return text
}

var poolColumns = []string{"Pool", "Before", "After", "Floor", "Cannot be cancelled", "Released", "Monthly cost"}

func poolRow(pool gate.Pool) string {
	if pool.Sensitive {
		withheld := slices.Repeat([]string{"withheld"}, len(poolColumns)-1)
		return markdown.TableRow(append([]string{pool.Label}, withheld...)...)
	}
	return markdown.TableRow(
		usersText(pool.Label),
		words.Amount(pool.Before, pool.Unit),
		afterCell(pool),
		floorCell(pool),
		boundCell(pool),
		releasedCell(pool),
		markdown.Escape(monthlyCost(pool)),
	)
}

func afterCell(pool gate.Pool) string {
	cell := words.Amount(pool.After, pool.Unit)
	if pool.Floor != nil && pool.After > *pool.Floor {
		cell = fmt.Sprintf("**%s** (%s over)", cell, words.Number(pool.After-*pool.Floor))
	}
	if pool.From != "" {
		cell += " from " + pool.From
	}
	if pool.WaivedInstances > 0 {
		cell += ", and " + held(pool, pool.WaivedInstances) + " waived"
	}
	return cell
}

func floorCell(pool gate.Pool) string {
	if pool.Floor == nil {
		return "none"
	}
	return words.Amount(*pool.Floor, pool.Unit)
}

func boundCell(pool gate.Pool) string {
	if pool.BoundInstances == 0 {
		return "nothing"
	}
	return held(pool, pool.BoundInstances) + " until " + cmp.Or(pool.BoundUntil, "a date that is not known yet")
}

func releasedCell(pool gate.Pool) string {
	if pool.ReleasedInstances == 0 {
		return "nothing"
	}
	return "**" + held(pool, pool.ReleasedInstances) + "**"
}

// held words a count of commitments, which is in instances even where the floor is in GPUs or vCPUs.
func held(pool gate.Pool, count float64) string {
	if pool.Unit == "hourly_spend" {
		return words.Amount(count, pool.Unit)
	}
	return words.Amount(count, "instance")
}

func findingItem(finding gate.Finding) string {
	item := "- **" + markdown.Escape(finding.Rule) + "**"
	if finding.Address != "" {
		item += " on " + usersText(finding.Address)
	}
	item += ": " + usersText(finding.Message) + "\n"
	if finding.Fix != "" {
		item += "\n  Fix: " + usersText(finding.Fix) + "\n"
	}
	if len(finding.Waivers) > 0 && finding.Severity == gate.Deny {
		var lines []string
		for _, waiver := range finding.Waivers {
			lines = append(lines, "- "+clipped(waiver))
		}
		item += "\n  Or a reviewer adds to `capacity.waivers` in the settings:\n"
		for line := range strings.Lines(markdown.CodeBlock("yaml", lines)) {
			item += "  " + line
		}
	}
	return item
}

func evidenceItem(pool gate.Pool) string {
	facts := []string{"No floor covers it."}
	if pool.Origin != "" {
		facts[0] = evidenceLine(pool) + "."
	}
	facts = append(facts, pool.Caveats...)
	facts = append(facts, statesCounted(pool)+".")
	if pool.MonthlyCost != nil {
		facts = append(facts, "The cost is at "+pool.MonthlyCost.Basis+".")
	}
	return "- **" + usersText(pool.Label) + "**: " + usersText(strings.Join(facts, " ")) + "\n"
}

func usersText(text string) string { return markdown.Escape(clipped(text)) }

// clipped bounds one piece of users' text, so that it cannot crowd out the rest.
func clipped(text string) string {
	const most = 1500
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}
