package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

const (
	emptyScenario      = "empty"
	sandboxCredentials = "AWS_ACCESS_KEY_ID=111111111111 AWS_SECRET_ACCESS_KEY=sandbox"
	// addressInUseOnWindows is WSAEADDRINUSE, which syscall.EADDRINUSE does not match.
	addressInUseOnWindows = syscall.Errno(10048)
)

type sandboxFlags struct {
	listen, scenario string
	organization     []string
}

func sandboxCommand(env Env) *cobra.Command {
	var f sandboxFlags
	cmd := &cobra.Command{
		Use:   "sandbox",
		Short: "Run a local stand-in for AWS, where nothing costs money",
		Long: "Run a stand-in for AWS on this machine, to rehearse a purchase or a launch on. It answers this " +
			"provider, and the calls with which hashicorp/aws launches instances. It is not AWS: nothing is " +
			"bought, its prices are made up, and it forgets everything when it stops.\n\n" +
			"A 12-digit access key ID selects an account. Its clock, capacity and faults are set under " +
			"/_sandbox/.",
		Example: examples(
			example("Start it with a made-up company, and point this shell at it",
				"capacity sandbox --scenario fleet &",
				"export AWS_ENDPOINT_URL=http://127.0.0.1:4599",
				"export AWS_ACCESS_KEY_ID=111111111111 AWS_SECRET_ACCESS_KEY=sandbox"),
			example("Move its clock on by six days",
				`curl $AWS_ENDPOINT_URL/_sandbox/clock -d '{"days": 6}'`),
		),
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd.Context(), env) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", "127.0.0.1:4599", "loopback `address` to serve on; port 0 picks a free one")
	flags.StringSliceVar(&f.organization, "organization", []string{"111111111111", "222222222222", "333333333333"},
		"`IDs` of the organization's accounts; the first is its management account")
	choiceFlag(cmd, &f.scenario, "scenario", emptyScenario,
		"`name` of what it starts with (fleet is a company of four accounts, and the others fill 111111111111)",
		append([]string{emptyScenario}, sandbox.Scenarios()...)...)
	return cmd
}

func (f *sandboxFlags) run(ctx context.Context, env Env) error {
	listener, err := listenOnLoopback(f.listen)
	if err != nil {
		return err
	}
	box := sandbox.New(env.Now, 1)
	box.Behave(func(b *sandbox.Behavior) { b.Organization = f.organization })
	if f.scenario != emptyScenario {
		err := box.Stage(f.scenario)
		if err != nil {
			return err
		}
	}
	server := &http.Server{Handler: box, ReadHeaderTimeout: time.Minute}
	stopWatching := context.AfterFunc(ctx, func() { _ = server.Close() })
	defer stopWatching()

	fmt.Fprintln(env.Stderr, "The sandbox is ready. It is not AWS, and forgets everything when it stops. To use it:")
	fmt.Fprintf(env.Stdout, "export AWS_ENDPOINT_URL=http://%s %s\n", listener.Addr(), sandboxCredentials)
	err = server.Serve(listener)
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// listenOnLoopback refuses any other address, since the sandbox checks no credentials.
func listenOnLoopback(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if host == "localhost" {
		host = "127.0.0.1"
	}
	if err != nil || !net.ParseIP(host).IsLoopback() {
		return nil, fmt.Errorf(
			"--listen %q is not a loopback address with a port: use one such as 127.0.0.1:4599", address)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, addressInUseOnWindows) {
		return nil, fmt.Errorf("%w\nAnother sandbox is probably running there, and answers with its own scenario. "+
			"Stop it in the terminal that started it, with Ctrl-C, or with jobs and then kill %%1 for job 1. "+
			"Or choose another port with --listen, and use that port in AWS_ENDPOINT_URL and every other address", err)
	}
	return listener, err
}
