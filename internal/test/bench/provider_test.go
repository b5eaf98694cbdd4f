package bench_test

import (
	"os/exec"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const shape = `
  count             = 200
  instance_type     = "g5.xlarge"
  availability_zone = "us-east-1a"
  instance_count    = 1
`

type side struct {
	contender
	workspace *testenv.Workspace
	cloud     *testenv.Cloud
}

func providers(b *testing.B) (sides []side) {
	for _, p := range [][2]string{
		{"capacity", `resource "capacity_reservation" "r" {` + shape + `name = "r${count.index}"` + "\n}"},
		{"aws", testenv.Require(b, "aws") + `resource "aws_ec2_capacity_reservation" "r" {` + shape + `instance_platform = "Linux/UNIX"` + "\n}"},
	} {
		w, cloud := testenv.NewWorkspace(b, "terraform"), testenv.NewCloud(b, 1)
		w.Env = append(w.Env, cloud.Env()...)
		w.Configure(p[1])
		sides = append(sides, side{contender{name: p[0], command: func() *exec.Cmd { return w.Command("plan") }, weighed: "terraform-provider-" + p[0]}, w, cloud})
	}
	return sides
}

func BenchmarkPlan(b *testing.B) {
	sides := providers(b)
	race(b, sides[0].contender, sides[1].contender)
}

func BenchmarkRefresh(b *testing.B) {
	sides := providers(b)
	calls := map[string]int{}
	for _, s := range sides {
		s.workspace.Apply("-parallelism=100")
		before := len(s.cloud.Calls("DescribeCapacityReservations"))
		s.workspace.Settled()
		calls[s.name] = len(s.cloud.Calls("DescribeCapacityReservations")) - before
	}
	race(b, sides[0].contender, sides[1].contender)
	for name, count := range calls {
		b.ReportMetric(float64(count), name+"-describes")
	}
}
