package report

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
)

// RulePage writes a rule's page, in Markdown.
func RulePage(w io.Writer, rule gate.Rule) error {
	_, err := fmt.Fprintf(w, "# %s\n\n**%s.** %s\n\nDefault: %s. %s",
		rule.Name, rule.Title, rule.Why, rule.Level, rule.Page)
	return err
}

// RuleList writes a line for each rule.
func RuleList(w io.Writer, rules []gate.Rule) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, rule := range rules {
		fmt.Fprintf(table, "%s\t%s\t%s\n", rule.Name, rule.Level, rule.Title)
	}
	return table.Flush()
}

// Baseline writes waivers as a settings file.
func Baseline(w io.Writer, waivers []string) error {
	list := " []"
	if len(waivers) > 0 {
		list = "\n    - " + strings.Join(waivers, "\n    - ")
	}
	_, err := fmt.Fprintf(w, "capacity:\n  waivers:%s\n", list)
	return err
}
