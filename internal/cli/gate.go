package cli

import "github.com/spf13/cobra"

func gateCommands(Env) []*cobra.Command { return nil }
