package cli_test

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/cli"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

func run(args []string) int {
	now := func() time.Time { return time.Date(2026, 3, 27, 9, 0, 0, 0, time.UTC) }
	return cli.Run(context.Background(), args, cli.Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Now: now, Version: "test"})
}

// A script inherits no environment, so it is isolated in Setup.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"capacity": func() { os.Exit(run(os.Args[1:])) },
		// "exits N ARGS" is capacity ARGS, and succeeds if that exits with N.
		"exits": func() {
			if strconv.Itoa(run(os.Args[2:])) != os.Args[1] {
				os.Exit(1)
			}
		},
	})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true, UpdateScripts: *update, Setup: func(env *testscript.Env) error {
		env.Setenv("PLANS", filepath.Join(testenv.Root(), "internal", "gate", "testdata", "plans"))
		env.Setenv("AWS_EC2_METADATA_DISABLED", "true")
		env.Setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:9")
		env.Setenv("TROUBLED", testenv.Staged(t, "troubled").URL)
		return nil
	}})
}
