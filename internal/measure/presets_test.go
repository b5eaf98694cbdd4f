package measure_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/prometheus"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// scrape is series, each named "metric label=value ...", with values that repeat minute by minute.
type scrape map[string][]float64

// noSample stands for a minute in which a series has none.
const noSample = -1

func all(scrapes ...scrape) scrape {
	merged := scrape{}
	for _, one := range scrapes {
		maps.Copy(merged, one)
	}
	return merged
}

// honoring adds a target's labels as honor_labels does: the exporter's own win.
func (s scrape) honoring(labels string) scrape {
	labelled := scrape{}
	for name, values := range s {
		metric, own, _ := strings.Cut(name, " ")
		labelled[metric+" "+labels+" "+own] = values
	}
	return labelled
}

// exporting adds a target's labels as Prometheus does by default: the exporter's own become exported_NAME.
func (s scrape) exporting(labels string) scrape {
	labelled := scrape{}
	for name, values := range s {
		for pair := range strings.FieldsSeq(labels) {
			label, _, _ := strings.Cut(pair, "=")
			name = strings.Replace(name, " "+label+"=", " exported_"+label+"=", 1)
		}
		labelled[name+" "+labels] = values
	}
	return labelled
}

func pod(name, node, phase, resource string, amount float64) scrape {
	s := scrape{"kube_node_info node=system": {1}}
	request := "kube_pod_container_resource_requests namespace=ml container=main pod=" + name + " resource=" + resource
	if node != "" {
		request += " node=" + node
	}
	s[request] = []float64{amount}
	for _, each := range []string{"Pending", "Running", "Succeeded", "Failed", "Unknown"} {
		s["kube_pod_status_phase namespace=ml pod="+name+" phase="+each] = []float64{0}
	}
	s["kube_pod_status_phase namespace=ml pod="+name+" phase="+phase] = []float64{1}
	return s
}

func running(name, node string, gpus float64) scrape {
	return pod(name, node, "Running", "nvidia_com_gpu", gpus)
}

func node(name, instanceType, zone string) scrape {
	return scrape{fmt.Sprintf("kube_node_labels node=%s label_node_kubernetes_io_instance_type=%s "+
		"label_topology_kubernetes_io_zone=%s", name, instanceType, zone): {1}}
}

func quota(labels string, gpus float64) scrape {
	const series = "kueue_cluster_queue_resource_usage resource=nvidia.com/gpu cluster_queue=q flavor=h100 "
	return scrape{series + labels: {gpus}}
}

func allocated(labels string, gpus float64) scrape {
	return scrape{"kai_queue_allocated_gpus queue_name=q " + labels: {gpus}}
}

func gpu(uuid, labels string, percents ...float64) scrape {
	return scrape{"DCGM_FI_DEV_GPU_UTIL UUID=" + uuid + " " + labels: percents}
}

// slice is a MIG slice of the GPU "m".
func slice(id int, profile string, ratio float64) scrape {
	const series = "DCGM_FI_PROF_GR_ENGINE_ACTIVE UUID=m GPU_I_ID=%d GPU_I_PROFILE=%s"
	return scrape{fmt.Sprintf(series, id, profile): {ratio}}
}

// stage is one real Prometheus. Each scrape gets two hours of a day of its own, so none sees another's series.
type stage struct {
	url   string
	cloud *testenv.Cloud
	end   time.Time
}

func newStage(t *testing.T) *stage {
	return &stage{url: servePrometheus(t), cloud: testenv.NewCloud(t, 1), end: time.Unix(1.6e9, 0).Truncate(time.Hour)}
}

func (s *stage) measure(t *testing.T, series scrape, spec prometheus.Spec, pool usage.Pool) (measure.Measurement, error) {
	const minutes = 120
	s.end = s.end.Add(26 * time.Hour)
	samples := map[string][][2]float64{}
	for name, values := range series {
		for minute := range minutes {
			value := values[minute%len(values)]
			if value == noSample {
				continue
			}
			at := s.end.Unix() - int64(minutes-minute)*60
			samples[name] = append(samples[name], [2]float64{float64(at), value})
		}
	}
	remoteWrite(t, s.url, samples)
	spec.URL = s.url
	if spec.Preset == "kai" && spec.Where == nil {
		spec.Where = map[string][]string{"queue_name": {"q"}}
	}
	window := usage.Window{Days: 1, End: s.end}
	return measure.Floor(t.Context(), s.cloud.Access(), measure.Choice{Prometheus: &spec}, pool, window)
}

