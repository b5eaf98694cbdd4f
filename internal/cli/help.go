package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// Help fits the terminal, within these bounds. In a pipe or a file it has the usual width.
const (
	narrowestHelp = 70
	usualHelp     = 80
	widestHelp    = 110
)

func init() {
	// A job's commands are listed in the order in which they are used.
	cobra.EnableCommandSorting = false
}

func helpColumns(w io.Writer) int {
	file, isFile := w.(*os.File)
	if !isFile {
		return usualHelp
	}
	columns, _, err := term.GetSize(int(file.Fd()))
	if err != nil || columns == 0 {
		return usualHelp
	}
	return min(max(columns, narrowestHelp), widestHelp)
}

// writeHelp puts the examples before the flags, since some commands have a screenful of those.
func writeHelp(w io.Writer, cmd *cobra.Command, columns int) {
	writeProse(w, cmp.Or(cmd.Long, cmd.Short), columns)
	usage := cmd.UseLine()
	if cmd.HasAvailableSubCommands() {
		usage = cmd.CommandPath() + " COMMAND"
	}
	fmt.Fprintf(w, "\nUsage:\n  %s\n", usage)
	writeCommands(w, cmd, columns)
	if cmd.HasExample() {
		fmt.Fprintf(w, "\nExamples:\n%s\n", cmd.Example)
	}
	for _, group := range flagGroupsOf(cmd) {
		fmt.Fprintf(w, "\n%s:\n%s", group.title, describeFlags(cmd, group, columns))
	}
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(w, "\nFor a command's flags: %s COMMAND --help\n", cmd.CommandPath())
	}
}

// writeProse leaves an indented line whole, since that is a command to copy.
func writeProse(w io.Writer, text string, columns int) {
	for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		isProse := line != "" && line == strings.TrimLeft(line, " \t")
		if isProse {
			line = strings.Join(words.Wrap(line, columns), "\n")
		}
		fmt.Fprintln(w, line)
	}
}

func writeCommands(w io.Writer, parent *cobra.Command, columns int) {
	groups := parent.Groups()
	if len(groups) == 0 && parent.HasAvailableSubCommands() {
		groups = []*cobra.Group{{Title: "Commands"}}
	}
	for _, group := range groups {
		fmt.Fprintf(w, "\n%s:\n", group.Title)
		for _, cmd := range parent.Commands() {
			if cmd.GroupID != group.ID || cmd.Hidden {
				continue
			}
			name := fmt.Sprintf("  %-*s ", cmd.NamePadding(), cmd.Name())
			summary := words.Wrap(cmd.Short, columns-len(name))
			fmt.Fprintln(w, name+strings.Join(summary, "\n"+strings.Repeat(" ", len(name))))
		}
	}
}

// plainValue hides from pflag that a flag is a switch, for which it would print [=true|false].
type plainValue struct{ pflag.Value }

// describeFlags has pflag lay out copies of the flags, so that nothing here can change how they are parsed.
func describeFlags(cmd *cobra.Command, group flagGroup, columns int) string {
	shown := pflag.NewFlagSet(group.title, pflag.ContinueOnError)
	shown.SortFlags = false
	for _, name := range group.names {
		flag := *cmd.Flags().Lookup(name)
		if flag.Value.Type() == "bool" {
			flag.Value = plainValue{flag.Value}
		}
		shown.AddFlag(&flag)
	}
	return shown.FlagUsagesWrapped(columns)
}

// examples lays out a command's examples. The first line of each says what the others do.
func examples(each ...[]string) string {
	var blocks []string
	for _, lines := range each {
		blocks = append(blocks, "  # "+strings.Join(lines, "\n  "))
	}
	return strings.Join(blocks, "\n\n")
}

func example(purpose string, lines ...string) []string { return append([]string{purpose}, lines...) }
