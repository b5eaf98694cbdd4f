package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// withAllBeneath leaves out help and completion, which cobra adds only when it runs.
func withAllBeneath(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, child := range cmd.Commands() {
		all = append(all, withAllBeneath(child)...)
	}
	return all
}

func allCommands() []*cobra.Command { return withAllBeneath(rootCommand(Env{})) }

func runInProcess(t *testing.T, args ...string) (stdout, stderr string, code int) {
	var out, errs bytes.Buffer
	code = Run(t.Context(), args, Env{Stdin: strings.NewReader(""), Stdout: &out, Stderr: &errs, Now: time.Now})
	return out.String(), errs.String(), code
}

func TestEachFlagIsInOneGroup(t *testing.T) {
	for _, cmd := range allCommands() {
		groupsOf := map[string]int{}
		for _, group := range flagGroups[cmd.CommandPath()] {
			for _, name := range group.names {
				groupsOf[name]++
				if cmd.Flags().Lookup(name) == nil {
					t.Errorf("%s has no --%s, which %q lists", cmd.CommandPath(), name, group.title)
				}
			}
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if groupsOf[flag.Name] != 1 {
				t.Errorf("%s --%s is in %d groups: put it in one, in help_flags.go",
					cmd.CommandPath(), flag.Name, groupsOf[flag.Name])
			}
		})
	}
}

func TestEachCommandIsListedByItsParent(t *testing.T) {
	for _, cmd := range allCommands()[1:] {
		help, _, _ := runInProcess(t, append(strings.Fields(cmd.Parent().CommandPath())[1:], "--help")...)
		if !strings.Contains(help, "\n  "+cmd.Name()+"  ") {
			t.Errorf("%s is under no heading of:\n%s", cmd.CommandPath(), help)
		}
	}
}

func TestHelpFitsTheTerminal(t *testing.T) {
	for _, cmd := range allCommands() {
		for _, columns := range []int{narrowestHelp, usualHelp, widestHelp} {
			var help strings.Builder
			writeHelp(&help, cmd, columns)
			for line := range strings.SplitSeq(help.String(), "\n") {
				// An example is never wrapped, so it is written for the usual width.
				isExample := strings.Contains(cmd.Example, line)
				if len(line) > columns && (!isExample || len(line) > usualHelp) {
					t.Errorf("%s: over %d columns: %s", cmd.CommandPath(), columns, line)
				}
			}
		}
	}
}

func TestASwitchIsShownBareAndStillTakesAValue(t *testing.T) {
	switches := 0
	for _, cmd := range allCommands() {
		var help strings.Builder
		writeHelp(&help, cmd, usualHelp)
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if flag.Value.Type() != "bool" {
				return
			}
			switches++
			if !strings.Contains(help.String(), "--"+flag.Name+"  ") {
				t.Errorf("%s does not show --%s bare:\n%s", cmd.CommandPath(), flag.Name, &help)
			}
			for _, given := range []struct{ suffix, want string }{{"", "true"}, {"=false", "false"}} {
				err := cmd.ParseFlags([]string{"--" + flag.Name + given.suffix})
				if err != nil || flag.Value.String() != given.want {
					t.Errorf("--%s%s gave %s, %v", flag.Name, given.suffix, flag.Value, err)
				}
			}
		})
	}
	if switches == 0 {
		t.Error("found no switch")
	}
}

// exampleArguments gives the arguments of each capacity command in the examples, up to any > or &.
func exampleArguments(cmd *cobra.Command) [][]string {
	var all [][]string
	for line := range strings.Lines(strings.ReplaceAll(cmd.Example, "\\\n", "")) {
		command, isOurs := strings.CutPrefix(line, "  capacity ")
		if isOurs {
			command, _, _ = strings.Cut(command, " >")
			command, _, _ = strings.Cut(command, " &")
			all = append(all, strings.Fields(command))
		}
	}
	return all
}

func parseOnly(args []string) error {
	cmd, rest, err := rootCommand(Env{}).Find(args)
	if err != nil {
		return err
	}
	err = cmd.ParseFlags(rest)
	if err != nil {
		return err
	}
	return cmd.ValidateArgs(cmd.Flags().Args())
}

// enterExampleFolder makes the files that the examples name, and points the process at a sandbox.
func enterExampleFolder(t *testing.T) {
	cloud := testenv.Staged(t, "fleet")
	aws := append(cloud.Env(), "AWS_CONFIG_FILE="+os.DevNull, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull)
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	for _, entry := range append(aws, "AWS_EC2_METADATA_DISABLED=true") {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	inventory, _, _ := runInProcess(t, "inventory", "--format", "json")
	plans := filepath.Join(testenv.Root(), "internal", "gate", "testdata", "plans")
	pools := strings.NewReplacer("time,gpus", "time,region,instance_type,instances", "Z,", "Z,us-east-1,p5.48xlarge,")
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"gpus.csv":       testenv.UsageOver(300, 512),
		"usage.csv":      pools.Replace(testenv.Usage(64)),
		"spend.csv":      strings.Replace(testenv.UsageOver(300, 512), "gpus", "spend", 1),
		"plan.json":      testenv.Contents(t, plans, "two-regions", "plan.terraform.json"),
		"inventory.json": inventory,
		"capacity.yaml":  "",
	} {
		err := os.WriteFile(name, []byte(text), 0o600)
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestEachExampleRuns(t *testing.T) {
	enterExampleFolder(t)
	for _, cmd := range allCommands() {
		examples := exampleArguments(cmd)
		if len(examples) == 0 {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		for i, args := range examples {
			t.Run(fmt.Sprint(cmd.Name(), i), func(t *testing.T) {
				// One would take a fixed port, and the other names a server that is not the test's.
				if args[0] == "sandbox" || slices.Contains(args, "--prometheus") {
					err := parseOnly(args)
					if err != nil {
						t.Errorf("%q: %v", args, err)
					}
					return
				}
				stdout, stderr, code := runInProcess(t, args...)
				if code == exitFailed {
					t.Errorf("%q failed:\n%s%s", args, stderr, stdout)
				}
			})
		}
	}
}