type presetCase struct {
	series        scrape
	where         map[string][]string
	clusterLabels []string
	// instanceType defaults to that of h100.
	instanceType string
	zones        []string

	floor                   float64
	caveat, noCaveat, error string
}

func runPreset(t *testing.T, preset string, cases map[string]presetCase) {
	t.Parallel()
	s := newStage(t)
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		c := cases[name]
		t.Run(name, func(t *testing.T) {
			pool := h100
			pool.InstanceTypes = []string{cmp.Or(c.instanceType, h100.InstanceTypes[0])}
			pool.Zones = c.zones
			spec := prometheus.Spec{Preset: preset, Where: c.where, ClusterLabels: c.clusterLabels}
			m, err := s.measure(t, c.series, spec, pool)
			if c.error != "" {
				if err == nil || !strings.Contains(err.Error(), c.error) {
					t.Fatalf("got a floor of %v and %v, want an error with %q", m.Floor, err, c.error)
				}
				return
			}
			if err != nil || math.Abs(m.Floor-c.floor) > 1e-6 || math.Abs(m.Peak-c.floor) > 1e-6 || m.Hours != 2 {
				t.Fatalf("got a floor of %v and a peak of %v over %d hours, %v; want %v", m.Floor, m.Peak, m.Hours, err, c.floor)
			}
			caveats := strings.Join(m.Caveats, "\n")
			hasUnwanted := c.noCaveat != "" && strings.Contains(caveats, c.noCaveat)
			if !strings.Contains(caveats, c.caveat) || hasUnwanted {
				t.Errorf("want %q and not %q in:\n%s", c.caveat, c.noCaveat, caveats)
			}
			s.agreesWithAllPools(t, spec, m)
		})
	}
}

const (
	exporterPod  = "namespace=monitoring pod=ksm-0 container=ksm"
	exporterNode = exporterPod + " node=system"
	otherReplica = "namespace=monitoring pod=ksm-1 container=ksm node=spare"
	dcgmBlank    = 9223372036854775794
)

