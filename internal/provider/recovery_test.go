//go:build unix

package provider_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// These run the built provider under each CLI, as separate processes that can be killed.

var importBlock = regexp.MustCompile(`import \{ to = (\S+) id = ("\S+") \}`)

// importFromErrors pastes the import blocks that a failed apply printed.
func importFromErrors(w *testenv.Workspace) {
	var blocks strings.Builder
	for _, match := range importBlock.FindAllStringSubmatch(w.Refuses("A live reservation has this name", "apply", "-auto-approve"), -1) {
		fmt.Fprintf(&blocks, "import {\n  to = %s\n  id = %s\n}\n", match[1], match[2])
	}
	w.Write("imports.tf", blocks.String())
	w.Apply()
}

// signalDuring signals Terraform and its provider once the sandbox has carried out a call, whose reply it withholds.
func signalDuring(t *testing.T, w *testenv.Workspace, cloud *testenv.Cloud, action string, signal syscall.Signal) {
	reached := make(chan struct{}, 1)
	cloud.Intercept(func(call sandbox.Call) sandbox.FaultKind {
		if call.Action != action {
			return ""
		}
		reached <- struct{}{}
		return sandbox.Hang
	})
	apply := w.Command("apply", "-auto-approve", "-lock=false")
	apply.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := apply.Start(); err != nil {
		t.Fatal(err)
	}
	exited := make(chan error, 1)
	go func() { exited <- apply.Wait() }()
	select {
	case <-reached:
		_ = syscall.Kill(-apply.Process.Pid, signal)
		<-exited
	case err := <-exited:
		t.Fatalf("the apply ended before %s: %v", action, err)
	}
	cloud.Intercept(nil)
}

func TestKilledInTheMiddleOfACreate(t *testing.T) {
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		cloud := onCloud(t, w)
		w.Configure(launch())
		signalDuring(t, w, cloud, "PurchaseCapacityBlock", syscall.SIGKILL)
		importFromErrors(w)
		if w.Settled(); cloud.Purchases() != 1 {
			t.Errorf("bought %+v", cloud.Ledger())
		}
	})
}

func TestInterruptedInTheMiddleOfACreate(t *testing.T) {
	t.Parallel()
	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	cloud := onCloud(t, w)
	w.Configure(serving())
	signalDuring(t, w, cloud, "CreateCapacityReservation", syscall.SIGINT)
	if w.Settled(); cloud.Purchases() != 1 {
		t.Errorf("bought %+v", cloud.Ledger())
	}
}

func TestALostStateFile(t *testing.T) {
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		cloud := onCloud(t, w)
		booked := launch() + growth(cloud.InDays(60))
		w.Configure(serving() + booked)
		w.Apply()
		if err := os.Remove(filepath.Join(w.Dir, "terraform.tfstate")); err != nil {
			t.Fatal(err)
		}
		importFromErrors(w)
		w.Settled()

		cloud.Advance(12 * testenv.Day)
		if out := w.Settled(); !strings.Contains(out, `("launch") has expired`) || cloud.Purchases() != 3 {
			t.Errorf("bought %+v:\n%s", cloud.Ledger(), out)
		}
		// OpenTofu needs an update to set the identity again.
		w.Configure(serving("instance_count = 5") + booked)
		w.Apply()
	})
}

func TestTwoResourcesWithOneName(t *testing.T) {
	testenv.EachCLI(t, func(t *testing.T, w *testenv.Workspace) {
		cloud := onCloud(t, w)
		cloud.Behave(func(b *sandbox.Behavior) { b.LagReads = 3 })
		w.Configure(serving("count = 3"))
		if w.Refuses("A live reservation has this name", "apply", "-auto-approve"); cloud.Purchases() != 1 {
			t.Errorf("bought %+v", cloud.Ledger())
		}
	})
}
