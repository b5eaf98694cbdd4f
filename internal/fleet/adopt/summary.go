package adopt

import (
	"fmt"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// Summary says what was adopted, and why the rest was not. It goes in the file's first comment and to the user.
func (e *Estate) Summary() []string {
	lines := []string{fmt.Sprintf("Account %s, in %s: %s to import.",
		e.spec.Account, e.regionsInWords(), words.Count(len(e.Resources), "resource"))}
	if e.Filtered > 0 {
		lines = append(lines, fmt.Sprintf("The filters passed over %d more.", e.Filtered))
	}
	sections := [][]string{e.gapLines(), e.leftOutLines(), e.openLines(), e.folderLines()}
	for _, section := range sections {
		if len(section) > 0 {
			lines = append(append(lines, ""), section...)
		}
	}
	for i, line := range lines {
		lines[i] = words.OneLine(line)
	}
	return lines
}

func (e *Estate) regionsInWords() string {
	const mostNamed = 4
	if len(e.spec.Regions) > mostNamed {
		return words.Count(len(e.spec.Regions), "region")
	}
	return strings.Join(e.spec.Regions, ", ")
}

func (e *Estate) gapLines() []string {
	if len(e.Gaps) == 0 {
		return nil
	}
	lines := []string{"INCOMPLETE. These could not be read, so nothing of them is adopted:"}
	for _, gap := range e.Gaps {
		lines = append(lines, fmt.Sprintf("  The %s in %s: %s", gap.What, gap.Region, gap.Reason))
	}
	return lines
}

// leftOutLines gives each reason once, above all that it holds for.
func (e *Estate) leftOutLines() []string {
	if len(e.LeftOut) == 0 {
		return nil
	}
	var reasons []string
	items := map[string][]string{}
	for _, left := range e.LeftOut {
		if items[left.Reason] == nil {
			reasons = append(reasons, left.Reason)
		}
		items[left.Reason] = append(items[left.Reason], fmt.Sprintf("    %s (%s, %s)", left.ID, left.What, left.Region))
	}
	lines := []string{fmt.Sprintf("Left out: %d.", len(e.LeftOut))}
	for _, reason := range reasons {
		lines = append(lines, "  "+reason)
		lines = append(lines, items[reason]...)
	}
	return lines
}

func (e *Estate) openLines() []string {
	if len(e.Open) == 0 {
		return nil
	}
	lines := []string{
		fmt.Sprintf("Kept open: %d. The gate's rule untargeted denies these, unless it has the file from --waivers FILE.",
			len(e.Open)),
		"  An instance that does not target a reservation cannot stay in it once it is targeted. So point your launch",
		"  templates at each, and when nothing runs in it, remove its instance_match_criteria and its waiver.",
	}
	for _, each := range e.Open {
		lines = append(lines, fmt.Sprintf("    %s (%s, %d of %d in use)", each.Address, each.ID, each.Running, each.Count))
	}
	return lines
}

func (e *Estate) folderLines() []string {
	into := e.spec.Into
	if into == nil || !into.hasRequirements || into.requiresCapacity {
		return nil
	}
	return []string{
		"A module has one required_providers block. Add this line to yours:",
		fmt.Sprintf("  %s = { source = %q }", providerName, providerSource),
	}
}
