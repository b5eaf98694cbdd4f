package cli

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/accounts"
)

// accountFlags say which accounts and regions a command reads, and how it gets into them.
type accountFlags struct {
	ids, regions              []string
	organization              bool
	role, externalID, profile string
	timeout                   timeout

	flags *pflag.FlagSet
}

// register takes the command's default for --timeout, which depends on how large its replies are.
func (f *accountFlags) register(cmd *cobra.Command, defaultTimeout time.Duration) {
	f.flags = cmd.Flags()
	f.timeout = timeout(defaultTimeout)
	f.flags.StringArrayVar(&f.ids, "accounts", nil, "`IDs` of the accounts, separated by commas (default: your own)")
	f.flags.BoolVar(&f.organization, "organization", false, "read every active account of your organization")
	f.flags.StringVar(&f.role, "role", accounts.DefaultRole,
		"`name` of the role, with any path, to assume in each account but your own")
	f.flags.StringVar(&f.externalID, "external-id", "", "external `ID` that the role asks for")
	f.flags.StringSliceVar(&f.regions, "region", nil, "`regions` to read (default: all that each account has enabled)")
	f.flags.StringVar(&f.profile, "profile", "", "`name` of the AWS profile")
	f.flags.Var(&f.timeout, "timeout",
		"`time` to allow one AWS call and its retries, before it is reported as not read")
}

// spec checks the flags. It makes no call: accounts.Find does.
func (f *accountFlags) spec(env Env) (accounts.Spec, error) {
	named := f.flags.Changed("accounts")
	if named && f.organization {
		return accounts.Spec{}, errors.New("give --accounts or --organization, not both")
	}
	setsRole := f.flags.Changed("role") || f.externalID != ""
	if setsRole && !named && !f.organization {
		return accounts.Spec{}, errors.New(
			"--role and --external-id are for other accounts: add --accounts or --organization")
	}
	spec := accounts.Spec{
		Organization: f.organization,
		ExternalID:   f.externalID,
		Settings:     awsconfig.Settings{Profile: f.profile, Clock: poll.Real(env.Now)},
		Timeout:      time.Duration(f.timeout),
	}
	var err error
	if named {
		spec.IDs, err = accounts.ParseIDs(f.ids)
		if err != nil {
			return accounts.Spec{}, fmt.Errorf("--accounts %w", err)
		}
	}
	spec.Role, err = accounts.ParseRole(f.role)
	if err != nil {
		return accounts.Spec{}, fmt.Errorf("--role %w", err)
	}
	spec.Regions, err = parseRegions(f.regions)
	return spec, err
}

// timeout is a flag for a length of time. A bare number is seconds.
type timeout time.Duration

func (t *timeout) String() string { return time.Duration(*t).String() }
func (t *timeout) Type() string   { return "duration" }

func (t *timeout) Set(text string) error {
	_, err := strconv.ParseFloat(text, 64)
	if err == nil {
		text += "s"
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit < time.Millisecond {
		return errors.New("use a time above zero, such as 45s or 2m")
	}
	*t = timeout(limit)
	return nil
}
