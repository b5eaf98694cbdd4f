package gate_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

var (
	consumerRules = []string{"unconsumed", "mismatched_consumer", "lost_consumer", "unselected_reservation"}
	warnsLine     = regexp.MustCompile(`(?m)^# warns (\w+) (\S+): (.+)$`)
)

// warning is a finding about consumers, and a part of its message.
type warning struct{ rule, address, words string }

// warnsOf checks that a plan has these findings about consumers and no others, and that conftest finds the same.
func warnsOf(t *testing.T, plan string, want ...warning) {
	t.Helper()
	all := check(t, plan, "").Findings
	left := slices.DeleteFunc(slices.Clone(all), func(found gate.Finding) bool {
		return !slices.Contains(consumerRules, found.Rule)
	})
	for _, wanted := range want {
		at := slices.IndexFunc(left, func(found gate.Finding) bool {
			isInPlace := found.Rule == wanted.rule && found.Address == wanted.address
			return isInPlace && found.Severity == gate.Warn && strings.Contains(found.Message, wanted.words)
		})
		if at < 0 {
			t.Errorf("no finding is %+v", wanted)
			continue
		}
		left = slices.Delete(left, at, at+1)
	}
	for _, found := range left {
		t.Errorf("unwanted: [%s] %s: %s", found.Rule, found.Address, found.Message)
	}
	t.Run("conftest", func(t *testing.T) { sameFindings(t, all, conftest(t, "", plan)[plan]) })
}

// copyCases puts a folder of testdata/consumers in the workspace, and returns what its "warns" lines expect.
func copyCases(t *testing.T, w *testenv.Workspace, name string) (want []warning) {
	t.Helper()
	folder := filepath.Join("testdata", "consumers", name)
	if err := os.CopyFS(w.Dir, os.DirFS(folder)); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(folder, "*.tf"))
	for _, file := range files {
		for _, line := range warnsLine.FindAllStringSubmatch(testenv.Contents(t, file), -1) {
			want = append(want, warning{rule: line[1], address: line[2], words: line[3]})
		}
	}
	if len(want) == 0 {
		t.Fatalf("%s expects no warning", folder)
	}
	return want
}

func TestEachWrongConsumerIsNamed(t *testing.T) {
	t.Parallel()
	warnsOf(t, filepath.Join("testdata", "consumers", "wrong", "plan.json"),
		warning{"unconsumed", "capacity_block.block", "only launches in the capacity-block market"},
		warning{"unconsumed", "capacity_reservation.type", "the type p5en.48xlarge, not p5.48xlarge"},
		warning{"unconsumed", "capacity_reservation.zone", "the zone us-east-1b, not us-east-1a"},
		warning{"unconsumed", "capacity_reservation.tenancy", "default tenancy, not dedicated"},
		warning{"unconsumed", "capacity_reservation.spot", "Spot"},
		warning{"unconsumed", "capacity_reservation.tagonly", "only in a tag"},
		warning{"unconsumed", "capacity_reservation.control", "Nothing in this plan targets"},
	)
}

func TestLaunchersInAFirstPlan(t *testing.T) {
	eachCLI(t, func(t *testing.T, w *testenv.Workspace, _ *testenv.Cloud) {
		w.Env = append(w.Env, testenv.NoInternet...)
		want := copyCases(t, w, "launchers")
		w.Configure(testenv.Require(t, "aws"))
		warnsOf(t, w.PlanJSON(), want...)
	})
}

func TestNodeClassesInAFirstPlan(t *testing.T) {
	eachCLI(t, func(t *testing.T, w *testenv.Workspace, _ *testenv.Cloud) {
		want := copyCases(t, w, "node_classes")
		w.Configure(testenv.Require(t, "kubernetes") + testenv.KubernetesProvider(t))
		warnsOf(t, w.PlanJSON(), want...)
	})
}

func TestConsumersOfWhatIsAlreadyHeld(t *testing.T) {
	t.Parallel()
	w := testenv.NewWorkspace(t, testenv.AnyCLI())
	w.Env = slices.Concat(w.Env, testenv.NewCloud(t, 1).Env(), testenv.NoInternet)
	w.Write("pool.tf", testenv.Contents(t, "testdata", "consumers", "held", "pool.tf"))
	w.Configure(testenv.Require(t, "aws"))
	w.Apply()

	warnsOf(t, w.PlanJSON())
	warnsOf(t, w.PlanJSON(`-var=zones=["b"]`),
		warning{"lost_consumer", `capacity_reservation.zone["a"]`, "the zone us-east-1b, not us-east-1a"})
	warnsOf(t, w.PlanJSON(`-var=members=["a"]`),
		warning{"lost_consumer", `capacity_reservation.zone["b"]`, "aws_launch_template.pool no longer targets it"})
	warnsOf(t, w.PlanJSON("-var=instance_type=m5.large"),
		warning{"mismatched_consumer", "aws_launch_template.pool", "the type m5.large, not p5.48xlarge"})
}
