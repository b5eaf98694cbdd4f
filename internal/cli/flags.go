package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// choice is a flag with a fixed set of values.
type choice struct {
	value   *string
	allowed []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return "choice" }

func (c choice) Set(value string) error {
	value = strings.ToLower(value)
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("use one of %s", strings.Join(c.allowed, ", "))
	}
	*c.value = value
	return nil
}

// describe lists the values after a flag's help, and before any note on its default.
func (c choice) describe(help string) string {
	last := len(c.allowed) - 1
	values := strings.Join(c.allowed[:last], ", ") + " or " + c.allowed[last]
	meaning, _, _ := strings.Cut(help, " (default")
	return meaning + ": " + values + strings.TrimPrefix(help, meaning)
}

func choiceFlag(cmd *cobra.Command, value *string, name, initial, help string, allowed ...string) {
	*value = initial
	flag := choice{value: value, allowed: allowed}
	cmd.Flags().Var(flag, name, flag.describe(help))
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
}

var timeLayouts = []string{time.RFC3339, time.DateOnly}

func timeFlag(flags *pflag.FlagSet, value *time.Time, name, help string) {
	flags.TimeVar(value, name, time.Time{}, timeLayouts, help)
}

func parseTime(text string) (time.Time, error) {
	for _, layout := range timeLayouts {
		at, err := time.Parse(layout, strings.TrimSpace(text))
		if err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time: write it like 2026-03-01 or 2026-03-01T14:00:00Z", text)
}

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
