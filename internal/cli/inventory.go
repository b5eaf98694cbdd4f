package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	fleetreport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// inventoryTimeout is short, because one account that hangs holds the whole run for that long.
const inventoryTimeout = 15 * time.Second

var inventoryFormats = map[string]func(io.Writer, inventory.Inventory) error{
	"table":      fleetreport.InventoryTable,
	"json":       writeJSON[inventory.Inventory],
	"csv":        fleetreport.InventoryCSV,
	"markdown":   fleetreport.InventoryMarkdown,
	"html":       fleetreport.InventoryHTML,
	"prometheus": fleetreport.InventoryPrometheus,
}

type inventoryFlags struct {
	accounts                accountFlags
	groupBy, format, output string
	alertRules              bool
}

func inventoryCommand(env Env) *cobra.Command {
	var f inventoryFlags
	cmd := &cobra.Command{
		Use:   "inventory",
		Short: "List reservations, Savings Plans and Reserved Instances",
		Long: "List the reservations, Savings Plans and Reserved Instances of your accounts: who uses them, what " +
			"is idle, who pays for that, and what ends when. It only reads.\n\n" +
			"It exits with 0 if all was read, 1 if a part could not be read (the rest is still written), and 2 " +
			"if it could not start.",
		Example: examples(
			example("Your whole organization, with totals by team",
				"capacity inventory --organization --group-by tag:team"),
			example("Two accounts, in a file that the gate can read",
				`capacity inventory --accounts 222222222222,333333333333 \`,
				"  --role CapacityReader --format json --output inventory.json"),
		),
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd.Context(), env) },
	}
	f.accounts.register(cmd, inventoryTimeout)
	flags := cmd.Flags()
	flags.StringVar(&f.groupBy, "group-by", "account", "`field` to total by: account, region, type or tag:KEY")
	flags.StringVar(&f.output, "output", "", "`file` to replace in one step (default: standard output)")
	flags.BoolVar(&f.alertRules, "alert-rules", false,
		"write Prometheus's alert rules for --format prometheus, and call nothing")
	choiceFlag(cmd, &f.format, "format", "table", "`form` of the output",
		"table", "json", "csv", "markdown", "html", "prometheus")
	return cmd
}

// noArguments names the likely cause of a stray argument, which is a space in a list.
func noArguments(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	return fmt.Errorf("%q belongs to no flag: separate accounts or regions with commas, and no spaces", args[0])
}

func (f *inventoryFlags) run(ctx context.Context, env Env) error {
	output, err := newOutput(env, f.output)
	if err != nil {
		return err
	}
	if f.alertRules {
		return output.write([]byte(fleetreport.AlertRules()))
	}
	inv, err := f.take(ctx, env)
	if ctx.Err() != nil {
		return errors.New("interrupted, and nothing was written")
	}
	if err != nil {
		return err
	}

	var whole bytes.Buffer
	err = inventoryFormats[f.format](&whole, inv)
	if err != nil {
		return err
	}
	err = output.write(whole.Bytes())
	if err != nil {
		return err
	}
	if len(inv.Gaps) > 0 {
		nameGaps(env.Stderr, inv.Gaps)
		return exitStatus(exitDenied)
	}
	return nil
}

func (f *inventoryFlags) take(ctx context.Context, env Env) (inventory.Inventory, error) {
	groupBy, err := inventory.ParseGroupBy(f.groupBy)
	if err != nil {
		return inventory.Inventory{}, fmt.Errorf("--group-by %w", err)
	}
	accounts, err := f.accounts.spec(env)
	if err != nil {
		return inventory.Inventory{}, err
	}
	progress := followAccounts(env)
	defer progress.stop()
	return inventory.Take(ctx, inventory.Spec{Accounts: accounts, GroupBy: groupBy, Progress: progress.update})
}

// nameGaps is for whoever reads the log, since the output often goes to a file or a program.
// Gaps that are alike, such as a role that no account has, get their reason and remedy once.
func nameGaps(w io.Writer, gaps []inventory.Gap) {
	fmt.Fprintf(w, "capacity: the inventory is incomplete, with %s:\n", words.Count(len(gaps), "gap"))
	type likeness struct {
		subject inventory.Subject
		cause   string
	}
	explained := map[likeness]bool{}
	for _, gap := range gaps {
		place := "every account"
		if gap.Account != "" {
			place = "account " + gap.Account
		}
		if gap.Region != "" {
			place += " in " + gap.Region
		}
		fmt.Fprintf(w, "  %s: %s (%s)\n", place, gap.Subject, gap.Cause)
		like := likeness{gap.Subject, gap.Cause}
		if !explained[like] {
			fmt.Fprintf(w, "    %s\n    %s\n", gap.Reason, gap.Remedy)
		}
		explained[like] = true
	}
}
