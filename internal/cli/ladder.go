package cli

import "github.com/spf13/cobra"

func ladderCommand(Env) *cobra.Command { return &cobra.Command{Use: "ladder", Hidden: true} }
