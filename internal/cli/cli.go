// Package cli holds the capacity command's flags and exit codes.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
)

const (
	exitOK     = 0
	exitDenied = 1
	exitFailed = 2
)

// Env is all that a command takes from its process.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Now            func() time.Time
	Version        string
}

func (e Env) access(session *awsconfig.Session) awsconfig.Access {
	return awsconfig.Access{Config: session.Config, Clock: poll.Real(e.Now)}
}

// exitStatus ends a command that has already said all it has to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func rootCommand(env Env) *cobra.Command {
	root := &cobra.Command{
		Use: "capacity",
		Long: "Reserve only the AWS capacity that you use. Start with: capacity floor --help\n\n" +
			"This command measures your floor (the least that you used in any hour), advises what to reserve, " +
			"and stops a Terraform plan that commits to more. It buys nothing: the Terraform provider does that.",
		Example: examples(
			example("Try it on generated usage, with no AWS account",
				"capacity sandbox --scenario fleet &",
				"curl -o usage.csv http://127.0.0.1:4599/_sandbox/usage.csv",
				"capacity floor usage.csv --all-pools"),
		),
		Version:       env.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	addJob(root, "Measure what you use", floorCommand(env))
	addJob(root, "Decide what to commit to",
		adviseCommand(env), reportCommand(env), ladderCommand(env), backtestCommand(env))
	addJob(root, "Gate a Terraform plan", checkCommand(env), explainCommand(env), policiesCommand(env))
	addJob(root, "See what you hold, in one account or many",
		inventoryCommand(env), auditCommand(env), adoptCommand(env))
	addJob(root, "Rehearse without AWS", sandboxCommand(env))

	const otherCommands = "Other commands"
	addJob(root, otherCommands)
	root.SetHelpCommandGroupID(otherCommands)
	root.SetCompletionCommandGroupID(otherCommands)
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) { writeHelp(env.Stdout, cmd, helpColumns(env.Stdout)) })
	return root
}

// addJob adds commands under one heading of the help.
func addJob(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
	}
	root.AddCommand(commands...)
}

// Run runs the command that args name and returns its exit code.
func Run(ctx context.Context, args []string, env Env) int {
	root := rootCommand(env)
	root.SetArgs(args)
	root.SetIn(env.Stdin)
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})

	cmd, err := root.ExecuteContextC(ctx)
	status, alreadySaid := errors.AsType[exitStatus](err)
	if alreadySaid {
		return int(status)
	}
	if err != nil {
		fmt.Fprintln(env.Stderr, "capacity:", err.Error()+flagsFor(cmd, err))
		return exitFailed
	}
	return exitOK
}
