package measure_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/prometheus"
)

const (
	p5         = "p5.48xlarge"
	wholeGPU   = "nvidia_com_gpu"
	smallSlice = "nvidia_com_mig_1g_10gb"
	largeSlice = "nvidia_com_mig_3g_40gb"
)

func n1Offers(resource string, amount float64) scrape {
	return scrape{"kube_node_status_capacity node=n1 resource=" + resource: {amount}}
}

// fullNode is a p5.48xlarge with a pod that holds all its GPUs.
func fullNode(name, zone string) scrape { return all(node(name, p5, zone), running(name, name, 8)) }

func (s scrape) without(metric string) scrape {
	kept := scrape{}
	for name, values := range s {
		if !strings.HasPrefix(name, metric+" ") {
			kept[name] = values
		}
	}
	return kept
}

// inSecondHour has no samples in the first of a stage's two hours.
func (s scrape) inSecondHour() scrape {
	late := scrape{}
	for name, values := range s {
		late[name] = slices.Concat(slices.Repeat([]float64{noSample}, 60), slices.Repeat(values, 60))
	}
	return late
}

func TestPresetsCountSharedGPUsByTheRealOnes(t *testing.T) {
	n1 := node("n1", p5, "us-east-1a")
	mixed := func(whole, sliced float64) scrape {
		return all(n1, n1Offers(wholeGPU, whole), n1Offers(smallSlice, sliced))
	}
	holdsSlices := func(amount float64) scrape { return pod("m", "n1", "Running", smallSlice, amount) }
	timeSliced := all(n1, n1Offers(smallSlice, 224), holdsSlices(56))
	runPreset(t, "kube_state_metrics", map[string]presetCase{
		"time-sliced MIG":           {series: timeSliced, floor: 2},
		"on two replicas":           {series: all(timeSliced.exporting(exporterNode), timeSliced), floor: 2},
		"beside a node with no MIG": {series: all(timeSliced, fullNode("n2", "us-east-1a")), floor: 10},
		"time-sliced beside MIG":    {series: all(mixed(16, 28), running("a", "n1", 16)), floor: 4},
		"beside time-sliced MIG":    {series: all(mixed(4, 112), holdsSlices(112)), floor: 4},
		"a full mixed node":         {series: all(mixed(8, 42), running("a", "n1", 8), holdsSlices(42)), floor: 8},
		"mixed, with no sharing":    {series: all(mixed(4, 28), running("a", "n1", 4), holdsSlices(7)), floor: 5},
		"slices that leave a gap": {
			series: all(n1, n1Offers(largeSlice, 16), pod("m", "n1", "Running", largeSlice, 7)),
			floor:  3,
		},
	})
}

func TestThePodsPresetDoubtsWhereANodeIs(t *testing.T) {
	here := fullNode("n1", "us-east-1a")
	nowhere := fullNode("n2", "")
	local := all(here, fullNode("n2", "us-east-1-atl-2a"))
	named := "cluster=a region=us-east-1"
	runPreset(t, "kube_state_metrics", map[string]presetCase{
		"one node has no zone": {series: all(here, nowhere), floor: 8, caveat: "no label for their region or zone"},
		"no node has a zone":   {series: nowhere, floor: 8, caveat: "whatever its region"},
		"one cluster names its region": {
			series: all(fullNode("n1", "").honoring(named), nowhere.honoring("cluster=b")),
			floor:  8, caveat: "others name no AWS region",
		},
		"the nodes name the region": {series: all(here.honoring(named), here.honoring("cluster=b")), floor: 16},
		"a Local Zone":              {series: local, floor: 8, caveat: "left out: us-east-1-atl-2a"},
		"a named Local Zone":        {series: local, zones: []string{"us-east-1a", "us-east-1-atl-2a"}, floor: 16},
		"only a Local Zone": {
			series: fullNode("n1", "us-east-1-atl-2a"), error: "name any Local Zone in zones",
		},
	})
}

