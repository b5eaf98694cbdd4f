package guides_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) {
	testenv.Isolate()
	os.Exit(m.Run())
}

// shell runs scripts in one folder, with capacity and the programs of bin on its PATH.
type shell struct {
	t        *testing.T
	dir, bin string
	env      []string
}

func newShell(t *testing.T, dir string) *shell {
	s := &shell{t: t, dir: dir, bin: t.TempDir()}
	s.link("capacity", testenv.Binary(t))
	s.env = []string{"PATH=" + s.bin + string(os.PathListSeparator) + os.Getenv("PATH")}
	return s
}

func (s *shell) link(name, program string) {
	err := os.Symlink(program, filepath.Join(s.bin, name))
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *shell) write(path, text string) {
	err := os.WriteFile(path, []byte(text), 0o700)
	if err != nil {
		s.t.Fatal(err)
	}
}

// try stops at the first command that fails, as a workflow's step does.
func (s *shell) try(script string) (string, error) {
	cmd := exec.CommandContext(s.t.Context(), testenv.Tool(s.t, "bash"), "-e", "-c", script)
	cmd.Dir = s.dir
	cmd.Env = append(os.Environ(), s.env...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (s *shell) run(script string) string {
	s.t.Helper()
	out, err := s.try(script)
	if err != nil {
		s.t.Fatalf("%s\n%v:\n%s", script, err, out)
	}
	return out
}
