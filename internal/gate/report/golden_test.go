package report_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/cli"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

var update = flag.Bool("update", false, "rewrite the files named want.FORMAT in testdata; read the diff afterwards")

// Each folder in testdata has its plans, its settings, and a file want.FORMAT with the exact output of each format
// that it tests. An empty one and -update adds a format.
func TestExactOutput(t *testing.T) {
	wanted, _ := filepath.Glob(filepath.Join("testdata", "*", "want.*"))
	if len(wanted) == 0 {
		t.Fatal("there are no cases")
	}
	for _, path := range wanted {
		dir, name := filepath.Split(path)
		format := strings.TrimPrefix(name, "want.")
		t.Run(filepath.Base(dir)+" "+format, func(t *testing.T) {
			t.Chdir(dir)
			got := output(t, format)
			if *update {
				if err := os.WriteFile(name, []byte(got), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if want := testenv.Contents(t, name); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

func output(t *testing.T, format string) string {
	option := fmt.Sprintf("--format=%s", format)
	if format == "baseline" {
		option = "--baseline"
	}
	var out bytes.Buffer
	env := cli.Env{Stdout: &out, Stderr: &out, Version: "0.1.0"}
	plans, _ := filepath.Glob("plan*.json")
	cli.Run(t.Context(), append([]string{"check", "--settings=capacity.yaml", option}, plans...), env)
	return out.String()
}
