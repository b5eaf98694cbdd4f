package gate_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

type comment struct {
	ID   int    `json:"id"`
	Body string `json:"body"`
	User struct {
		Login string `json:"login"`
	} `json:"user"`
}

// pullRequest is number 7 of a repository, as a job that has checked it out sees it.
type pullRequest struct {
	t *testing.T
	// checkout is a shallow clone, as actions/checkout makes.
	checkout, temp string
	env            []string
	comments       []comment
	runs           int
}

// newPullRequest takes the files of the base branch, and those that the pull request changes.
func newPullRequest(t *testing.T, base, changes map[string]string) *pullRequest {
	t.Helper()
	testenv.Tool(t, "curl")
	origin := t.TempDir()
	p := &pullRequest{t: t, checkout: origin, temp: filepath.Join(t.TempDir(), "_temp")}
	if err := os.Mkdir(p.temp, 0o755); err != nil {
		t.Fatal(err)
	}
	path := []string{filepath.Dir(testenv.Binary(t)), filepath.Dir(testenv.Tool(t, "jq")), os.Getenv("PATH")}
	p.env = append(os.Environ(), "PATH="+strings.Join(path, string(os.PathListSeparator)),
		"RUNNER_TEMP="+p.temp, "GITHUB_STEP_SUMMARY="+p.temp+"/summary", "GITHUB_OUTPUT="+p.temp+"/output",
		"GITHUB_API_URL="+p.serve(), "GITHUB_REPOSITORY=a/b", "GITHUB_EVENT_NAME=pull_request", "GITHUB_RUN_ATTEMPT=1",
		"PULL_REQUEST=7", "BASE_REF=main", "TOKEN=token-of-bot", "COMMENT_AUTHOR=bot",
		"PLAN=plan.json", "SETTINGS=capacity.yaml", "POLICY=", "CONFIG_DIR=", "NAME=", "MATRIX=null")

	const commit = "git add . && git -c user.name=a -c user.email=a@example.invalid commit --allow-empty -qm a"
	p.write(base)
	p.shell(0, "git init -qb main && "+commit+" && git checkout -qb change")
	p.write(changes)
	p.shell(0, commit)
	p.checkout = t.TempDir()
	p.shell(0, `git clone -q --depth=1 --branch=change "file://$ORIGIN" .`, "ORIGIN="+origin)
	return p
}

// serve answers for the pull request's comments, as GitHub's REST API documents them.
func (p *pullRequest) serve() string {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /repos/a/b/issues/7/comments", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(append([]comment{}, p.comments...))
	})
	mux.HandleFunc("POST /repos/a/b/issues/7/comments", func(_ http.ResponseWriter, r *http.Request) {
		added := comment{ID: len(p.comments)}
		added.User.Login = strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer token-of-")
		_ = json.NewDecoder(r.Body).Decode(&added)
		p.comments = append(p.comments, added)
	})
	mux.HandleFunc("PATCH /repos/a/b/issues/comments/{id}", func(_ http.ResponseWriter, r *http.Request) {
		id, _ := strconv.Atoi(r.PathValue("id"))
		_ = json.NewDecoder(r.Body).Decode(&p.comments[id])
	})
	server := httptest.NewServer(mux)
	p.t.Cleanup(server.Close)
	return server.URL
}

func (p *pullRequest) write(texts map[string]string) {
	p.t.Helper()
	for path, text := range texts {
		if err := (gate.Files{path: []byte(text)}).Save(p.checkout, true); err != nil {
			p.t.Fatal(err)
		}
	}
}

func (p *pullRequest) shell(want int, command string, env ...string) string {
	p.t.Helper()
	cmd := exec.CommandContext(p.t.Context(), "bash", "-c", command)
	cmd.Dir, cmd.Env = p.checkout, slices.Concat(p.env, env)
	out, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != want || strings.Contains(string(out), "token-of") {
		p.t.Fatalf("it exited with %d, want %d:\n%s", cmd.ProcessState.ExitCode(), want, out)
	}
	return string(out)
}

