package guides_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// fakeGH keeps one pull request in a folder, and lists a fork's of the same name before it.
const fakeGH = `#!/bin/sh
case $2 in
list)
  own=$([ -f "$PULLS/body" ] && echo ', {"number": 7, "isCrossRepository": false}')
  for filter; do :; done
  echo '[{"number": 1, "isCrossRepository": true}'"$own]" | jq "$filter" ;;
*)
  echo "$2 $3" >>"$PULLS/log"
  for body; do :; done
  cp "$body" "$PULLS/body" ;;
esac
`

// workflowScript joins the job's run steps.
func workflowScript(t *testing.T, name string) string {
	var workflow struct {
		Jobs map[string]struct {
			Steps []struct{ Run string }
		}
	}
	err := yaml.Unmarshal([]byte(testenv.Contents(t, testenv.Root(), "examples", "ci", name)), &workflow)
	if err != nil {
		t.Fatal(err)
	}
	var script []string
	for _, job := range workflow.Jobs {
		for _, step := range job.Steps {
			script = append(script, step.Run)
		}
	}
	return strings.Join(script, "\n")
}

func steadyUsage(instances int) string {
	var out strings.Builder
	out.WriteString("time,region,instance_type,instances\n")
	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for hour := range 91 * 24 {
		at := start.Add(time.Duration(hour) * time.Hour).Format(time.RFC3339)
		fmt.Fprintf(&out, "%s,us-east-1,p5.48xlarge,%d\n%[1]s,us-west-2,g5.xlarge,3\n", at, instances)
	}
	return out.String()
}

func TestTheScheduledJobKeepsOnePullRequest(t *testing.T) {
	s := newShell(t, t.TempDir())
	pulls := t.TempDir()
	s.link("git", testenv.Tool(t, "git"))
	s.link("jq", testenv.Tool(t, "jq"))
	s.write(filepath.Join(s.bin, "gh"), fakeGH)
	s.env = append(s.env, "PULLS="+pulls, "RUNNER_TEMP="+t.TempDir(), "BRANCH=capacity-floors",
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	s.run(`git init -q --bare -b main origin && git clone -q origin seed && cd seed
		printf 'capacity:\n  # Ours.\n  severity: {over_committed: deny}\n' >capacity.yaml
		git add . && git -c user.name=test -c user.email=test@example.com commit -qm start && git push -q origin HEAD:main`)

	job := "rm -rf job && git clone -q origin job && cd job && cp ../usage.csv .\n" + workflowScript(t, "github-floors.yml")
	runWith := func(usage string) error {
		s.write(filepath.Join(s.dir, "usage.csv"), usage)
		out, err := s.try(job)
		t.Log(out)
		return err
	}
	proposed := func() string { return s.run("git -C origin show capacity-floors:capacity.yaml") }

	for _, instances := range []int{4, 6} {
		err := runWith(steadyUsage(instances))
		want := fmt.Sprintf("floor: %d\n", instances)
		if err != nil || !strings.Contains(proposed(), want) || !strings.Contains(proposed(), "# Ours.") {
			t.Fatalf("got %v, and want %q in\n%s", err, want, proposed())
		}
	}
	if body := testenv.Contents(t, pulls, "body"); !strings.HasPrefix(body, "    capacity.yaml: 2 added.") {
		t.Errorf("the pull request says\n%s", body)
	}
	if changed := s.run("git -C origin diff --name-only main capacity-floors"); changed != "capacity.yaml\n" {
		t.Errorf("the pull request changes %q", changed)
	}

	// Neither a broken export nor a merged pull request proposes anything more.
	if runWith("time,region\n") == nil {
		t.Error("the job passed on an export with no usage")
	}
	s.run("git -C origin update-ref refs/heads/main capacity-floors")
	err := runWith(steadyUsage(6))
	if log := testenv.Contents(t, pulls, "log"); err != nil || log != "create --head\nedit 7\n" {
		t.Errorf("got %v, and gh was asked to %q", err, log)
	}
}
