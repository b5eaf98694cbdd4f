package guides_test

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// reader follows one page, as someone with one terminal and an empty folder would.
type reader struct {
	*shell
	page      page
	workspace *testenv.Workspace
	// address takes the place of the sandbox's usual one. scratch holds what the reader does not see.
	address, scratch string
	// output is that of the last snippet that was run. unread are the files saved since a command last read them.
	output string
	unread []string
}

var (
	startsSandbox = regexp.MustCompile(`(?m)^ *capacity sandbox .*&$`)
	readsHCL      = regexp.MustCompile(`\b(terraform|tofu) +(-chdir=\S+ +)?(plan|apply|test|query)\b`)
	optionalTool  = regexp.MustCompile(`(?m)(?:^|[|(;&]) *(aws|conftest|opa|regal|jq|git|promtool|prometheus|duckdb|tofu) `)
)

func newReader(t *testing.T, w *testenv.Workspace, p page) *reader {
	r := &reader{shell: newShell(t, t.TempDir()), page: p, workspace: w, address: freeAddress(t), scratch: t.TempDir()}
	r.link("terraform", w.Command().Path)
	tools := filepath.Join(testenv.Root(), ".tools", "bin")
	r.env = slices.Concat(w.Env, []string{
		"PATH=" + strings.Join([]string{r.bin, os.Getenv("PATH"), tools}, string(os.PathListSeparator)),
		"AWS_ENDPOINT_URL=http://" + r.address, "AWS_ACCESS_KEY_ID=" + testenv.Production, "AWS_SECRET_ACCESS_KEY=sandbox",
		"AWS_REGION=us-east-1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	})
	return r
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func (r *reader) testdata(name string) string {
	return filepath.Join(testenv.Root(), "internal", "test", "guides", "testdata", r.page.name, name)
}

// begin runs the page's set-up, with a sandbox unless that or the page starts one.
func (r *reader) begin(snippets []snippet) {
	setup, _ := os.ReadFile(r.testdata("setup.sh"))
	startsOne := func(s snippet) bool { return !s.has("tested-by") && startsSandbox.MatchString(s.text) }
	if !startsSandbox.Match(setup) && !slices.ContainsFunc(snippets, startsOne) {
		r.run(snippet{text: "capacity sandbox --listen 127.0.0.1:4599 &\n", where: "the sandbox"})
	}
	r.runHidden("setup.sh")
}

func (r *reader) runHidden(name string) {
	script, err := os.ReadFile(r.testdata(name))
	if errors.Is(err, os.ErrNotExist) {
		return
	}
	variables := fmt.Sprintf("CHECKOUT=%q TESTDATA=%q\n", testenv.Root(), r.testdata(""))
	r.run(snippet{text: variables + string(script), where: r.testdata(name)})
}

// asOfToday is a snippet's text with this run's address and dates.
func (r *reader) asOfToday(s snippet) string {
	return moveDates(strings.ReplaceAll(s.text, "127.0.0.1:4599", r.address), time.Now())
}

// run runs a snippet, waiting for any sandbox that it starts, as a person who types it would.
func (r *reader) run(s snippet) {
	r.t.Helper()
	script := r.asOfToday(s)
	for _, tool := range optionalTool.FindAllStringSubmatch(script, -1) {
		// The checkout's pinned version goes before any other. A link that is there already will do.
		_ = os.Symlink(testenv.Tool(r.t, tool[1]), filepath.Join(r.bin, tool[1]))
	}
	r.output = ""
	if start := startsSandbox.FindStringIndex(script); start != nil {
		r.execute(s, script[:start[1]], 0)
		script = script[start[1]:]
	}
	wantedExit, _ := strconv.Atoi(s.words["exit"])
	r.execute(s, script, wantedExit)
	r.unread = slices.DeleteFunc(r.unread, func(name string) bool {
		isHCL := slices.Contains([]string{".tf", ".hcl"}, filepath.Ext(name))
		return !isHCL || readsHCL.MatchString(script)
	})
}

// execute carries variables and the folder over from the last script. What it starts is stopped when the test ends.
func (r *reader) execute(s snippet, script string, wantedExit int) {
	r.t.Helper()
	state := filepath.Join(r.scratch, "state.sh")
	keepState := fmt.Sprintf(`[ ! -e %[1]q ] || . %[1]q; trap '{ export -p; printf "cd %%q\n" "$PWD"; } >%[1]q' EXIT`, state)
	cmd := exec.Command(testenv.Tool(r.t, "bash"), "-ec", keepState+"; set -a\n"+script)
	// A file, unlike a pipe, is not held open by what runs on in the background.
	log, err := os.CreateTemp(r.scratch, "output")
	if err != nil {
		r.t.Fatal(err)
	}
	defer log.Close()
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = r.dir, append(os.Environ(), r.env...), log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) })
	// The exit code says all that the error would.
	_ = cmd.Wait()
	if startsSandbox.MatchString(script) {
		r.awaitSandbox(s)
	}
	output := testenv.Contents(r.t, log.Name())
	r.output += output
	r.t.Logf("%s\n%s", script, output)
	if exit := cmd.ProcessState.ExitCode(); exit != wantedExit {
		r.t.Fatalf("%s exits with %d, not %d", s.where, exit, wantedExit)
	}
}