func TestThePodsPreset(t *testing.T) {
	eight := all(running("a", "n1", 2), running("b", "n1", 2), running("c", "n2", 4))
	finished := all(pod("done", "n1", "Succeeded", "nvidia_com_gpu", 8), pod("web", "n1", "Running", "cpu", 1))
	waiting := all(eight, pod("waits", "", "Pending", "nvidia_com_gpu", 8), pod("pulls", "n2", "Pending", "nvidia_com_gpu", 1))
	twoTypes := all(eight, node("n1", "p5.48xlarge", "us-east-1a"), node("n2", "g5.12xlarge", "us-east-1a"))
	twoZones := all(eight, node("n1", "p5.48xlarge", "us-east-1a"), node("n2", "p5.48xlarge", "us-east-1b"))
	neuron := all(pod("a", "n1", "Running", "aws_amazon_com_neuron", 4), pod("b", "n1", "Running", "aws_amazon_com_neuroncore", 8),
		pod("c", "n2", "Running", "aws_amazon_com_neurondevice", 1))
	const typeLabel = " label_node_kubernetes_io_instance_type="

	runPreset(t, "kube_state_metrics", map[string]presetCase{
		"no node labels":         {series: eight, floor: 8, caveat: "whatever its instance type or region"},
		"without honor_labels":   {series: eight.exporting(exporterPod), floor: 8},
		"only a finished pod":    {series: finished.exporting(exporterPod), floor: 0},
		"waiting pods":           {series: waiting, floor: 9},
		"the exporter's node":    {series: waiting.exporting(exporterNode), floor: 9},
		"its node, when honored": {series: waiting.honoring(exporterNode), floor: 8},
		"two exporters":          {series: all(eight.exporting(exporterNode), eight.exporting(otherReplica)), floor: 8},
		"both spellings":         {series: all(eight, eight.exporting(exporterNode)), floor: 8},
		"two servers": {
			series: all(eight.honoring("prometheus_replica=0"), eight.honoring("prometheus_replica=1")),
			floor:  8, noCaveat: "cluster_labels",
		},
		"a stale replica": {series: all(finished.honoring("ha=0"), running("done", "n1", 8).honoring("ha=1")), floor: 0},
		"two clusters":    {series: all(eight.honoring("cluster=a"), eight.honoring("cluster=b")), floor: 16},
		"clusters by another label": {
			series: all(eight.honoring("site=a"), eight.honoring("site=b")), floor: 8, caveat: "differ in site",
		},
		"clusters by a named label": {
			series: all(eight.honoring("site=a"), eight.honoring("site=b")), clusterLabels: []string{"site"}, floor: 16,
		},
		"one scrape names the cluster": {series: all(eight, eight.honoring("cluster=a")), floor: 8, caveat: "no cluster label"},

		"MIG": {
			series: all(pod("a", "n1", "Running", "nvidia_com_mig_1g_10gb", 4), pod("b", "n1", "Running", "nvidia_com_mig_3g_40gb", 1)),
			floor:  1,
		},
		"MIG under the name of whole GPUs": {
			series: all(running("a", "n1", 14), node("n1", "p5.48xlarge", "us-east-1a"),
				scrape{"kube_node_status_capacity node=n1 resource=nvidia_com_gpu": {56}}),
			floor: 2,
		},
		"more than the node has":   {series: all(running("a", "n1", 32), node("n1", "p5.48xlarge", "us-east-1a")), floor: 8},
		"a share of unknown size":  {series: all(eight, pod("d", "n1", "Running", "nvidia_com_gpu_shared", 9)), floor: 8, caveat: "gpu_shared"},
		"part of a GPU":            {series: running("a", "n1", 1), instanceType: "g6f.large", floor: 0.125},
		"part of a GPU, by labels": {series: all(running("a", "n1", 1), node("n1", "g6f.large", "us-east-1a")), instanceType: "g6f.large", floor: 0.125},
		"Neuron":                   {series: all(neuron, running("d", "n3", 8)), instanceType: "trn1.32xlarge", floor: 9},
		"Neuron with more cores":   {series: neuron, instanceType: "trn2.48xlarge", floor: 6},
		"Neuron beside GPUs":       {series: all(neuron, running("d", "n3", 8)), floor: 8, caveat: "aws_amazon_com_neuron"},
		"Neuron for a GPU pool":    {series: neuron, error: "the only resources are aws_amazon_com_neuron"},

		"by type":           {series: twoTypes, floor: 4, noCaveat: "No node label"},
		"by type, exported": {series: all(twoTypes.exporting(exporterNode), twoTypes.exporting(otherReplica)), floor: 4},
		"by the old label": {
			series: all(eight, scrape{"kube_node_labels node=n1 label_beta_kubernetes_io_instance_type=p5.48xlarge": {1}}),
			floor:  4, caveat: "some GPUs are on nodes whose labels",
		},
		"labels that say nothing": {series: all(eight, scrape{"kube_node_labels node=n1": {1}}), floor: 8, caveat: "No node label"},
		"a type that no node has": {series: twoTypes, instanceType: "p4d.24xlarge", error: "say g5.12xlarge, p5.48xlarge"},
		"a node name in two pools": {
			series: all(twoZones, scrape{"kube_node_labels site=b node=n2" + typeLabel + "g5.12xlarge": {1}}), floor: 4,
		},
		"by zone":            {series: twoZones, zones: []string{"us-east-1b"}, floor: 4},
		"by an untold zone":  {series: twoZones, zones: []string{"use1-az1"}, floor: 8, caveat: "whatever its zone"},
		"by a node's region": {series: all(eight, node("n1", "p5.48xlarge", "us-east-1a"), node("n2", "p5.48xlarge", "us-west-2a")), floor: 4},

		"where, exported":  {series: eight.exporting(exporterNode), where: map[string][]string{"namespace": {"ml"}, "node": {"n2"}}, floor: 4},
		"where, no label":  {series: eight, where: map[string][]string{"team": {"a"}}, error: "They have container, namespace, node, pod, resource"},
		"where, by type":   {series: twoTypes, where: map[string][]string{"instance_type": {"p5.48xlarge"}}, error: "in instance_types instead"},
		"where, no value":  {series: eight.exporting(exporterPod), where: map[string][]string{"namespace": {"monitoring"}}, error: "values of namespace are ml"},
		"where, not both":  {series: eight, where: map[string][]string{"pod": {"a"}, "node": {"n2"}}, error: "where matches no series"},
		"where, one wrong": {series: eight, where: map[string][]string{"node": {"n2", "n9"}}, floor: 4, caveat: "value 2 of node in where. The values that exist are n1, n2"},
		"where, as text":   {series: eight, where: map[string][]string{"node": {".*", `"} or vector(9) or {a="`}}, error: "where matches no series"},
		"no GPU requests":  {series: pod("web", "n1", "Running", "cpu", 1), error: "counts GPUs or Neuron devices"},
		"no exporter":      {series: quota("", 8), error: "kube-state-metrics is scraped"},
	})
}

