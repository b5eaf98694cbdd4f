package cli

import "github.com/spf13/cobra"

func inventoryCommand(Env) *cobra.Command { return &cobra.Command{Use: "inventory", Hidden: true} }