// run runs the action on plan.json, in a new run of the workflow unless env says otherwise. It returns the log.
func (p *pullRequest) run(want int, plan string, env ...string) string {
	p.t.Helper()
	p.write(map[string]string{"plan.json": plan})
	p.runs++
	script := filepath.Join(testenv.Root(), ".github", "actions", "gate", "gate.sh")
	own := []string{"SCRIPT=" + script, "GITHUB_RUN_ID=" + strconv.Itoa(p.runs)}
	return p.shell(want, `"$SCRIPT"`, slices.Concat(own, env)...)
}

// says checks that there is one comment for each text, and that it holds that text.
func (p *pullRequest) says(texts ...string) {
	p.t.Helper()
	holds := func(c comment, text string) bool { return strings.Contains(c.Body, text) }
	if !slices.EqualFunc(p.comments, texts, holds) {
		p.t.Errorf("the comments are %+v, want %q", p.comments, texts)
	}
}

func logged(t *testing.T, log, want string) {
	t.Helper()
	if !strings.Contains(log, want) {
		t.Errorf("no %q in:\n%s", want, log)
	}
}

func withFloor(instances int, more string) map[string]string {
	return map[string]string{"capacity.yaml": "capacity:\n  floors: [" + floorEntry(instances) + "]\n  " + more}
}

// holding is a plan that leaves one reservation as it is.
func holding(count int, criteria string) string {
	values := fmt.Sprintf(`{"id": "cr-1", "name": "a", "state": "active", "instance_type": "p5.48xlarge",
		"region": "us-east-1", "availability_zone": "us-east-1a", "instance_count": %d, "instance_match_criteria": %q}`,
		count, criteria)
	return fmt.Sprintf(`{"format_version": "1.2", "timestamp": "2026-06-01T00:00:00Z", "resource_changes": [
		{"address": "capacity_reservation.a", "mode": "managed", "type": "capacity_reservation", "name": "a",
		"change": {"actions": ["no-op"], "before": %s, "after": %[1]s, "after_unknown": {}}}]}`, values)
}

func TestTheActionJudgesByTheBaseBranch(t *testing.T) {
	t.Parallel()
	base := withFloor(4, "")
	base["main.tf"] = "\n" + reservationBlock("a", 5, "")
	// The author raises the floor, to no effect.
	p := newPullRequest(t, base, withFloor(100, ""))

	logged(t, p.run(1, reserving(5)), "::error file=main.tf,line=2,title=capacity above_floor::")
	p.says("**Denied")
	p.says("count only once they are merged")
	p.run(0, reserving(4))
	p.says("**Allowed")
	logged(t, testenv.Contents(t, p.temp, "summary"), "**Denied")

	logged(t, p.run(1, reserving(5), "PULL_REQUEST=8"), "Could not comment")
	logged(t, p.run(2, reserving(4), "SETTINGS=new.yaml"), "The base branch lacks the settings")
	p.run(2, reserving(4), "PLAN=")
}

func TestTheActionReadsSettingsThatArchivesLeaveOut(t *testing.T) {
	t.Parallel()
	p := newPullRequest(t, map[string]string{
		".gitattributes":        "/.github export-ignore\n",
		".github/capacity.yaml": withFloor(4, "")["capacity.yaml"],
	}, nil)
	p.run(0, reserving(4), "SETTINGS=.github/capacity.yaml")
	logged(t, p.run(1, reserving(5), "SETTINGS=./.github/capacity.yaml"), "above_floor")
	p.shell(0, "git diff --quiet HEAD")
}

func TestTheActionFailsAScheduledRunAboveTheFloor(t *testing.T) {
	t.Parallel()
	p := newPullRequest(t, withFloor(4, ""), nil)
	p.run(0, holding(5, "targeted"))
	log := p.run(1, holding(5, "targeted"), "GITHUB_EVENT_NAME=schedule", "PULL_REQUEST=", "BASE_REF=")
	logged(t, log, "A pool is above its floor")
}