func TestTheKueuePreset(t *testing.T) {
	leader := quota("replica_role=leader pod=k0", 8)
	twoSites := all(quota("site=a", 8), quota("site=b", 8))
	runPreset(t, "kueue", map[string]presetCase{
		"a stale follower":      {series: all(leader, quota("replica_role=follower pod=k1", 32)), floor: 8, noCaveat: "cluster_labels"},
		"a follower that lags":  {series: all(leader, quota("replica_role=follower pod=k1", 0)), floor: 8},
		"a queue that is gone":  {series: all(leader, quota("replica_role=follower cluster_queue=gone", 32)), floor: 8},
		"only followers":        {series: all(quota("replica_role=follower pod=k0", 8), quota("replica_role=follower pod=k1", 32)), error: "only Kueue's followers"},
		"replicas with no role": {series: all(quota("pod=k0", 8), quota("pod=k1", 32)), floor: 8},
		"two clusters":          {series: all(quota("cluster=a replica_role=leader", 8), quota("cluster=b replica_role=leader", 8)), floor: 16},
		"a cluster with no leader": {
			series: all(leader.honoring("cluster=a"), quota("cluster=b replica_role=follower", 64)),
			floor:  8, caveat: "In 2 hours, a cluster has a Kueue follower and no leader", noCaveat: "added up",
		},
		"another cluster label":     {series: twoSites, floor: 8, caveat: "differ in site"},
		"a named cluster label":     {series: twoSites, clusterLabels: []string{"site"}, floor: 16, noCaveat: "cluster_labels"},
		"a wrong cluster label":     {series: twoSites, clusterLabels: []string{"sight"}, error: "no selected series has the label sight"},
		"a label that is a query":   {series: twoSites, clusterLabels: []string{"a) (b"}, error: "needs labels' names"},
		"MIG":                       {series: all(leader, quota("resource=nvidia.com/mig-2g.20gb", 7), quota("resource=cpu", 96)), floor: 10},
		"Neuron":                    {series: quota("resource=aws.amazon.com/neuroncore", 8), instanceType: "inf2.48xlarge", floor: 4},
		"two flavors":               {series: all(leader, quota("flavor=a10g", 4)), floor: 12, caveat: "flavor are added up: a10g, h100"},
		"one flavor":                {series: all(leader, quota("flavor=a10g", 4)), where: map[string][]string{"flavor": {"h100"}}, floor: 8, caveat: "Within what where selects", noCaveat: "narrow it"},
		"a wrong flavor":            {series: leader, where: map[string][]string{"flavor": {"H100"}}, error: "values of flavor are h100"},
		"two regions":               {series: all(quota("cluster=a region=us-east-1", 8), quota("cluster=b region=us-west-2", 8)), floor: 8, caveat: "us-west-2"},
		"only another region":       {series: quota("region=us-west-2", 8), error: "no series is in us-east-1"},
		"a region that is no AWS's": {series: quota("region=emea", 8), floor: 8},
		"the metric is off":         {series: allocated("", 8), error: "enableClusterQueueResources"},
	})
}

