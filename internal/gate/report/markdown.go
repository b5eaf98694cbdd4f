package report

import (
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
		waivers = append(waivers, "- "+markdown.Escape(clipped(waiverLine(waiver)))+"\n")
	}
	page := "## Capacity gate\n\n**" + verdictLine(result) + "**\n"
	if len(pools) == 0 && result.Judged() {
		page += "\nNo pool changes.\n"
	}
	// Each section has a share of the limit, so that a flood of one kind hides none of the others.
	page += section("\n"+markdown.TableHead("Pool", "Before", "After", "Floor", "Cannot be cancelled", "Released", "Monthly cost"), pools, 20)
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

func poolRow(pool gate.Pool) string {
	if pool.Sensitive {
		return markdown.TableRow(append([]string{pool.Label}, slices.Repeat([]string{"withheld"}, 6)...)...)
	}
	floor, after, bound, released := "none", words.Amount(pool.After, pool.Unit), "nothing", "nothing"
	if pool.Floor != nil {
		floor = words.Amount(*pool.Floor, pool.Unit)
		if over := pool.After - *pool.Floor; over > 0 {
			after = "**" + after + "** (" + words.Number(over) + " over)"
		}
	}
	if _, from, later := strings.Cut(strings.Split(pool.Change, ",")[0], " from "); later {
		after += " from " + from
	}
	if pool.WaivedInstances > 0 {
		after += ", and " + held(pool, pool.WaivedInstances) + " waived"
	}
	if pool.BoundInstances > 0 {
		bound = held(pool, pool.BoundInstances) + strings.TrimPrefix(pool.Term, "Cannot be cancelled")
	}
	if pool.ReleasedInstances > 0 {
		released = "**" + held(pool, pool.ReleasedInstances) + "**"
	}
	return markdown.TableRow(markdown.Escape(clipped(pool.Label)), words.Amount(pool.Before, pool.Unit), after, floor, bound, released, markdown.Escape(monthlyCost(pool)))
}

func held(pool gate.Pool, count float64) string {
	if pool.Unit == "hourly_spend" {
		return words.Amount(count, pool.Unit)
	}
	return words.Amount(count, "instance")
}

func findingItem(finding gate.Finding) string {
	item := "- **" + markdown.Escape(finding.Rule) + "**"
	if finding.Address != "" {
		item += " on " + markdown.Escape(clipped(finding.Address))
	}
	item += ": " + markdown.Escape(clipped(finding.Message)) + "\n"
	if remedy := fix(finding); remedy != "" {
		item += "\n  Fix: " + markdown.Escape(clipped(remedy)) + "\n"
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
	facts = append(append(facts, pool.Caveats...), scope(pool)+".")
	if pool.MonthlyCost != nil {
		facts = append(facts, "The cost is at "+pool.MonthlyCost.Basis+".")
	}
	return "- **" + markdown.Escape(clipped(pool.Label)) + "**: " + markdown.Escape(clipped(strings.Join(facts, " "))) + "\n"
}

// clipped bounds one piece of users' text, so that it cannot crowd out the rest.
func clipped(text string) string {
	const most = 1500
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}
