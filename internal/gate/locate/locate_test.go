package locate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate/locate"
)

const files = `
-- main.tf --
# resource "a_b" "c" {}
resource "a_b" "c" {}
module "local" { source = "./child" }
module "remote" { source = "example/module/aws" }
check "x" {
  data "a_b" "c" {}
}
resource "capacity_fill" "training" {}
-- z_override.tf --
resource "a_b" "c" {}
-- child/main.tf.json --
{"resource": {"a_b": {
  "c": {}}}}
-- live/prod/gpu/main.tf --
resource "a_b" "c" {}
-- live/dev/terragrunt.hcl --
-- team.yaml --

capacity:
  waivers: [{rule: c}]
-- capacity.yaml --
capacity:
  waivers:
    - {rule: a}
    - {rule: b}
`

func inTree(t *testing.T) {
	t.Chdir(t.TempDir())
	tree, err := txtar.FS(txtar.Parse([]byte(files)))
	if err != nil || os.CopyFS(".", tree) != nil {
		t.Fatal(err)
	}
}

func TestEachPlanHasItsOwnRoot(t *testing.T) {
	inTree(t)
	for _, test := range []struct{ configDir, plan, want string }{
		{"", "live/prod/gpu/plan.json", "live/prod/gpu/main.tf"},
		{"", "live/dev/plan.json", "live/dev/terragrunt.hcl"},
		{"live", "/tmp/plans/prod/gpu/tfplan.json", "live/prod/gpu/main.tf"},
		{"live", "plans/dev/tfplan.json", "live/dev/terragrunt.hcl"},
		{"live", "plans/other/tfplan.json", ""},
		{"live", "plans/dev.tfplan.json", "live/dev/terragrunt.hcl"},
		{".", "live/prod/gpu/plan.json", "main.tf"},
	} {
		finder := locate.Finder{ConfigDir: test.configDir}
		if place := finder.Find(test.plan, "a_b.c"); filepath.ToSlash(place.File) != test.want {
			t.Errorf("%+v: got %v", test, place)
		}
	}
}

func TestATreeOfRootsMayHaveOneAtItsTop(t *testing.T) {
	inTree(t)
	finder := locate.Finder{ConfigDir: ".", SeveralPlans: true}
	for plan, want := range map[string]string{
		"out/live/prod/gpu/plan.json": "live/prod/gpu/main.tf",
		"out/plan.json":               "main.tf",
		"plan.json":                   "main.tf",
	} {
		if place := finder.Find(plan, "a_b.c"); filepath.ToSlash(place.File) != want {
			t.Errorf("%s is at %v, want %s", plan, place, want)
		}
	}
}

func TestFind(t *testing.T) {
	inTree(t)
	finder := locate.Finder{Settings: []string{"capacity.yaml", "team.yaml"}}
	for address, want := range map[string]string{
		`a_b.c["x.y"]`: "main.tf:2", "data.a_b.c": "main.tf:6", `module.local["a"].a_b.c[0]`: "child/main.tf.json:2",
		"module.local.a_b.gone": "main.tf:3", "module.remote.a_b.c": "main.tf:4", "capacity.waivers[1]": "capacity.yaml:4", "a_b.gone": ":0", "": ":0",
		"team.yaml:capacity.waivers[0]": "team.yaml:3", "team.yaml": "team.yaml:1",
		`capacity_fill.training["a"]`: "main.tf:8",
	} {
		if place := finder.Find("plan.json", address); fmt.Sprintf("%s:%d", place.File, place.Line) != want {
			t.Errorf("%s is at %v, want %s", address, place, want)
		}
	}
}
