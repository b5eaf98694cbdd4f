package advice_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/cli"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/decide/advice"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// redirect runs a command as a shell does with "> path", and returns its standard error.
func redirect(t *testing.T, path string, args ...string) string {
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var stderr bytes.Buffer
	status := cli.Run(t.Context(), args, cli.Env{Stdout: file, Stderr: &stderr, Now: time.Now})
	if status != 0 {
		t.Fatalf("%v exited with %d: %s", args, status, &stderr)
	}
	return stderr.String()
}

func TestATopUpLeavesTheEarlierOrdersAlone(t *testing.T) {
	cloud := testenv.NewCloud(t, 1)
	withAccount(t, cloud)
	args := command(save(t, "usage.csv", testenv.Usage(64)), p5, "--format hcl --product reservation")
	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	w.Configure(run(t, slices.Concat(args, []string{"--instance-count", "5"})...))
	w.Apply()

	w.Write("second.tf", run(t, slices.Concat(args, []string{"--into", w.Dir})...))
	limit := gate.Paths(save(t, "capacity.yaml", "capacity: {max_monthly_cost: 400000}"))
	judged := gate.Check(t.Context(), gate.Request{Plans: gate.Paths(w.PlanJSON()), Settings: limit})
	if judged.Verdict != gate.Allow {
		t.Errorf("with AWS's price, the gate says %+v", judged.Findings)
	}
	applied := w.Apply()
	if !strings.Contains(applied, "1 added, 0 changed, 0 destroyed") {
		t.Fatal(applied)
	}

	// Only Linux says where the output goes.
	if runtime.GOOS != "linux" {
		args = append(args, "--into", w.Dir)
	}
	warnings := redirect(t, filepath.Join(w.Dir, "main.tf"), append(args, "--instance-count", "1")...)
	if !strings.Contains(warnings, "may have overwritten") {
		t.Errorf("got %q", warnings)
	}
	w.Refuses("no file declared capacity_reservation.advised_", "plan")
}

func TestALabelIsRepeatedOnlyForTheSameQuestionAndNeverIfTaken(t *testing.T) {
	cloud := testenv.NewCloud(t, 1)
	withAccount(t, cloud)
	usage := save(t, "usage.csv", testenv.Usage(364))
	label := func(flags string) string {
		return optionOf(advise(t, command(usage, p5, flags+rates)), advice.Block).Orders[0].Label()
	}
	seen := map[string]string{}
	for _, flags := range []string{"130", "100", "100 --held 100", "100 --reason growth", "100 --duration-days 7"} {
		got := label("--account off --instance-count " + flags)
		if seen[got] != "" || got != label("--account off --instance-count "+flags) {
			t.Errorf("%s has the label %s, after %v", flags, got, seen)
		}
		seen[got] = flags
	}

	// It is of another type, so only its name can change the label.
	free := label("--instance-count 1")
	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	w.Configure(fmt.Sprintf(`resource "capacity_reservation" "other" {
  name              = "%s-p5.48xlarge"
  region            = "us-east-1"
  availability_zone = "us-east-1a"
  instance_type     = "m5.large"
  instance_count    = 1
  end_date          = "%sT00:00:00Z"
}`, free, inDays(9)))
	w.Apply()
	if label("--instance-count 1") == free {
		t.Errorf("%s is the name of a live reservation", free)
	}
}
