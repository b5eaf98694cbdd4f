package driver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) {
	testenv.Isolate()
	m.Run()
}

// command is one `terraform apply`.
type command struct {
	config string
	driver.Options
	taint string
}

func block(label string, lines ...string) string {
	return fmt.Sprintf("resource \"toy_thing\" %q {\n%s\n}\n", label, strings.Join(lines, "\n"))
}

const (
	createFirst = "lifecycle { create_before_destroy = true }"
	usesA       = "note = toy_thing.a.id"
)

var (
	a1, a2 = block("a", `name = "a1"`), block("a", `name = "a2"`)
	b1     = block("b", `name = "b1"`, usesA)
)

// In each scenario the dependencies leave only one order for the applies.
var scenarios = map[string][]command{
	"replace and destroy": {
		{config: a1 + b1},
		{config: a2 + b1},
		{config: a2 + b1, Options: driver.Options{Replace: []string{"toy_thing.a"}}},
		{config: a2 + b1, taint: "toy_thing.a"},
		{config: a1 + b1, Options: driver.Options{Destroy: true}},
	},
	"orphans and no refresh": {
		{config: a1 + b1},
		{config: block("a", `name = "a1"`, `note = "new"`), Options: driver.Options{SkipRefresh: true}},
		{config: a1, Options: driver.Options{Destroy: true, SkipRefresh: true}},
	},
	"create before destroy spreads": {
		{config: a1 + block("b", `name = "b1"`, usesA, createFirst)},
		{config: a2 + block("b", `name = "b2"`, usesA, createFirst)},
		{config: a1 + block("b", `name = "b2"`, usesA, createFirst)},
	},
	"failures": {
		{config: block("a", `name = "a0"`, `fault = "create, with state"`) + b1},
		{config: block("a", `name = "a1"`, `fault = "delete"`)},
		{config: block("a", `name = "a2"`, `fault = "create"`, createFirst)},
		{config: block("a", `name = "a3"`, createFirst)},
		{config: block("a", `name = "a3"`, createFirst)},
	},
	"a target": {
		{config: a1 + b1 + block("c", `name = "c1"`), Options: driver.Options{Target: "toy_thing.b"}},
		{config: a2, Options: driver.Options{Target: "toy_thing.b"}},
	},
	"a removal keeps create before destroy": {
		{config: a1 + block("b", `name = "b1"`, usesA, createFirst)},
		{config: block("a", `name = "a1"`, `note = "new"`)},
	},
	"import, move and forget": {
		{config: a1 + "import {\nto = toy_thing.a\nid = \"a1\"\n}\n"},
		{config: block("c", `name = "a1"`, `note = "new"`) + "moved {\nfrom = toy_thing.a\nto = toy_thing.c\n}\n"},
		{config: "removed {\nfrom = toy_thing.c\nlifecycle { destroy = false }\n}\n"},
		{config: ""},
	},
	"inconsistent providers": {
		{config: block("a", `name = "a1"`, `note = "n"`, `fault = "plan"`)},
		{config: block("a", `name = "a1"`, `fault = "unknown"`)},
		{config: block("a", `name = "a1"`, `note = "n"`, `fault = "result"`)},
		{config: a1 + b1},
		{config: a2 + block("b", `name = "b1"`, usesA, `fault = "final plan"`)},
	},
}

// TestSameAsTerraform requires the same calls, with the same private state, and the same messages.
func TestSameAsTerraform(t *testing.T) {
	for name, commands := range scenarios {
		t.Run(name, func(t *testing.T) {
			provider := &toy{}
			workspace := attach(t, provider)
			terraform := newDriver(t, provider)
			for i, each := range commands {
				each.config = "provider \"toy\" {}\n" + each.config
				want := record(applyForReal(workspace, each), provider.takeCalls())
				got := record(applyWithDriver(t, terraform, each), provider.takeCalls())
				if got != want {
					t.Fatalf("command %d: the driver gives\n%s\n\nand Terraform gives\n%s", i+1, got, want)
				}
			}
		})
	}
}

// record keeps the order of the applies, and not that of the other calls or of the messages.
func record(messages, calls []string) string {
	isOther := func(call string) bool { return !strings.HasPrefix(call, "apply") }
	applies := slices.DeleteFunc(slices.Clone(calls), isOther)
	slices.Sort(calls)
	slices.Sort(messages)
	return strings.Join(slices.Concat(applies, []string{"--"}, calls, []string{"--"}, slices.Compact(messages)), "\n")
}