func (r *reader) awaitSandbox(s snippet) {
	for range 600 {
		response, err := http.Get("http://" + r.address + "/_sandbox/clock")
		if err == nil {
			_ = response.Body.Close()
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	r.t.Fatalf("%s starts no sandbox on 127.0.0.1:4599", s.where)
}

// save writes through the shell, so that the file goes in the folder that the reader is in.
func (r *reader) save(s snippet) {
	name := s.words["title"]
	if slices.Contains(r.unread, name) && !s.has("append") {
		r.t.Errorf("%s replaces %s before a command has read it", s.where, name)
	}
	// The page names its own providers. This only skips the test if one is not installed.
	testenv.Require(r.t, otherProviders(s.text)...)
	saved := filepath.Join(r.scratch, "saved")
	r.write(saved, r.asOfToday(s))
	redirect := ">"
	if s.has("append") {
		redirect = ">>"
	}
	r.execute(s, fmt.Sprintf(`mkdir -p %q; cat %q %s%q`, filepath.Dir(name), saved, redirect, name), 0)
	r.unread = append(r.unread, name)
}

var otherProvider = regexp.MustCompile(`(?:resource|data|provider) "(aws|kubernetes|google|azurerm)[_"]`)

func otherProviders(config string) []string {
	var providers []string
	for _, found := range otherProvider.FindAllStringSubmatch(config, -1) {
		providers = append(providers, found[1])
	}
	slices.Sort(providers)
	return slices.Compact(providers)
}

// planAlone plans a snippet beside the page's data files, and apart from its configuration and state.
func (r *reader) planAlone(s snippet) {
	r.t.Helper()
	context, err := os.ReadFile(r.testdata(cmp.Or(s.words["context"], "context.tf")))
	if err != nil && s.has("context") {
		r.t.Fatal(err)
	}
	config := r.asOfToday(snippet{text: s.text + "\n" + string(context)})
	if !strings.Contains(config, "required_providers") {
		config += testenv.Require(r.t, otherProviders(config)...)
	}
	folder := r.t.TempDir()
	r.write(filepath.Join(folder, "main.tf"), config)
	// This plan reads none of the files that the page has saved.
	defer func(unread []string) { r.unread = unread }(slices.Clone(r.unread))
	r.run(snippet{where: s.where, words: s.words, text: fmt.Sprintf(`
for file in *; do case $file in *.tf | *.tfstate* | *.hcl | '*') ;; *) ln -s "$PWD/$file" %[1]q ;; esac; done
(cd %[1]q && terraform init >/dev/null && terraform plan)`, folder)})
}

func (r *reader) checkSettings(s snippet) {
	r.t.Helper()
	settings := filepath.Join(r.scratch, "capacity.yaml")
	r.write(settings, r.asOfToday(s))
	r.run(snippet{where: s.where, words: s.words, text: fmt.Sprintf("capacity check --settings %q", settings)})
}
