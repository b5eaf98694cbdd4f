package cli

import "github.com/spf13/cobra"

func sandboxCommands(Env) []*cobra.Command { return nil }