func TestThePodsPresetExplainsItsCount(t *testing.T) {
	one := fullNode("n1", "us-east-1a")
	bought := func(label string) scrape {
		return all(running("b", "n2", 8), node("n2", p5, "us-east-1a").honoring(label))
	}
	atSite := func(site, name, phase string) scrape {
		return all(node(name, p5, "us-east-1a"), pod("w", name, phase, wholeGPU, 8).honoring("uid=u")).honoring(site)
	}
	siteA := atSite("site=a", "n1", "Running")
	otherType := node("n2", "g5.xlarge", "us-east-1a").honoring("label_karpenter_sh_capacity_type=spot")
	neverCount := all(pod("waits", "", "Pending", wholeGPU, 8), pod("done", "gone", "Succeeded", wholeGPU, 8))
	runPreset(t, "kube_state_metrics", map[string]presetCase{
		"no phases": {series: one.without("kube_pod_status_phase"), error: "has no kube_pod_status_phase"},
		"a cluster with no phases": {
			series: all(one.honoring("cluster=a"), one.without("kube_pod_status_phase").honoring("cluster=b")),
			floor:  8, caveat: "some pods have no kube_pod_status_phase",
		},
		"a pod's name at two sites": {
			series: all(siteA, atSite("site=b", "n2", "Running")), floor: 8, caveat: "site are",
		},
		"finished at another site": {
			series: all(siteA, atSite("site=b", "n2", "Succeeded")), floor: 0, caveat: "site are",
		},
		"a node's name at two sites": {
			series: all(siteA, one.honoring("site=b")), floor: 8, caveat: "differ in site",
		},
		"two exporters": {
			series: all(siteA.exporting(exporterNode), siteA.exporting(otherReplica+" instance=b")),
			floor:  8, noCaveat: "cluster_labels",
		},
		"two clusters": {
			series: all(one.honoring("cluster=prod"), one.honoring("cluster=prod-eks")),
			floor:  16, caveat: "added up: prod, prod-eks. If two are names of one cluster",
		},
		"Spot, by Karpenter": {
			series: all(one, bought("label_karpenter_sh_capacity_type=spot")), floor: 16, caveat: "Spot",
		},
		"Spot, by EKS": {
			series: bought("label_eks_amazonaws_com_capacity_type=SPOT"), floor: 8, caveat: "Spot",
		},
		"Spot in another pool": {series: all(one, otherType, running("b", "n2", 1)), floor: 8, noCaveat: "Spot"},
		"an unknown node":      {series: all(one, running("b", "gone", 8)), floor: 8, caveat: "In 2 hours, some GPUs"},
		"pods that never count": {
			series: all(one, neverCount).exporting(exporterNode), floor: 8, noCaveat: "labels the server lacks",
		},
	})
}

func TestTheDCGMPresetDoubtsWhereAGPUIs(t *testing.T) {
	two := all(gpu("a", "Hostname=n1", 90), gpu("b", "Hostname=n2", 90))
	n1 := node("n1", p5, "us-east-1a")
	const ownType = "instance_type=" + p5
	twoSites := all(
		all(n1, gpu("a", "Hostname=n1", 90)).honoring("site=a"),
		all(node("n1", p5, "us-west-2a"), gpu("b", "Hostname=n1", 90)).honoring("site=b"))
	runPreset(t, "dcgm", map[string]presetCase{
		"a Local Zone": {series: all(two, n1, node("n2", p5, "us-east-1-atl-2a")), floor: 1, caveat: "Local Zone"},
		"one GPU names its region": {
			series: all(gpu("a", ownType+" region=us-east-1", 90), gpu("b", ownType, 90)),
			floor:  1, caveat: "others name no AWS region",
		},
		"a node's name at two sites": {series: twoSites, floor: 0, caveat: "differ in site"},
		"the sites are named":        {series: twoSites, clusterLabels: []string{"site"}, floor: 1},
		"host names differ": {
			series: all(two, node("n1.ec2.internal", p5, "us-east-1a")), floor: 2,
			caveat: `node="n1", and kube_node_labels has cluster="" node="n1.ec2.internal"`, noCaveat: "No node label",
		},
		"cluster labels differ": {
			series: all(two, n1.honoring("cluster=prod")), floor: 2, caveat: `kube_node_labels has cluster="prod"`,
		},
	})
}

func TestAPresetKeepsTheHoursBeforeItsFirstValue(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	cluster := scrape{"kube_node_info node=system": {1}}
	gpuNode := all(node("n1", p5, "us-east-1a"), n1Offers(wholeGPU, 8))
	busy := gpu("a", "Hostname=n1", 90)
	leader := quota("replica_role=leader", 1)
	for _, c := range []struct {
		name, preset string
		series       scrape
		missing      int
	}{
		{"scaled to zero", "dcgm", all(cluster, all(gpuNode, busy).inSecondHour()), 0},
		{"the exporter is down", "dcgm", all(cluster, gpuNode, busy.inSecondHour()), 1},
		{"no leader", "kueue", all(quota("replica_role=follower", 64), leader.inSecondHour()), 1},
	} {
		m, err := s.measure(t, c.series, prometheus.Spec{Preset: c.preset}, h100)
		if err != nil || m.Floor != 0 || m.Peak != 1 || m.Hours != 2 || m.HoursMissing != c.missing {
			t.Errorf("%s: got a floor of %v and a peak of %v over %d hours, %d missing, %v",
				c.name, m.Floor, m.Peak, m.Hours, m.HoursMissing, err)
		}
	}
}

func TestAPoolOfTwoNeuronTypesHasACaveat(t *testing.T) {
	t.Parallel()
	pool := h100
	pool.InstanceTypes = []string{"inf1.6xlarge", "inf2.24xlarge"}
	cores := quota("resource=aws.amazon.com/neuroncore", 28)
	m, err := newStage(t).measure(t, cores, prometheus.Spec{Preset: "kueue"}, pool)
	if err != nil || m.Floor != 7 || !strings.Contains(strings.Join(m.Caveats, "\n"), "counts as 1/4 of a device") {
		t.Errorf("got a floor of %v, %q, %v", m.Floor, m.Caveats, err)
	}
}
