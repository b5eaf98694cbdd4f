package release_test

import (
	"encoding/json"
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

var record = flag.String("record", "", "write the interface of this build to a `FILE`, for a new release's fixtures")

var (
	schemaNoise = strings.NewReplacer(".block.attributes", "", ".nested_type.attributes", "", ".block.block_types", "", ".provider_schemas.registry.terraform.io/terraformprovidercapacity/capacity.", "")
	prose       = regexp.MustCompile(`\.(description|description_kind|summary|version)=|^\.format_version`)
	flagName    = regexp.MustCompile(`(?m)^(?:  -\w, | {6})(--[\w-]+)`)
	commandName = regexp.MustCompile(`(?m)^  ([a-z]+) {2,}\S`)
)

// commands lists each command and flag, and checks that its help says what it is for.
func commands(t *testing.T, path string) []string {
	help := shell(t, "", `"$CAPACITY" `+path+" --help", "CAPACITY="+testenv.Binary(t))
	lines := []string{"capacity" + path}
	if summary, _, _ := strings.Cut(help, "Usage:"); len(summary) < 20 {
		t.Errorf("capacity%s has no help", path)
	}
	for _, found := range flagName.FindAllStringSubmatch(help, -1) {
		lines = append(lines, "capacity"+path+" "+found[1])
	}
	_, listed, _ := strings.Cut(help, "Usage:")
	for _, found := range commandName.FindAllStringSubmatch(listed, -1) {
		if !strings.Contains(shell(t, "", `"$CAPACITY" __complete `+path+` ""`, "CAPACITY="+testenv.Binary(t)), found[1]+"\t") {
			t.Errorf("the shell does not complete capacity%s %s", path, found[1])
		}
		lines = append(lines, commands(t, path+" "+found[1])...)
	}
	return lines
}

// currentInterface is the provider's schema, the commands and the rules, a fact to a line.
func currentInterface(t *testing.T) []string {
	w := testenv.NewWorkspace(t, "terraform")
	w.NeedListResources()
	w.Configure("")
	lines := commands(t, "")
	for _, line := range leaves(json.RawMessage(w.Run("providers", "schema", "-json")), "") {
		if !prose.MatchString(line) {
			lines = append(lines, schemaNoise.Replace(line))
		}
	}
	for line := range strings.Lines(shell(t, "", `"$CAPACITY" explain`, "CAPACITY="+testenv.Binary(t))) {
		lines = append(lines, "rule "+strings.Fields(line)[0])
	}
	return slices.Compact(slices.Sorted(slices.Values(lines)))
}

func TestTheInterfaceOnlyGrows(t *testing.T) {
	current := currentInterface(t)
	if *record != "" {
		if err := os.WriteFile(*record, []byte(strings.Join(current, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	eachRelease(t, func(t *testing.T, dir string) {
		old := strings.Split(strings.TrimSpace(testenv.Contents(t, dir, "interface.txt")), "\n")
		accepted := slices.Clone(current)
		for _, line := range current {
			if attribute, optional := strings.CutSuffix(line, ".optional=true"); optional {
				accepted = append(accepted, attribute+".required=true")
			}
			// HCL with one block is also valid as a list of them. Only a provider's blocks have no state and no references.
			block, isList := strings.CutSuffix(line, `.nesting_mode="list"`)
			if isList && strings.HasPrefix(block, "provider.") {
				accepted = append(accepted, block+`.nesting_mode="single"`)
			}
			if attribute, required := strings.CutSuffix(line, ".required=true"); required && !slices.Contains(old, line) {
				parent := attribute[:strings.LastIndex(attribute, ".")+1]
				if slices.ContainsFunc(old, func(known string) bool { return strings.HasPrefix(known, parent) }) {
					t.Errorf("%s is newly required", attribute)
				}
			}
		}
		keeps(t, old, accepted)
	})
}
