package gate_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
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

// pullRequest serves the comments of pull request 7, as GitHub's REST API documents them.
func pullRequest(t *testing.T, comments *[]comment) string {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /repos/a/b/issues/7/comments", func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(*comments) })
	mux.HandleFunc("POST /repos/a/b/issues/7/comments", func(_ http.ResponseWriter, r *http.Request) {
		added := comment{ID: len(*comments)}
		added.User.Login = strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer token-of-")
		_ = json.NewDecoder(r.Body).Decode(&added)
		*comments = append(*comments, added)
	})
	mux.HandleFunc("PATCH /repos/a/b/issues/comments/0", func(_ http.ResponseWriter, r *http.Request) { _ = json.NewDecoder(r.Body).Decode(&(*comments)[0]) })
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func TestTheGitHubAction(t *testing.T) {
	t.Parallel()
	comments, repository, temp := []comment{}, t.TempDir(), t.TempDir()
	testenv.Tool(t, "curl")
	path := strings.Join([]string{filepath.Dir(testenv.Binary(t)), filepath.Dir(testenv.Tool(t, "jq")), os.Getenv("PATH")}, string(os.PathListSeparator))
	env := append(os.Environ(), "PATH="+path, "RUNNER_TEMP="+temp, "GITHUB_STEP_SUMMARY="+temp+"/summary", "GITHUB_OUTPUT="+temp+"/output",
		"GITHUB_API_URL="+pullRequest(t, &comments), "GITHUB_REPOSITORY=a/b", "GITHUB_EVENT_NAME=pull_request", "PULL_REQUEST=7", "BASE_REF=main",
		"PLAN=plan.json", "SETTINGS=capacity.yaml", "POLICY=", "CONFIG_DIR=", "TOKEN=token-of-bot", "COMMENT_AUTHOR=bot")
	script := filepath.Join(testenv.Root(), ".github", "actions", "gate", "gate.sh")
	run := func(want int, command string, files gate.Files, more ...string) string {
		t.Helper()
		if err := files.Save(repository, true); err != nil {
			t.Fatal(err)
		}
		cmd := exec.CommandContext(t.Context(), "bash", "-c", command)
		cmd.Dir, cmd.Env = repository, append(append(env, "SCRIPT="+script), more...)
		out, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != want || strings.Contains(string(out), "token-of") {
			t.Fatalf("it exited with %d, want %d:\n%s", cmd.ProcessState.ExitCode(), want, out)
		}
		return string(out)
	}
	plan := func(fate string, before, after int) gate.Files {
		return gate.Files{"plan.json": []byte(planOf([]drawn{{"capacity_reservation", "p5.48xlarge", "us-east-1", fate, term{before, 0, horizonDays}, term{after, 0, horizonDays}}}))}
	}
	run(0, "git init -qb main && git add . && git -c user.name=a -c user.email=a@example.invalid commit -qm a && git remote add origin .",
		gate.Files{"capacity.yaml": []byte(floorSettings(32)), "main.tf": []byte("\n" + reservationBlock("r0", 5, ""))})

	// The author raises the floor, to no effect.
	run(0, "true", gate.Files{"capacity.yaml": []byte(floorSettings(800))})
	if out := run(1, `"$SCRIPT"`, plan("update", 4, 5)); !strings.Contains(out, "::error file=main.tf,line=2,title=capacity above_floor::") {
		t.Errorf("no annotation in:\n%s", out)
	}
	run(0, `"$SCRIPT"`, plan("update", 3, 4))
	if len(comments) != 1 || !strings.Contains(comments[0].Body, "**Allowed") || !strings.Contains(testenv.Contents(t, temp, "summary"), "**Denied") {
		t.Errorf("got %+v", comments)
	}
	if out := run(1, `"$SCRIPT"`, plan("update", 4, 5), "PULL_REQUEST=8"); !strings.Contains(out, "Could not comment") {
		t.Errorf("got:\n%s", out)
	}
	run(2, `"$SCRIPT"`, gate.Files{"new.yaml": []byte(floorSettings(800))}, "SETTINGS=new.yaml")

	run(0, `git checkout -q capacity.yaml && "$SCRIPT"`, plan("no-op", 5, 5))
	run(1, `"$SCRIPT"`, nil, "GITHUB_EVENT_NAME=schedule", "PULL_REQUEST=", "BASE_REF=")
}