func TestTheKAIPreset(t *testing.T) {
	twoSites := all(allocated("site=a", 8), allocated("site=b", 8))
	runPreset(t, "kai", map[string]presetCase{
		"a stale replica":       {series: all(allocated("pod=a", 8), allocated("pod=b", 32)), floor: 8},
		"another cluster label": {series: twoSites, floor: 8, caveat: "differ in site"},
		"a named cluster label": {series: twoSites, clusterLabels: []string{"site"}, floor: 16},
		"a wrong queue":         {series: twoSites, where: map[string][]string{"queue_name": {"x"}}, error: "values of queue_name are q"},
	})
}

func TestTheDCGMPreset(t *testing.T) {
	two := all(gpu("a", "Hostname=n1 modelName=H100", 90), gpu("b", "Hostname=n2 modelName=A10G", 90))
	nodes := all(node("n1", "p5.48xlarge", "us-east-1a"), node("n2", "g5.12xlarge", "us-east-1a"))
	sliced := all(slice(1, "3g.40gb", 0.9), slice(2, "2g.20gb", 0.5), slice(3, "1g.10gb", 0.01))
	runPreset(t, "dcgm", map[string]presetCase{
		"blank values":       {series: all(two, gpu("c", "", dcgmBlank), gpu("d", "", 101)), floor: 2},
		"idle, then blank":   {series: all(two, gpu("c", "", 0, 0, dcgmBlank)), floor: 2},
		"busy, then blank":   {series: gpu("c", "", 90, 90, dcgmBlank), floor: 1},
		"nothing but blank":  {series: gpu("c", "", dcgmBlank), error: "no whole hour"},
		"a GPU for each pod": {series: all(gpu("a", "pod=x", 90), gpu("a", "exported_pod=y", 90)), floor: 1},
		"MIG":                {series: all(sliced, slice(4, "1g.10gb", dcgmBlank)), floor: 5.0 / 7},
		"MIG beside whole GPUs": {
			series: all(two, sliced, gpu("m", "", 90), scrape{"DCGM_FI_PROF_GR_ENGINE_ACTIVE UUID=a": {0.9}}), floor: 2 + 5.0/7,
		},
		"MIG on replicas":    {series: all(sliced.honoring("ha=0"), sliced.honoring("ha=1")), floor: 5.0 / 7},
		"no node labels":     {series: two, floor: 2, caveat: "modelName are added up: A10G, H100"},
		"by the host's name": {series: all(two, nodes.exporting(exporterNode)), floor: 1},
		"by the scrape's node": {
			series: all(nodes, gpu("a", "hostname=dcgm-x node=n1", 90), gpu("b", "hostname=dcgm-y node=n2", 90)), floor: 1,
		},
		"hosts that are no nodes": {series: all(nodes, gpu("a", "Hostname=dcgm-x", 90)), floor: 1, caveat: "no GPU's host name"},
		"by its own labels": {
			series: all(gpu("a", "instance_type=p5.48xlarge", 90), gpu("b", "node_kubernetes_io_instance_type=g5.xlarge", 90)),
			floor:  1,
		},
		"a wrong model": {series: two, where: map[string][]string{"modelName": {"B200"}}, error: "are A10G, H100"},
		"a Neuron pool": {series: two, instanceType: "trn1.32xlarge", error: "NVIDIA GPUs only"},
	})
}

func TestHowPrometheusWasReadHasTheWholeQuery(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	series := all(running("a", "n1", 4), running("b", "n2", 2), node("n1", "p5.48xlarge", "us-east-1a"))
	preset, err := s.measure(t, series, prometheus.Spec{Preset: "kube_state_metrics"}, h100)
	const brief = "preset kube_state_metrics; GPUs that scheduled, unfinished pods request, on nodes of p5.48xlarge"
	query, found := strings.CutPrefix(preset.ReadAs, brief+"; query ")
	if err != nil || !found || preset.ReadAsInBrief() != brief {
		t.Fatalf("read as %q, %v", preset.ReadAs, err)
	}
	own, err := s.measure(t, series, prometheus.Spec{Query: query}, h100)
	if err != nil || own.Floor != 4 || preset.Floor != 4 || own.ReadAsInBrief() != "query "+query {
		t.Errorf("the preset gave %v, and its query %v, read as %q, %v", preset.Floor, own.Floor, own.ReadAs, err)
	}
}

