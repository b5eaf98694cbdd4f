package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/adopt"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

const longestWaiverDays = 366

type adoptFlags struct {
	spec                   adopt.Spec
	regions, kinds, states []string
	into                   string
	waivers, waiverPlan    string
	waiverDays             int
}

func adoptCommand(env Env) *cobra.Command {
	var f adoptFlags
	cmd := &cobra.Command{
		Use:   "adopt",
		Short: "Write Terraform for the reservations that you already have",
		Long: "Write HCL and import blocks for an account's reservations, fills and Capacity Blocks, with their " +
			"slices, loans, shares and groups. The plan of that HCL buys and cancels nothing. " +
			"Whatever something else manages is left out, with the reason. " +
			"It only reads from AWS.\n\n" +
			"It exits with 0 if all was read, and 2 if an error kept it from adopting anything. It exits with " +
			"1 if the output lacks a part that could not be read, or a part that this folder's state has.",
		Example: examples(
			example("Adopt everything, with waivers for what the gate would deny",
				"capacity adopt --waivers adopted.yaml > main.tf"),
			example("Add one team's reservations to the configuration in this folder",
				"capacity adopt --region us-east-1 --tag team=research --into . > research.tf"),
		),
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd.Context(), env) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&f.regions, "region", nil, "`regions` to read (default: all that are enabled)")
	flags.StringVar(&f.spec.Profile, "profile", "",
		"`name` of the AWS profile, which also goes into the provider block")
	flags.StringVar(&f.into, "into", "",
		"`folder` of the configuration to add to, so that no address, provider block or import is repeated")
	flags.StringSliceVar(&f.spec.Filter.IDs, "id", nil,
		"only the reservations, fills, shares or groups with these `IDs`")
	flags.StringArrayVar(&f.spec.Filter.Tags, "tag", nil, "only what has this `tag`, as KEY[=VALUE]; may be repeated")
	flags.StringSliceVar(&f.spec.Filter.InstanceTypes, "instance-type", nil, "only these instance `types`")
	flags.StringSliceVar(&f.kinds, "kind", nil, "only these `kinds`: immediate, future or block")
	flags.StringArrayVar(&f.states, "state", nil,
		"leave out what this state `file` manages, or - for standard input; may be repeated")
	flags.StringSliceVar(&f.spec.Take, "take", nil, "adopt these `IDs` although their tags say that they are managed")
	flags.BoolVar(&f.spec.LostState, "lost-state", false,
		"also adopt what has this provider's tags, after losing a state")
	flags.StringVar(&f.waivers, "waivers", "", "settings `file` to write, with a waiver for each open reservation")
	flags.IntVar(&f.waiverDays, "waiver-days", 90, "`days` until those waivers expire")
	flags.StringVar(&f.waiverPlan, "waiver-plan", "",
		"limit those waivers to the plan at this `path`, if you check several together")
	return cmd
}

func (f *adoptFlags) run(ctx context.Context, env Env) error {
	f.spec.Undeclared = adopt.FindUndeclared(cmp.Or(f.into, "."))
	estate, err := f.adopt(ctx, env)
	// Even a failure must not leave an emptied file that plans.
	danger := f.spec.Undeclared.Danger(estate)
	var output []byte
	if len(danger) > 0 {
		output = adopt.Stop(danger)
	}
	if estate != nil {
		output = append(output, estate.Configuration()...)
	}
	_, writeErr := env.Stdout.Write(output)
	if err != nil || writeErr != nil {
		return errors.Join(err, writeErr)
	}
	f.report(env, estate, danger)
	if len(estate.Gaps) > 0 || len(danger) > 0 {
		return exitStatus(exitDenied)
	}
	return nil
}

// adopt finds the estate and writes its waivers. It returns no estate with an error.
func (f *adoptFlags) adopt(ctx context.Context, env Env) (*adopt.Estate, error) {
	err := errors.Join(f.parseFilters(), f.readInputs(env))
	if err != nil {
		return nil, err
	}
	earlierWaivers, err := f.readWaivers()
	if err != nil {
		return nil, err
	}
	estate, err := f.find(ctx, env)
	if err != nil {
		return nil, err
	}
	// The waivers go first, so that a failure to write them leaves no configuration.
	err = f.writeWaivers(env, estate, earlierWaivers)
	if err != nil {
		return nil, err
	}
	return estate, nil
}

