package cli

import "github.com/spf13/cobra"

func measureCommands(Env) []*cobra.Command { return nil }
