package cli

import (
	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	decidereport "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/report"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
)

type adviseFlags struct {
	advice adviceFlags
	format string
}

// adviceJSON is capacity_options' table, with the floor that it rests on.
type adviceJSON struct {
	advice.Result
	Evidence *measure.Measurement `json:"evidence"`
}

func adviseCommand(env Env) *cobra.Command {
	var f adviseFlags
	cmd := &cobra.Command{
		Use:   "advise [FILE]",
		Short: "Price each way to hold a pool's capacity, and recommend one",
		Args:  cobra.MaximumNArgs(1),
		RunE:  func(cmd *cobra.Command, args []string) error { return f.run(cmd, args, env) },
	}
	f.advice.register(cmd)
	choiceFlag(cmd, &f.format, "format", "text", "form of the output", "text", "json")
	return cmd
}

func (f *adviseFlags) run(cmd *cobra.Command, args []string, env Env) error {
	advised, err := f.advice.advise(cmd, args, env)
	if err != nil {
		return err
	}
	if f.format == "json" {
		return writeJSON(env.Stdout, adviceJSON{Result: advised.result, Evidence: &advised.measured})
	}
	return decidereport.Advice(env.Stdout, advised.result, advised.measured)
}
