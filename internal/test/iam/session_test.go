package iam_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/cli"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/driver"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// set is of actions, or of the names of resources and data sources.
type set = map[string]bool

// session runs the provider and the command in process against one sandbox, and keeps the calls that they make.
type session struct {
	*testenv.Cloud
	t *testing.T
	// planned are the calls of Terraform's plans, and made are all others. Those of prepare are in neither.
	planned, made set
	// used are the resources and data sources that have run.
	used set

	account string
	folders map[string]*driver.Terraform
}

func newSession(t *testing.T) *session {
	s := &session{
		Cloud: testenv.NewCloud(t, 1), t: t,
		planned: set{}, made: set{}, used: set{},
		folders: map[string]*driver.Terraform{},
	}
	for _, entry := range s.Env() {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	s.become(testenv.Production)
	return s
}

func (s *session) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// become takes an account's credentials, and its Terraform state.
func (s *session) become(account string) {
	s.t.Setenv("AWS_ACCESS_KEY_ID", account)
	s.account = account
	if s.folders[account] == nil {
		folder, err := driver.New(s.Cloud)
		s.must(err)
		s.folders[account] = folder
	}
}

func (s *session) terraform() *driver.Terraform { return s.folders[s.account] }

func (s *session) record(actions set, work func()) {
	before := len(s.Calls())
	work()
	for _, call := range s.Calls()[before:] {
		actions[actionOf(call.Service, call.Action)] = true
	}
}

func (s *session) plan(hcl string) *driver.Plan {
	s.t.Helper()
	config, err := s.terraform().Schemas.Parse("provider \"capacity\" {}\n" + hcl)
	s.must(err)
	var plan *driver.Plan
	s.record(s.planned, func() { plan = s.terraform().Plan(s.t.Context(), config, driver.Options{}) })
	if plan.Diagnostics.Failed() {
		s.t.Fatalf("the plan failed: %v", plan.Diagnostics.Errors())
	}
	return plan
}

func (s *session) applyInto(actions set, hcl string) {
	s.t.Helper()
	plan := s.plan(hcl)
	var said driver.Diagnostics
	s.record(actions, func() { said = s.terraform().Apply(s.t.Context(), plan) })
	if said.Failed() {
		s.t.Fatalf("the apply failed: %v", said.Errors())
	}
	// By then AWS's listings have caught up.
	s.Advance(time.Hour)
}

// prepare applies what a job starts from, which is for another policy to allow.
func (s *session) prepare(hcl ...string) {
	s.t.Helper()
	s.applyInto(set{}, strings.Join(hcl, ""))
}

func (s *session) apply(hcl ...string) {
	s.t.Helper()
	s.applyInto(s.made, strings.Join(hcl, ""))
	for _, object := range s.terraform().State {
		s.used[object.Type] = true
	}
}

func (s *session) attribute(address, name string) string {
	return s.terraform().State[driver.Key{Address: address}].Value.GetAttr(name).AsString()
}

// planImport plans to import a resource into an empty state. Its configuration can refer to nothing else.
func (s *session) planImport(address, hcl string) {
	s.t.Helper()
	id := s.attribute(address, "id")
	state := s.terraform().State
	s.terraform().State = driver.State{}
	s.plan(fmt.Sprintf("%simport {\nto = %s\nid = %q\n}\n", hcl, address, id))
	s.terraform().State = state
}

// read reads a data source, whose arguments are JSON. The driver has no data blocks, so this makes the calls itself.
func (s *session) read(name, arguments string) {
	s.t.Helper()
	server := s.terraform().NewServer()
	configured, err := server.ConfigureProvider(s.t.Context(), &tfprotov6.ConfigureProviderRequest{
		Config: &tfprotov6.DynamicValue{JSON: []byte("{}")},
	})
	s.must(err)
	s.record(s.made, func() {
		reply, err := server.ReadDataSource(s.t.Context(), &tfprotov6.ReadDataSourceRequest{
			TypeName: name, Config: &tfprotov6.DynamicValue{JSON: []byte(arguments)},
		})
		s.must(err)
		for _, said := range append(configured.Diagnostics, reply.Diagnostics...) {
			if said.Severity == tfprotov6.DiagnosticSeverityError {
				s.t.Errorf("%s: %s: %s", name, said.Summary, said.Detail)
			}
		}
	})
	s.used[name] = true
}

// run runs the capacity command, which must exit with that code.
func (s *session) run(code int, arguments string) {
	s.t.Helper()
	s.record(s.made, func() {
		var stdout, stderr bytes.Buffer
		env := cli.Env{Stdin: strings.NewReader(""), Stdout: &stdout, Stderr: &stderr, Now: s.Now}
		got := cli.Run(s.t.Context(), strings.Fields(arguments), env)
		if got != code {
			s.t.Errorf("capacity %s exited with %d:\n%s", arguments, got, &stderr)
		}
	})
}

// enterFolderWithUsage gives the commands a usage.csv, and no Terraform files to find.
func (s *session) enterFolderWithUsage() {
	folder := s.t.TempDir()
	s.must(os.WriteFile(filepath.Join(folder, "usage.csv"), []byte(testenv.UsageOver(300, 512)), 0o600))
	s.t.Chdir(folder)
}

// resource is a block of HCL with the name "it".
func resource(kind string, arguments ...string) string {
	return fmt.Sprintf("resource %q \"it\" {\n%s\n}\n", kind, strings.Join(arguments, "\n"))
}
