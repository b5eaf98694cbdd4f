package modules_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const nodes = `
  name               = "gpu"
  instance_count     = 3
  security_group_ids = ["sg-00000000000000001"]
  node_role_name     = "karpenter-node"
  ami_alias          = "al2023@latest"`

var nodeCapacity = map[string]string{
	"reservation": `
  instance_types     = ["p5.48xlarge"]
  availability_zones = ["us-east-1b"]`,
	"fill": `
  instance_types     = ["p5en.48xlarge", "p5.48xlarge"]
  availability_zones = ["us-east-1a", "us-east-1b"]
  fill               = {}`,
}

// manifests has the fields that decide where Karpenter launches.
type manifests struct {
	NodeClass struct {
		Spec struct {
			CapacityReservationSelectorTerms []struct{ Tags map[string]string }
		}
	} `json:"node_class"`
	NodePool struct {
		Spec struct {
			Template struct {
				Spec struct{ Requirements []requirement }
			}
		}
	} `json:"node_pool"`
}

type requirement struct {
	Key    string
	Values []string
}

func (m manifests) allows(label, value string) bool {
	return !slices.ContainsFunc(m.NodePool.Spec.Template.Spec.Requirements, func(r requirement) bool {
		return r.Key == label && !slices.Contains(r.Values, value)
	})
}

// launchAsKarpenter fills each active reservation that the node class selects and the NodePool allows.
func (a account) launchAsKarpenter(m manifests) {
	a.t.Helper()
	filters := []types.Filter{{Name: new("state"), Values: []string{"active"}}}
	for key, value := range m.NodeClass.Spec.CapacityReservationSelectorTerms[0].Tags {
		filters = append(filters, types.Filter{Name: new("tag:" + key), Values: []string{value}})
	}
	query := &ec2.DescribeCapacityReservationsInput{Filters: filters}
	selected, err := a.ec2().DescribeCapacityReservations(a.t.Context(), query)
	a.must(err)

	for _, held := range selected.CapacityReservations {
		allowed := m.allows("karpenter.sh/capacity-type", "reserved") &&
			m.allows("node.kubernetes.io/instance-type", *held.InstanceType) &&
			m.allows("topology.kubernetes.io/zone", *held.AvailabilityZone)
		if !allowed {
			continue
		}
		target := &types.CapacityReservationTarget{CapacityReservationId: held.CapacityReservationId}
		_, err := a.ec2().RunInstances(a.t.Context(), &ec2.RunInstancesInput{
			ImageId:                          new("ami-00000000000000001"),
			InstanceType:                     types.InstanceType(*held.InstanceType),
			MinCount:                         held.AvailableInstanceCount,
			MaxCount:                         held.AvailableInstanceCount,
			Placement:                        &types.Placement{AvailabilityZone: held.AvailabilityZone},
			CapacityReservationSpecification: &types.CapacityReservationSpecification{CapacityReservationTarget: target},
		})
		a.must(err)
	}
}

func (a account) terminateAll() {
	a.t.Helper()
	var ids []string
	for _, instance := range a.running() {
		ids = append(ids, *instance.InstanceId)
	}
	_, err := a.ec2().TerminateInstances(a.t.Context(), &ec2.TerminateInstancesInput{InstanceIds: ids})
	a.must(err)
}

// handOver is a page's kubernetes_manifest resources, so that what a team is told to paste is what is tested.
func handOver(t *testing.T, page string) string {
	t.Helper()
	text := testenv.Contents(t, testenv.Root(), page)
	start := strings.Index(text, `resource "kubernetes_manifest"`)
	if start < 0 {
		t.Fatalf("%s has no kubernetes_manifest", page)
	}
	resources, _, _ := strings.Cut(text[start:], "```")
	return resources
}

func TestKarpentersManifestsReachAllThatIsHeld(t *testing.T) {
	t.Parallel()
	for mode, capacity := range nodeCapacity {
		t.Run(mode, func(t *testing.T) {
			eachCLI(t, "karpenter-node-class", func(t *testing.T, team team) {
				team.stock(
					sandbox.Capacity{InstanceType: p5en, Zone: "use1-az1", Instances: 1},
					sandbox.Capacity{InstanceType: p5, Zone: "use1-az2", Instances: 3},
				)
				team.call(nodes, capacity, team.subnets("abc"))
				team.applyThroughGate()

				team.launchAsKarpenter(outputs[manifests](team))
				team.wantInstances("once Karpenter has launched", 3, 0)
				team.Settled()

				team.terminateAll()
				team.destroy()
			})
		})
	}
}

func TestTheGateAcceptsTheHandOverToKubernetes(t *testing.T) {
	t.Parallel()
	testenv.Require(t, "kubernetes")
	resources := handOver(t, "examples/modules/karpenter-node-class/README.md")
	if handOver(t, "templates/guides/modules.md.tmpl") != resources {
		t.Error("the guide and the README hand the manifests over differently")
	}
	team := newTeam(t, testenv.NewWorkspace(t, testenv.AnyCLI()), "karpenter-node-class")
	team.Write("cluster.tf", testenv.KubernetesProvider(t)+resources)
	subnets := team.subnets("ab")
	for _, capacity := range nodeCapacity {
		team.call(nodes, capacity, subnets)
		team.passesGate(team.PlanJSON())
	}
}
