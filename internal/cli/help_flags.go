package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagGroup is a heading of a command's help, and the flags beneath it, the commonest first.
type flagGroup struct {
	title string
	names []string
}

func group(title, names string) flagGroup {
	return flagGroup{title: title, names: strings.Fields(names)}
}

// otherFlags is the heading of --help, and of any flag that flagGroups lacks. A test fails if there is such a flag.
const otherFlags = "Other flags"

var (
	poolGroup   = group("The pool (the instances to measure)", "instance-types unit region zones where")
	windowGroup = group("The window (the hours to measure)", "window-days window-end missing-hours exclude")

	sourceGroups = []flagGroup{
		group("From a FILE, if its header leaves a doubt",
			"time-column value-column label-columns gpu-types time-zone start-column end-column id-column "+
				"duration-column duration-unit missing-start time-origin date-order decimal-separator stamped-at-end"),
		group("From Prometheus",
			"prometheus preset query cluster-labels step-seconds username sigv4-region tenant tenant-header ca-file"),
		group("From CloudWatch", "cloudwatch"),
		group("From Capacity Manager", "capacity-manager"),
		group("From Athena", "athena workgroup output-location reuse-minutes unpartitioned"),
		group("From Capacity Manager or Athena", "account-ids include-spot service-region"),
		group("AWS credentials", "profile"),
	}

	adviceGroups = []flagGroup{
		group("What you need", "start duration-days instance-count quantity reason"),
		group("Prices, for one --unit and one hour",
			"on-demand-rate committed-rate term-months committed-product swap-right "+
				"savings-plan-rate reserved-instance-rate block-rate quote account"),
		group("What you hold, and what the gate allows", "inventory held already-committed settings"),
	}

	accountsGroup = group("Accounts and regions", "organization accounts region role external-id profile timeout")
)

// measuring gives the groups of a command that reads usage. Its own come before those of the sources.
func measuring(own ...flagGroup) []flagGroup {
	return slices.Concat([]flagGroup{poolGroup}, own, []flagGroup{windowGroup}, sourceGroups)
}

// flagGroups are by the command's path.
var flagGroups = map[string][]flagGroup{
	"capacity floor": measuring(
		group("Output", "all-pools format update"),
		group("Break-even (give both rates)",
			"on-demand-rate committed-rate quantity already-committed term-months swap-right"),
	),
	"capacity advise": measuring(append(slices.Clone(adviceGroups), group("Output", "format into product"))...),
	"capacity report": measuring(append(slices.Clone(adviceGroups), group("Output", "output"))...),
	"capacity ladder": measuring(
		group("Prices and term", "on-demand-rate committed-rate term-days"),
		group("What you hold, and what the gate allows", "inventory held held-discount limit max-ignored-hours"),
		group("Output", "format"),
	),
	"capacity backtest": measuring(
		group("What to replay", "on-demand-rate committed-rate term-days lookback-days every-days percentile"),
		group("Output", "format"),
	),
	"capacity check": {
		group("What to judge by", "settings inventory policy"),
		group("Output", "format config-dir"),
		group("In place of a verdict", "baseline additions settings-only"),
	},
	"capacity policies export": {
		group("Where the rules go", "host force"),
		group("What to build in", "settings inventory policy"),
	},
	"capacity policies schema": {group("What to include", "policy")},
	"capacity inventory":       {accountsGroup, group("Output", "format group-by output alert-rules")},
	"capacity audit": {
		accountsGroup,
		group("What to check", "max-idle-slots quota skip-advisors"),
		group("Output", "format"),
	},
	"capacity adopt": {
		group("Where to look", "region profile"),
		group("Adopt only some", "tag instance-type kind id"),
		group("What Terraform already manages", "into state take lost-state"),
		group("Waivers, so that the gate passes what is adopted", "waivers waiver-days waiver-plan"),
	},
	"capacity sandbox": {group("The sandbox", "scenario listen organization")},
}

// flagGroupsOf has every flag of a command once.
func flagGroupsOf(cmd *cobra.Command) []flagGroup {
	groups := slices.Clone(flagGroups[cmd.CommandPath()])
	others := flagGroup{title: otherFlags}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		hasFlag := func(group flagGroup) bool { return slices.Contains(group.names, flag.Name) }
		if !slices.ContainsFunc(groups, hasFlag) {
			others.names = append(others.names, flag.Name)
		}
	})
	return append(groups, others)
}