func TestTheActionJudgesSeveralPlansInOneReport(t *testing.T) {
	t.Parallel()
	base := withFloor(25, "")
	base["loose.yaml"] = "capacity: {waivers: [{rule: no_floor, address: a.b, expires: 2027-01-01, reason: Spare}]}"
	p := newPullRequest(t, base, nil)
	p.write(map[string]string{
		"live/eu west/gpu/plan.json": reserving(10), "live/us/plan.json": reserving(10),
		"live/us/.terragrunt-cache/plan.json": reserving(10),
	})
	settings := "SETTINGS=capacity.yaml\nloose.yaml\n"

	log := p.run(1, reserving(10), settings, "PLAN=live/**/plan.json\r\n\n  plan.json\nlive/us/plan.json\n")
	logged(t, log, "::warning file=loose.yaml,line=1,title=capacity unused_waiver::")
	p.says("30 instances")
	if strings.Contains(log+p.comments[0].Body, "temp/capacity") {
		t.Errorf("a temporary path shows in:\n%s\n%s", log, p.comments[0].Body)
	}
	logged(t, p.run(2, reserving(1), "PLAN=plan.json\nstaging/*/plan.json"), "staging/*/plan.json")
}

func TestTheActionFailsAPullRequestThatBreaksTheSettings(t *testing.T) {
	t.Parallel()
	p := newPullRequest(t, withFloor(4, ""), withFloor(4, `"@team\n# waiver": []`))
	logged(t, p.run(2, reserving(4)), "::error file=capacity.yaml,line=1,title=capacity unreadable_plan::")
	p.says("breaks the settings")
	for line := range strings.Lines(p.comments[0].Body) {
		if strings.Contains(line, "@team") && !strings.HasPrefix(line, "    ") {
			t.Errorf("the author's text is not code in %q", line)
		}
	}
}

func TestTheActionLetsOnlyARepairOfTheSettingsThrough(t *testing.T) {
	t.Parallel()
	const waiver = "waivers: [{rule: untargeted, address: capacity_reservation.a, expires: %s, reason: Legacy}]"
	broken := withFloor(4, "waiver: []")
	expired := withFloor(4, fmt.Sprintf(waiver, "2026-05-01"))
	renewed := withFloor(4, fmt.Sprintf(waiver, "2099-01-01"))
	withCode := withFloor(4, "")
	withCode["main.tf"] = "# more"

	for name, test := range map[string]struct {
		base, changes map[string]string
		plan          string
		exit          int
	}{
		"a repair":                 {broken, withFloor(4, ""), holding(4, "targeted"), 0},
		"a renewal":                {expired, renewed, holding(4, "open"), 0},
		"the first settings":       {nil, withFloor(4, ""), holding(4, "targeted"), 0},
		"a repair that adds":       {broken, withFloor(4, ""), reserving(1), 2},
		"a repair beside code":     {broken, withCode, holding(4, "targeted"), 2},
		"an edit that renews none": {expired, withFloor(8, ""), holding(4, "open"), 1},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPullRequest(t, test.base, test.changes)
			log := p.run(test.exit, test.plan)
			isReferred := strings.Contains(p.comments[0].Body, "goes to the settings' reviewers")
			hasErrors := strings.Contains(log, "::error")
			if isReferred != (test.exit == 0) || hasErrors == isReferred {
				t.Errorf("got:\n%s\n%s", log, p.comments[0].Body)
			}
		})
	}
}

func TestTheActionKeepsEachMatrixJobsVerdict(t *testing.T) {
	t.Parallel()
	p := newPullRequest(t, withFloor(4, ""), nil)
	prod, dev := "MATRIX={\n\"root\": \"prod\"\n}", "MATRIX={\"root\": \"dev`\\n@team\"}"
	p.run(1, reserving(5), prod)
	p.run(0, reserving(4), dev)
	p.says("**Denied", "Job: ` root: dev @team `")
	p.run(0, reserving(4), prod)
	p.says("**Allowed", "**Allowed")
}

func TestTheActionKeepsTheVerdictsOfJobsThatLookAlike(t *testing.T) {
	t.Parallel()
	p := newPullRequest(t, withFloor(4, ""), nil)
	for _, run := range []string{"GITHUB_RUN_ID=first", "GITHUB_RUN_ID=second"} {
		p.run(1, reserving(5), run)
		p.run(0, reserving(4), run)
		p.says("**Denied", "**Allowed")
	}
}
