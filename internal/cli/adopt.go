package cli

import "github.com/spf13/cobra"

func adoptCommand(Env) *cobra.Command { return &cobra.Command{Use: "adopt", Hidden: true} }
