package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
)

// sourceFlags choose where the usage is read from. Each source's own flags are in sources.go.
type sourceFlags struct {
	sources []flaggedSource
	shared  sharedFlags
	where   []string
	// kindsOf gives the sources that a flag belongs to, so that it is never ignored without a word.
	// It is empty for a flag of the command itself.
	kindsOf map[string][]string
}

// flaggedSource is a source whose flags have been registered.
type flaggedSource struct {
	kind string
	// chosenBy is the flag that chooses it. A file is chosen by the command's argument instead.
	chosenBy string
	// choice is called once the flags are parsed. It reports whether they choose this source.
	choice func(shared sharedFlags) (choice measure.Choice, chosen bool)
}

// sharedFlags are those that more than one source reads, and the command's arguments.
type sharedFlags struct {
	args          []string
	where         map[string][]string
	serviceRegion string
	accountIDs    []string
	includeSpot   bool
}

func (s *sourceFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	s.kindsOf = map[string][]string{}
	s.claimNewFlags(flags)

	flags.StringArrayVar(&s.where, "where", nil,
		"count only what matches a `filter` NAME=VALUE[,VALUE], on a file's column, a preset's label or a metric's "+
			"dimension; may be repeated")
	s.claimNewFlags(flags, "file", "prometheus", "cloudwatch")

	for _, register := range usageSources {
		source := register(cmd)
		s.sources = append(s.sources, source)
		s.claimNewFlags(flags, source.kind)
	}

	flags.StringVar(&s.shared.serviceRegion, "service-region", "",
		"`region` in which to ask the service (default: that of --region)")
	flags.StringSliceVar(&s.shared.accountIDs, "account-ids", nil, "count only the accounts with these `IDs`")
	flags.BoolVar(&s.shared.includeSpot, "include-spot", false, "count Spot instances too")
	s.claimNewFlags(flags, "athena", "capacity_manager")
}

// claimNewFlags gives the flags registered since the last call to some sources.
func (s *sourceFlags) claimNewFlags(flags *pflag.FlagSet, kinds ...string) {
	flags.VisitAll(func(flag *pflag.Flag) {
		_, claimed := s.kindsOf[flag.Name]
		if !claimed {
			s.kindsOf[flag.Name] = kinds
		}
	})
}

// choose takes the first source that is named, and refuses the flags of any other.
func (s *sourceFlags) choose(cmd *cobra.Command, args []string) (measure.Choice, measure.Source, error) {
	where, err := parseWhere(s.where)
	if err != nil {
		return measure.Choice{}, nil, err
	}
	s.shared.args = args
	s.shared.where = where
	for _, candidate := range s.sources {
		choice, chosen := candidate.choice(s.shared)
		if chosen {
			source, err := choice.Source()
			return choice, source, cmp.Or(err, s.checkFlagsApply(cmd, candidate.kind))
		}
	}
	return measure.Choice{}, nil, s.errNoSource()
}

func (s *sourceFlags) checkFlagsApply(cmd *cobra.Command, kind string) (err error) {
	cmd.Flags().Visit(func(given *pflag.Flag) {
		kinds := s.kindsOf[given.Name]
		if len(kinds) > 0 && !slices.Contains(kinds, kind) {
			err = fmt.Errorf("--%s does not apply to the source %s", given.Name, kind)
		}
	})
	return err
}

func (s *sourceFlags) errNoSource() error {
	var names []string
	for _, source := range s.sources {
		if source.chosenBy != "" {
			names = append(names, "--"+source.chosenBy)
		}
	}
	last := len(names) - 1
	return fmt.Errorf("name a file, or one of %s and %s", strings.Join(names[:last], ", "), names[last])
}

func parseWhere(conditions []string) (map[string][]string, error) {
	where := map[string][]string{}
	for _, condition := range conditions {
		name, values, found := strings.Cut(condition, "=")
		if !found {
			return nil, fmt.Errorf("--where %q has no =: write it like cluster=a,b", condition)
		}
		for value := range strings.SplitSeq(values, ",") {
			where[name] = append(where[name], strings.TrimSpace(value))
		}
	}
	return where, nil
}
