package guides_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// newRepository is a clone, on a branch of its own, of the roots that testdata/roots.sh makes. One more root at the top
// also reserves 10 instances. The main branch has the given floor.
func newRepository(t *testing.T, floor int) *reader {
	r := newReader(t, testenv.NewWorkspace(t, testenv.AnyCLI()), page{name: "recipes"})
	r.begin(nil)
	r.script(0, fmt.Sprintf(`CHECKOUT=%q
		git init -q --bare -b main origin && git clone -q origin clone && cd clone
		. "$CHECKOUT/internal/test/guides/testdata/roots.sh"
		cp modules/gpu/*.tf .
		echo 'capacity: {floors: [{instance_types: [p5.48xlarge], region: us-east-1, unit: instance, floor: %d,
		  measured_through: "2026-12-30"}]}' >capacity.yaml
		git add . && git commit -qm start && git push -q origin HEAD:main && git switch -qc change`, testenv.Root(), floor))
	return r
}

func (r *reader) script(wantedExit int, text string) {
	r.t.Helper()
	r.run(snippet{text: text, where: "the job", words: map[string]string{"exit": fmt.Sprint(wantedExit)}})
}

func (r *reader) printed(text string) {
	r.t.Helper()
	r.checkOutput(snippet{text: text, where: "the job"})
}

func readYAML[T any](t *testing.T, path string) T {
	var parsed T
	if err := yaml.Unmarshal([]byte(testenv.Contents(t, testenv.Root(), path)), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed
}

type githubStep struct {
	Run, Uses, If string
	Folder        string `yaml:"working-directory"`
	With          map[string]string
}

// command does in a shell what the step does on GitHub, in a run whose earlier steps have all passed.
func (s githubStep) command(t *testing.T) string {
	action, _, _ := strings.Cut(s.Uses, "@")
	switch {
	case s.Run != "" && s.If == "":
		return fmt.Sprintf("(cd ./%s && %s)", s.Folder, s.Run)
	case action == "actions/upload-artifact":
		return fmt.Sprintf("mkdir -p ../artifacts/%[1]s; mv %[2]s ../artifacts/%[1]s", s.With["name"], s.With["path"])
	case action == "actions/download-artifact":
		return "cp -R ../artifacts " + s.With["path"]
	case strings.HasSuffix(action, "/.github/actions/gate"):
		return gateAction(t, s.With)
	}
	return ""
}

// gateAction runs the action's script with a step's inputs, and posts no comment.
func gateAction(t *testing.T, with map[string]string) string {
	const folder = ".github/actions/gate"
	declared := readYAML[struct {
		Inputs map[string]struct{ Default string }
	}](t, folder+"/action.yml").Inputs
	inputs := map[string]string{}
	for name, input := range declared {
		inputs[name] = input.Default
	}
	maps.Copy(inputs, with)
	if len(inputs) > len(declared) {
		t.Errorf("the action does not take all of %v", with)
	}
	command := "BASE_REF=main PULL_REQUEST= GITHUB_EVENT_NAME=pull_request GITHUB_STEP_SUMMARY=../summary GITHUB_OUTPUT=../out"
	for name, value := range inputs {
		command += fmt.Sprintf(" %s='%s'", strings.ToUpper(strings.ReplaceAll(name, "-", "_")), value)
	}
	return fmt.Sprintf("%s %q", command, filepath.Join(testenv.Root(), folder, "gate.sh"))
}

func githubScript(t *testing.T, recipe string) string {
	jobs := readYAML[struct {
		Jobs map[string]struct {
			Strategy struct{ Matrix struct{ Root []string } }
			Steps    []githubStep
		}
	}](t, "examples/ci/"+recipe).Jobs
	script := []string{`RUNNER_TEMP=$PWD/..`}
	for _, root := range jobs["plan"].Strategy.Matrix.Root {
		for _, step := range jobs["plan"].Steps {
			script = append(script, strings.ReplaceAll(step.command(t), "${{ matrix.root }}", root))
		}
	}
	for _, step := range jobs["gate"].Steps {
		script = append(script, step.command(t))
	}
	return strings.Join(script, "\n")
}

func TestTheGitHubRecipesJudgeEveryPlan(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "jq")
	for recipe, annotation := range map[string]string{
		"github.yml":            "::error file=reservation.tf,line=1,...0 -> 10 instances",
		"github-matrix.yml":     "::error file=live/.../reservation.tf,line=1,...0 -> 30 instances",
		"github-terragrunt.yml": "::error file=live/.../gpu/terragrunt.hcl,line=1,...0 -> 30 instances",
	} {
		t.Run(recipe, func(t *testing.T) {
			t.Parallel()
			r := newRepository(t, 8)
			r.script(1, "jq --version\n"+githubScript(t, recipe))
			r.printed(annotation)
		})
	}
}