func newDriver(t testing.TB, provider *toy) *driver.Terraform {
	schemas, err := driver.LoadSchemas(provider)
	if err != nil {
		t.Fatal(err)
	}
	newServer := func() tfprotov6.ProviderServer { return provider }
	return &driver.Terraform{NewServer: newServer, Schemas: schemas, Parallelism: 10}
}

func applyWithDriver(t testing.TB, terraform *driver.Terraform, c command) []string {
	config, err := terraform.Schemas.Parse(c.config)
	if err != nil {
		t.Fatal(err)
	}
	terraform.State.Taint(c.taint)
	plan := terraform.Plan(t.Context(), config, c.Options)
	diags := plan.Diagnostics
	if !diags.Failed() {
		diags = append(diags, terraform.Apply(t.Context(), plan)...)
	}
	var summaries []string
	for _, each := range diags {
		summaries = append(summaries, each.Summary)
	}
	return summaries
}

// terraformsOwn matches the warnings of a removed block and of -target, which the driver does not give.
var terraformsOwn = regexp.MustCompile(`no longer be managed|targeting is in effect|changes may be incomplete`)

func applyForReal(workspace *testenv.Workspace, c command) []string {
	workspace.Write("main.tf", c.config)
	if c.taint != "" {
		workspace.Run("taint", c.taint)
	}
	args := []string{"apply", "-auto-approve", "-json", fmt.Sprint("-refresh=", !c.SkipRefresh)}
	if c.Destroy {
		args = append(args, "-destroy")
	}
	for _, address := range c.Replace {
		args = append(args, "-replace="+address)
	}
	if c.Target != "" {
		args = append(args, "-target="+c.Target)
	}
	// A failure shows in the messages.
	output, _ := workspace.Command(args...).Output()
	var summaries []string
	for line := range strings.Lines(string(output)) {
		var event struct{ Diagnostic struct{ Summary string } }
		_ = json.Unmarshal([]byte(line), &event)
		summary := event.Diagnostic.Summary
		if summary != "" && !terraformsOwn.MatchString(summary) {
			summaries = append(summaries, summary)
		}
	}
	return summaries
}

// attach serves a provider from this process to a real Terraform.
func attach(t *testing.T, provider *toy) *testenv.Workspace {
	const address = "registry.terraform.io/hashicorp/toy"
	workspace := testenv.NewWorkspace(t, "terraform")
	workspace.NeedRefreshedRemovals()
	t.Setenv("TF_LOG_SDK", "off")
	ctx, stop := context.WithCancel(t.Context())
	t.Cleanup(stop)
	started := make(chan *plugin.ReattachConfig)
	go func() {
		_ = tf6server.Serve(address, func() tfprotov6.ProviderServer { return provider },
			tf6server.WithDebug(ctx, started, nil), tf6server.WithGoPluginLogger(hclog.NewNullLogger()))
	}()
	server := <-started
	workspace.Env = append(workspace.Env, fmt.Sprintf(
		`TF_REATTACH_PROVIDERS={%q: {"Protocol": "grpc", "ProtocolVersion": 6, "Pid": %d, "Test": true, `+
			`"Addr": {"Network": %q, "String": %q}}}`,
		address, server.Pid, server.Addr.Network(), server.Addr.String()))
	return workspace
}

// BenchmarkApply shows the driver's own cost for each resource, which must not grow with their number.
func BenchmarkApply(b *testing.B) {
	for _, pairs := range []int{250, 2500} {
		b.Run(fmt.Sprint(2*pairs), func(b *testing.B) {
			var config strings.Builder
			config.WriteString("provider \"toy\" {}\n")
			for i := range pairs {
				config.WriteString(block(fmt.Sprint("a", i), `name = "a"`))
				config.WriteString(block(fmt.Sprint("b", i), `name = "b"`, fmt.Sprintf("note = toy_thing.a%d.id", i)))
			}
			for b.Loop() {
				terraform := newDriver(b, &toy{})
				applyWithDriver(b, terraform, command{config: config.String()})
				applyWithDriver(b, terraform, command{config: config.String(), Options: driver.Options{Destroy: true}})
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(2*pairs*b.N), "µs/resource")
		})
	}
}
