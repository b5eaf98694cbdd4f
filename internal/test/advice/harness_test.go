// Package advice_test holds capacity advise to real Terraform, the real gate and the sandbox.
package advice_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/cli"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

const (
	p5    = "p5.48xlarge"
	g6e   = "g6e.48xlarge"
	rates = " --on-demand-rate 4 --committed-rate 3 --block-rate 3.5 --reserved-instance-rate 2.9"
)

// fataler is a test, or one case of a property.
type fataler interface {
	Fatalf(format string, args ...any)
}

func inDays(days int) string { return time.Now().UTC().AddDate(0, 0, days).Format(time.DateOnly) }

func save(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	err := os.WriteFile(path, []byte(content), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// command is capacity advise on a file, for a start 30 days ahead. The flags may override any of it.
func command(usage, instanceType, flags string) []string {
	pool := []string{"advise", usage, "--unit", "gpu", "--instance-types", instanceType, "--zones", "us-east-1a"}
	return slices.Concat(pool, []string{"--start", inDays(30), "--duration-days", "180"}, strings.Fields(flags))
}

func run(t fataler, args ...string) string {
	var stdout, stderr bytes.Buffer
	status := cli.Run(context.Background(), args, cli.Env{Stdout: &stdout, Stderr: &stderr, Now: time.Now})
	if status != 0 {
		t.Fatalf("%v exited with %d: %s", args, status, &stderr)
	}
	return stdout.String()
}

func advise(t fataler, args []string, more ...string) advice.Result {
	var result advice.Result
	err := json.Unmarshal([]byte(run(t, slices.Concat(args, more, []string{"--format", "json"})...)), &result)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return result
}

func optionOf(result advice.Result, product advice.Product) advice.Option {
	return result.Options[slices.IndexFunc(result.Options, func(o advice.Option) bool { return o.Product == product })]
}

func denyingRules(result gate.Result) []string {
	var rules []string
	for _, finding := range result.Findings {
		if finding.Severity == gate.Deny {
			rules = append(rules, finding.Rule)
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

func withAccount(t *testing.T, cloud *testenv.Cloud) {
	for _, variable := range cloud.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}