func (f *adoptFlags) report(env Env, estate *adopt.Estate, danger []string) {
	fmt.Fprintln(env.Stderr, strings.Join(estate.Summary(), "\n"))
	if f.waivers != "" {
		waived := words.Count(len(estate.Open), "open reservation")
		fmt.Fprintf(env.Stderr, "\n%s has the waivers for %s.\n", f.waivers, waived)
	}
	_, err := os.Stat(".terraform")
	terraformHasRunHere := err == nil
	switch {
	case len(danger) > 0:
		fmt.Fprintf(env.Stderr, "\nSTOP: the output starts with a block that makes every plan fail.\n%s\n",
			strings.Join(danger, "\n"))
	case f.spec.Undeclared.Count() > 0:
		fmt.Fprintf(env.Stderr, "\n"+
			"WARNING: This folder's state has %s that its configuration lacks, as after an overwritten file.\n"+
			"This output declares them again, from what AWS shows. Edits to that file are lost, so read the next plan.\n",
			words.Count(f.spec.Undeclared.Count(), "resource"))
	case terraformHasRunHere && f.into == "" && estate.LeavesOutManaged():
		fmt.Fprintln(env.Stderr, "\n"+
			"WARNING: Terraform has run in this folder, and this output lacks what is already managed.\n"+
			"If it has replaced the file that declared those, the next apply would cancel them. Restore that file,\n"+
			"or write it again with --lost-state. To add to a configuration, write a new file with --into.")
	}
}

func (f *adoptFlags) parseFilters() error {
	filter := &f.spec.Filter
	for _, values := range [][]string{filter.IDs, f.spec.Take, filter.InstanceTypes, f.kinds} {
		for i, value := range values {
			values[i] = strings.TrimSpace(value)
		}
	}
	for i, instanceType := range filter.InstanceTypes {
		filter.InstanceTypes[i] = strings.ToLower(instanceType)
		if !strings.Contains(instanceType, ".") {
			return fmt.Errorf("--instance-type %q is not an instance type: write it like p5.48xlarge", instanceType)
		}
	}
	for _, name := range f.kinds {
		kind, isKind := adopt.KindCalled(name)
		if !isKind {
			return fmt.Errorf("--kind %q is not a kind: use immediate, future or block", name)
		}
		filter.Kinds = append(filter.Kinds, kind)
	}
	for _, tag := range filter.Tags {
		if tag == "" || strings.HasPrefix(tag, "=") {
			return fmt.Errorf("--tag %q has no key: write it like team=research", tag)
		}
	}
	return nil
}

func (f *adoptFlags) readInputs(env Env) error {
	f.spec.Claims = adopt.Claims{}
	for _, path := range f.states {
		err := f.readState(env, path)
		if err != nil {
			return fmt.Errorf("--state: %w", err)
		}
	}
	if f.into == "" {
		return nil
	}
	folder, err := adopt.ReadFolder(f.into)
	if err != nil {
		return fmt.Errorf("--into: %w", err)
	}
	f.spec.Into = folder
	return nil
}

func (f *adoptFlags) readState(env Env, path string) error {
	if path == "-" {
		return f.spec.Claims.ReadState("(standard input)", env.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return f.spec.Claims.ReadState(path, file)
}

func (f *adoptFlags) find(ctx context.Context, env Env) (*adopt.Estate, error) {
	regions, err := parseRegions(f.regions)
	if err != nil {
		return nil, err
	}
	session := awsconfig.New(awsconfig.Settings{Profile: f.spec.Profile})
	scope, err := fleet.FindScope(ctx, session, env.access(session), regions)
	if err != nil {
		return nil, err
	}
	progress := newProgress(env)
	defer progress.clear()
	f.spec.Account, f.spec.Regions, f.spec.Progress = scope.Account, scope.Regions, progress.showChecks
	return adopt.Find(ctx, env.access(session), f.spec)
}

// readWaivers returns what the waivers' file holds now, and refuses it before AWS is read if it cannot be added to.
func (f *adoptFlags) readWaivers() ([]byte, error) {
	switch {
	case f.waiverDays < 1 || f.waiverDays > longestWaiverDays:
		return nil, fmt.Errorf("--waiver-days must be from 1 to %d", longestWaiverDays)
	case f.waivers == "" && f.waiverPlan != "":
		return nil, errors.New("--waiver-plan needs --waivers FILE")
	case f.waivers == "-":
		return nil, errors.New("--waivers needs a file, since the configuration goes to standard output")
	case f.waivers == "":
		return nil, nil
	}
	earlier, err := os.ReadFile(f.waivers)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		f.spec.Waived, err = adopt.ReadWaived(earlier, f.waiverPlan)
	}
	if err != nil {
		return nil, fmt.Errorf("--waivers %s: %w", f.waivers, err)
	}
	return earlier, nil
}

func (f *adoptFlags) writeWaivers(env Env, estate *adopt.Estate, earlier []byte) error {
	if f.waivers == "" {
		return nil
	}
	terms := adopt.WaiverTerms{Expires: env.Now().AddDate(0, 0, f.waiverDays), Plan: f.waiverPlan}
	settings, err := estate.Waivers(earlier, terms)
	// A write that is cut short must not lose the waivers that the file had.
	draft := fmt.Sprintf("%s.%d.tmp", f.waivers, os.Getpid())
	defer os.Remove(draft)
	if err == nil {
		err = os.WriteFile(draft, settings, 0o644)
	}
	if err == nil {
		err = os.Rename(draft, f.waivers)
	}
	if err != nil {
		return fmt.Errorf("--waivers %s: %w", f.waivers, err)
	}
	return nil
}
