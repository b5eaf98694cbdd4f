package locate_test

import (
	"fmt"
	"os"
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
-- z_override.tf --
resource "a_b" "c" {}
-- child/main.tf.json --
{"resource": {"a_b": {
  "c": {}}}}
-- capacity.yaml --
capacity:
  waivers:
    - {rule: a}
    - {rule: b}
`

func TestFind(t *testing.T) {
	t.Chdir(t.TempDir())
	tree, err := txtar.FS(txtar.Parse([]byte(files)))
	if err != nil || os.CopyFS(".", tree) != nil {
		t.Fatal(err)
	}
	finder := locate.Finder{Settings: []string{"capacity.yaml"}}
	for address, want := range map[string]string{
		`a_b.c["x.y"]`: "main.tf:2", "data.a_b.c": "main.tf:6", `module.local["a"].a_b.c[0]`: "child/main.tf.json:2",
		"module.local.a_b.gone": "main.tf:3", "module.remote.a_b.c": "main.tf:4", "capacity.waivers[1]": "capacity.yaml:4", "a_b.gone": ":0", "": ":0",
	} {
		if place := finder.Find("plan.json", address); fmt.Sprintf("%s:%d", place.File, place.Line) != want {
			t.Errorf("%s is at %v, want %s", address, place, want)
		}
	}
}