func TestTheGitHubJobsThatPlanMayLogInWithOIDC(t *testing.T) {
	t.Parallel()
	type permitted struct{ Permissions map[string]string }
	jobThatPlans := map[string]string{"github.yml": "gate", "github-matrix.yml": "plan", "github-terragrunt.yml": "gate"}
	for recipe, job := range jobThatPlans {
		workflow := readYAML[struct {
			Permissions map[string]string
			Jobs        map[string]permitted
		}](t, "examples/ci/"+recipe)
		// A job's own permissions replace the workflow's.
		permissions := workflow.Jobs[job].Permissions
		if permissions == nil {
			permissions = workflow.Permissions
		}
		if permissions["id-token"] != "write" || permissions["contents"] != "read" {
			t.Errorf("the job %s of %s has the permissions %v", job, recipe, permissions)
		}
	}
}

func TestTheGitLabRecipeJudgesByTheTargetBranch(t *testing.T) {
	t.Parallel()
	recipe := readYAML[map[string]struct{ Script []string }](t, "examples/ci/gitlab.yml")["capacity-gate"]
	job := "CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main CI_MERGE_REQUEST_DIFF_BASE_SHA=$(git merge-base origin/main HEAD)\n" +
		strings.Join(recipe.Script, "\n")
	r := newRepository(t, 8)

	// A merge request cannot raise the floor for a purchase in its own plan.
	r.script(1, "sed -i.bak 's/floor: 8/floor: 10/' capacity.yaml; git commit -qam raise\n"+job)
	r.printed("0 -> 10 instances, floor 8")
	r.script(0, "grep 'Denied: 1 denial' capacity.md")

	// Once the floor is merged, the purchase passes.
	r.script(0, "git push -q origin HEAD:main\n"+job)
	r.printed("0 -> 10 instances, floor 10")

	// Broken settings can be repaired, by a merge request that buys nothing.
	r.script(0, `git rm -q reservation.tf; echo 'capacity: {flors: []}' >capacity.yaml
		git commit -qam break; git push -q origin HEAD:main
		echo 'capacity: {floors: []}' >capacity.yaml; git commit -qam repair
		`+job)
	r.printed("Allowed: 0 denials")
}

func TestTheAtlantisRecipeExportsWhereTheServerLooks(t *testing.T) {
	t.Parallel()
	const recipe = "examples/ci/atlantis.yml"
	path := readYAML[struct {
		Policies struct {
			Sets []struct{ Path string } `yaml:"policy_sets"`
		}
	}](t, recipe).Policies.Sets[0].Path
	export := regexp.MustCompile(`capacity policies export .*`).FindString(testenv.Contents(t, testenv.Root(), recipe))

	// The server's folder is made inside the test's. Atlantis gives conftest that folder and the plan.
	r := newRepository(t, 8)
	r.script(1, strings.Replace(export, " /", " ./", 1)+`
terraform init && terraform plan -out plan && terraform show -json plan >plan.json
conftest test --no-color -p .`+path+" plan.json")
	r.printed("FAIL...[above_floor]...0 -> 10 instances, floor 8")
}
