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

// mostPlansNamed keeps the list of plans to a few lines of a comment.
const mostPlansNamed = 20

// Markdown writes the gate's result as a pull request's comment.
func Markdown(w io.Writer, result gate.Result) error {
	var pools, details, evidence, denials, warnings, waivers []string
	for _, finding := range withEachWaiverOnce(result.Findings) {
		if finding.Severity == gate.Deny {
			denials = append(denials, findingItem(finding))
		} else {
			warnings = append(warnings, findingItem(finding))
		}
	}
	shown := poolsShown(result)
	for _, line := range totalLines(result, shown) {
		details = append(details, "- **In all**: "+usersText(line)+".\n")
	}
	for _, move := range result.Slices {
		details = append(details, "- **Slices** of "+usersText(moveLine(move, result.Pools))+"\n")
	}
	floorsOfLabel := map[string]int{}
	for _, pool := range shown {
		floorsOfLabel[pool.Label]++
	}
	for _, pool := range shown {
		pools = append(pools, poolRow(pool, floorsOfLabel[pool.Label] > 1))
		if pool.Sensitive {
			continue
		}
		detail := detailItem(pool)
		if detail != "" && !slices.Contains(details, detail) {
			details = append(details, detail)
		}
		evidence = append(evidence, evidenceItem(pool, len(result.Plans)))
	}
	for _, waiver := range result.Waivers {
		waivers = append(waivers, "- "+usersText(waiverLine(waiver))+"\n")
	}
	var scope []string
	for _, line := range scopeLines(result, mostPlansNamed) {
		scope = append(scope, "\n"+usersText(line)+"\n")
	}
	page := "## Capacity gate\n\n**" + verdictLine(result) + "**\n"
	isQuiet := len(pools) == 0 && len(details) == 0
	if isQuiet && result.Readable() && !result.SettingsOnly {
		page += "\nNo pool changes.\n"
	}
	// Each section has a share of the limit, so that a flood of one kind hides none of the others.
	page += section("\n"+markdown.TableHead(poolColumns...), pools, 15)
	page += section("\n", details, 10)
	page += section("\n### Denials\n\n", denials, 35)
	page += section("\n### Warnings\n\n", warnings, 12)
	page += section("\n### Waivers used\n\n", waivers, 8)
	page += section("\n### Evidence\n\n", evidence, 11)
	page += section("", scope, 6)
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

// poolRow says whose floor it is if the pool has several rows.
func poolRow(pool gate.Pool, hasSeveralFloors bool) string {
	if pool.Sensitive {
		withheld := slices.Repeat([]string{"withheld"}, len(poolColumns)-1)
		return markdown.TableRow(append([]string{pool.Label}, withheld...)...)
	}
	floor := floorCell(pool.Shown)
	if hasSeveralFloors && pool.Origin != "" {
		floor += " (" + evidenceOwners[pool.Origin] + ")"
	}
	return markdown.TableRow(
		usersText(pool.Label),
		words.Amount(pool.Shown.Before, pool.Shown.Unit),
		afterCell(pool),
		floor,
		boundCell(pool),
		releasedCell(pool.Shown),
		monthlyCell(pool.Cost.Monthly),
	)
}

func afterCell(pool gate.Pool) string {
	shown := pool.Shown
	cell := words.Amount(shown.After, shown.Unit)
	if shown.Over > 0 {
		cell = fmt.Sprintf("**%s** (%s over)", cell, words.Number(shown.Over))
	}
	if pool.From != "" {
		cell += " from " + pool.From
	}
	return cell + besideWaived(pool)
}

func floorCell(shown gate.Shown) string {
	if shown.Floor == nil {
		return "none"
	}
	return words.Amount(*shown.Floor, shown.Unit)
}

func boundCell(pool gate.Pool) string {
	if pool.Shown.Bound == 0 {
		return "nothing"
	}
	cell := words.Amount(pool.Shown.Bound, pool.Shown.Unit)
	cell += " until " + cmp.Or(pool.BoundUntil, "a date that is not known yet")
	figure := pool.Cost.NonCancellable
	switch {
	case isPriced(figure):
		cell += ": " + markdown.Escape(boundAmount(*figure)+boundChange(*figure))
	case lacksPrice(figure):
		cell += ": " + whyNoPrice(*figure)
	}
	return cell
}

func releasedCell(shown gate.Shown) string {
	if !givesBack(shown) {
		return "nothing"
	}
	return "**" + released(shown) + "**"
}

func monthlyCell(figure *gate.Figure) string {
	switch {
	case isPriced(figure):
		return markdown.Escape(monthlyAmount(*figure))
	case lacksPrice(figure):
		return whyNoPrice(*figure)
	}
	return "none"
}

func detailItem(pool gate.Pool) string {
	detail := strings.TrimSpace(momentsLine(pool) + " " + holdersLine(pool))
	if detail == "" {
		return ""
	}
	return "- **" + usersText(pool.Label) + "**: " + usersText(detail) + "\n"
}

func findingItem(finding gate.Finding) string {
	item := "- **" + markdown.Escape(finding.Rule) + "**"
	if subject := qualified(finding.Plan, finding.Address); subject != "" {
		item += " on " + usersText(subject)
	}
	item += ": " + usersText(finding.Message) + "\n"
	if finding.Fix != "" {
		item += "\n  Fix: " + usersText(finding.Fix) + "\n"
	}
	if len(finding.Exclusions) > 0 {
		item += "\n  To approve, a reviewer adds to `capacity.evidence.exclusions` in the settings:\n"
		item += entriesToPaste(finding.Exclusions)
	}
	if len(finding.Waivers) > 0 && finding.Severity == gate.Deny {
		item += "\n  Or a reviewer adds to `capacity.waivers` in the settings:\n"
		item += entriesToPaste(finding.Waivers)
	}
	return item
}

// entriesToPaste is a YAML list, indented to stay inside a finding's item.
func entriesToPaste(entries []string) string {
	var lines []string
	for _, entry := range entries {
		lines = append(lines, "- "+clipped(entry))
	}
	block := ""
	for line := range strings.Lines(markdown.CodeBlock("yaml", lines)) {
		block += "  " + line
	}
	return block
}

func evidenceItem(pool gate.Pool, plans int) string {
	facts := []string{"No floor covers it."}
	if pool.Origin != "" {
		facts[0] = evidenceLine(pool) + "."
	}
	facts = append(facts, countedLine(pool, plans))
	facts = append(facts, priceFacts("The monthly cost", pool.Cost.Monthly)...)
	facts = append(facts, priceFacts("What cannot be cancelled", pool.Cost.NonCancellable)...)
	for _, line := range missingCostLines(pool.Cost) {
		facts = append(facts, line+".")
	}
	facts = append(facts, pool.Caveats...)
	return "- **" + usersText(pool.Label) + "**: " + usersText(strings.Join(facts, " ")) + "\n"
}

func priceFacts(subject string, figure *gate.Figure) []string {
	if !isPriced(figure) {
		return nil
	}
	return []string{subject + " is at " + figure.Basis + "." + gapSentence(*figure)}
}

func gapSentence(figure gate.Figure) string {
	if !figure.Partial {
		return ""
	}
	return " " + leftOut(figure) + "."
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
