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

// Run runs the command that args name and returns its exit code.
func Run(ctx context.Context, args []string, env Env) int {
	root := &cobra.Command{
		Use:           "capacity",
		Short:         "Measure a usage floor, gate a Terraform plan on it, and rehearse the purchase",
		Version:       env.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		floorCommand(env),
		backtestCommand(env),
		adviseCommand(env),
		ladderCommand(env),
		reportCommand(env),
		checkCommand(env),
		explainCommand(env),
		policiesCommand(env),
		inventoryCommand(env),
		adoptCommand(env),
		auditCommand(env),
		sandboxCommand(env),
	)
	root.SetArgs(args)
	root.SetIn(env.Stdin)
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})

	err := root.ExecuteContext(ctx)
	status, alreadySaid := errors.AsType[exitStatus](err)
	if alreadySaid {
		return int(status)
	}
	if err != nil {
		fmt.Fprintln(env.Stderr, "capacity:", err)
		return exitFailed
	}
	return exitOK
}
