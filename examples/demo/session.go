package main

import (
	"bytes"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
)

// session is a scratch folder in which commands see the built provider and a sandbox, and none of the user's AWS settings.
type session struct {
	cli, dir, build string
	env             []string
	server          *httptest.Server
}

func newSession() (s *session, err error) {
	s = &session{cli: "terraform"}
	if _, err := exec.LookPath(s.cli); err != nil {
		s.cli = "tofu"
	}
	if s.build, err = filepath.Abs(".build"); err != nil {
		return nil, err
	}
	if s.dir, err = os.MkdirTemp("", "capacity-demo"); err != nil {
		return nil, err
	}
	s.server = httptest.NewServer(sandbox.New(time.Now, 1))
	s.env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "AWS_") || strings.HasPrefix(entry, "TF_") }),
		"AWS_ENDPOINT_URL="+s.server.URL, "AWS_ACCESS_KEY_ID=111111111111", "AWS_SECRET_ACCESS_KEY=sandbox", "AWS_EC2_METADATA_DISABLED=true",
		"AWS_CONFIG_FILE="+os.DevNull, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull,
		"CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_CLI_ARGS=-no-color", "TF_CLI_CONFIG_FILE="+filepath.Join(s.dir, "cli.tfrc"))
	return s, s.write("cli.tfrc", fmt.Sprintf("provider_installation {\n  filesystem_mirror { path = %q }\n}\n", filepath.Join(s.build, "plugins")))
}

func (s *session) close() error {
	s.server.Close()
	return os.RemoveAll(s.dir)
}

func (s *session) write(name, content string) error {
	return os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o600)
}

func (s *session) command(words []string) *exec.Cmd {
	program := words[0]
	if program == "capacity" {
		program = filepath.Join(s.build, program)
	}
	cmd := exec.Command(program, words[1:]...)
	cmd.Dir, cmd.Env = s.dir, s.env
	return cmd
}

// show prints a command and its output. It must exit as wanted.
func (s *session) show(wantExit int, words ...string) error {
	fmt.Println("$", strings.Join(words, " "))
	cmd := s.command(words)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return err
	}
	if exit := cmd.ProcessState.ExitCode(); exit != wantExit {
		return fmt.Errorf("%s %s exited with %d, not %d", words[0], words[1], exit, wantExit)
	}
	return nil
}

func (s *session) quietly(words ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := s.command(words)
	cmd.Stderr = &stderr
	printed, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", strings.Join(words, " "), err, &stderr)
	}
	return printed, nil
}
