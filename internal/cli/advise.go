package cli

import "github.com/spf13/cobra"

func adviseCommand(Env) *cobra.Command { return &cobra.Command{Use: "advise", Hidden: true} }
