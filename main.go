// Command terraform-provider-capacity is the provider when Terraform starts it, and the capacity command otherwise.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
	_ "time/tzdata" // time_zone must work on hosts with no zone database

	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/cli"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/provider"
)

// version is set by the linker.
var version = "dev"

// ballast is never touched, so it takes no memory. It keeps the collector from running every few megabytes while the heap is small.
var ballast = make([]byte, 16<<20)

func main() {
	defer runtime.KeepAlive(ballast)
	if os.Getenv("TF_PLUGIN_MAGIC_COOKIE") != "" && len(os.Args) == 1 {
		serveProvider()
		return
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second interrupt ends a command that is slow to wind down.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Run(ctx, os.Args[1:], cli.Env{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Now: time.Now, Version: version,
	}))
}

// quietSDK stops trace logs that Terraform would parse and drop, which take half the time of a plan.
func quietSDK() {
	if !slices.ContainsFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "TF_LOG") }) {
		for _, name := range []string{"TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_FRAMEWORK"} {
			_ = os.Setenv(name, "off")
		}
	}
}

func serveProvider() {
	quietSDK()
	err := providerserver.Serve(context.Background(), provider.New(version, poll.Real(time.Now)), providerserver.ServeOpts{
		Address: "registry.terraform.io/terraformprovidercapacity/capacity",
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
