package cli_test

import (
	"net"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/cli"
)

func TestASandboxOnATakenPortSaysWhatToDo(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	var out strings.Builder
	args := []string{"sandbox", "--listen", taken.Addr().String()}
	exit := cli.Run(t.Context(), args, cli.Env{Stdout: &out, Stderr: &out, Now: time.Now})
	for _, want := range []string{"Another sandbox is probably running", "kill %1", "another port with --listen"} {
		if exit != 2 || !strings.Contains(out.String(), want) {
			t.Errorf("it exits with %d, and should say %q:\n%s", exit, want, &out)
		}
	}
}
