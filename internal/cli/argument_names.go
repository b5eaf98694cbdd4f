package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// argumentName is a data source's argument of several words, such as value_column, that is not in quotes.
var argumentName = regexp.MustCompile(`(?:^|\s)([a-z]+(?:_[a-z]+)+)\b`)

// flagsFor gives the flags for the arguments that an error names, as a line to follow it. It may be empty.
// The commands share their errors with the data sources, and so those are worded for HCL.
func flagsFor(cmd *cobra.Command, err error) string {
	var pairs []string
	for _, found := range argumentName.FindAllStringSubmatch(err.Error(), -1) {
		flag := strings.ReplaceAll(found[1], "_", "-")
		pair := fmt.Sprintf("%s is --%s", found[1], flag)
		if cmd.Flags().Lookup(flag) != nil && !slices.Contains(pairs, pair) {
			pairs = append(pairs, pair)
		}
	}
	if len(pairs) == 0 {
		return ""
	}
	return "\nOn the command line, " + strings.Join(pairs, ", and ") + "."
}