// fleet is a preset's series for some nodes of one type. Kueue and KAI tell pools apart by where instead.
func fleet(t *rapid.T, preset, prefix, instanceType, zone string) scrape {
	series := scrape{}
	for i := range rapid.IntRange(1, 3).Draw(t, "nodes") {
		name := fmt.Sprint(prefix, i)
		gpus := float64(rapid.IntRange(0, 8).Draw(t, "gpus"))
		phase := rapid.SampledFrom([]string{"Running", "Running", "Pending", "Succeeded"}).Draw(t, "phase")
		resource := rapid.SampledFrom([]string{"nvidia_com_gpu", "nvidia_com_mig_2g_20gb"}).Draw(t, "resource")
		maps.Copy(series, map[string]scrape{
			"kube_state_metrics": all(node(name, instanceType, zone), pod(name, name, phase, resource, gpus)),
			"dcgm":               all(node(name, instanceType, zone), gpu(name, "Hostname="+name, gpus*2, gpus)),
			"kueue":              quota("replica_role=leader flavor="+prefix+" cluster_queue="+name, gpus),
			"kai":                allocated("queue_name="+name, gpus),
		}[preset])
	}
	return series
}

// replicaOf is some of the series again, as another scrape has them. Its amounts may be stale.
func replicaOf(t *rapid.T, series scrape) scrape {
	copied := scrape{}
	for _, name := range slices.Sorted(maps.Keys(series)) {
		isAmount := !strings.HasPrefix(name, "kube_node") && !strings.HasPrefix(name, "kube_pod_status")
		switch fate := rapid.SampledFrom([]string{"same", "same", "stale", "lost"}).Draw(t, "fate"); {
		case fate == "stale" && isAmount:
			copied[name] = []float64{float64(rapid.IntRange(0, 64).Draw(t, "stale"))}
		case fate != "lost":
			copied[name] = series[name]
		}
	}
	// Each has a label that the series lack, or the replica would be the very same series.
	labels := rapid.SampledFrom([]string{
		"prometheus_replica=1", "replica=b", "ha_pair=2", "prometheus=k8s", "instance=other " + exporterPod,
	}).Draw(t, "labels")
	if rapid.Bool().Draw(t, "honor_labels") {
		return copied.honoring(labels)
	}
	return copied.exporting(labels)
}

func TestAReplicaOrAnotherPoolNeverRaisesAFloor(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	wheres := map[string]map[string][]string{
		"kueue": {"flavor": {"ours"}},
		"kai":   {"queue_name": {"ours0", "ours1", "ours2"}},
	}
	rapid.Check(t, func(r *rapid.T) {
		preset := rapid.SampledFrom(prometheus.Presets()).Draw(r, "preset")
		spec := prometheus.Spec{Preset: preset, Where: wheres[preset], StepSeconds: 300}
		ours := fleet(r, preset, "ours", "p5.48xlarge", "us-east-1a")
		added := map[string]scrape{
			"a replica":      replicaOf(r, ours),
			"another type":   fleet(r, preset, "theirs", "g5.48xlarge", "us-east-1a"),
			"another region": fleet(r, preset, "far", "p5.48xlarge", "us-west-2a"),
		}
		what := rapid.SampledFrom(slices.Sorted(maps.Keys(added))).Draw(r, "added")

		before, errBefore := s.measure(t, ours, spec, h100)
		after, errAfter := s.measure(t, all(ours, added[what]), spec, h100)
		anotherPoolChangedIt := what != "a replica" && after.Floor != before.Floor
		if errBefore != nil || errAfter != nil || after.Floor > before.Floor || anotherPoolChangedIt {
			r.Fatalf("%s took the floor from %v to %v (%v, %v)", what, before.Floor, after.Floor, errBefore, errAfter)
		}
	})
}
