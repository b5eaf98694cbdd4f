package prometheus

import (
	"context"
	"errors"
	"fmt"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

const (
	// gpuUtilization is a percentage. engineActivity is a ratio, and is what MIG slices report.
	gpuUtilization = "DCGM_FI_DEV_GPU_UTIL"
	engineActivity = "DCGM_FI_PROF_GR_ENGINE_ACTIVE"

	// A slice has its GPU's UUID, and these labels.
	migInstance = "GPU_I_ID"
	migProfile  = "GPU_I_PROFILE"

	busyPercent = 5
)

// The exporter runs on each node, so what the scrape calls its node is the GPU's. Its own Hostname comes last,
// since that may be the name of its pod.
var dcgmNodeNames = []string{
	"exported_node", "node", "kubernetes_node", "node_name", "nodename", "k8s_node_name", "Hostname", "hostname",
}

var dcgm = preset{
	series:   metrics(gpuUtilization, engineActivity),
	exporter: metrics(gpuUtilization, engineActivity),
	reporting: func(exporter selection) string {
		return union([]string{utilization(exporter), activity(exporter)})
	},
	runsOnGPUNodes: true,
	needs:          "dcgm-exporter is scraped",
	counts:         "GPUs and MIG slices over 5% busy",
	caveat: "This counts the GPUs that were over 5% busy in five minutes. " +
		"A MIG slice counts as its sevenths of a GPU, and a blank value as no sample.",
	nodeSources: dcgmNodeSources,
	count:       countBusy,
}

// dcgmNodeSources prefers node labels that the scrape has copied to the GPUs' own series.
func dcgmNodeSources(s *scope) []nodeSource {
	unchanged := func(expression string) string { return expression }
	own := nodeSource{
		series:   s.selected,
		gpus:     s.selected,
		inUse:    s.selected.now(),
		labels:   kubernetesLabels("", "label_"),
		key:      []string{"UUID"},
		keyNodes: unchanged,
		keyGPUs:  unchanged,
	}
	return []nodeSource{own, kubeNodeLabels(s, s.selected, s.selected.now(), dcgmNodeNames...)}
}

// countBusy counts each GPU once without a cluster label, since a UUID is unique everywhere.
func countBusy(_ context.Context, s *scope) (count, error) {
	inPool := s.pool.Accelerators()
	if !inPool.NVIDIA {
		return count{}, errors.New("DCGM reports NVIDIA GPUs only: count Neuron devices with kube_state_metrics")
	}
	whole := s.selected.with(migInstance + `=""`)
	perGPU := busy("UUID", utilization(whole), activity(whole))

	shares := map[string]float64{}
	for _, k := range s.found {
		if k[migInstance] != "" {
			shares[k[migProfile]] = catalog.ShareOfProfile(k[migProfile])
		}
	}
	if len(shares) > 0 {
		sliced := s.selected.with(migInstance + `!=""`)
		perSlice := busy(labelList([]string{"UUID", migInstance, migProfile}), activity(sliced), utilization(sliced))
		// A GPU that has slices counts by them, even if it reports as a whole too.
		perGPU = fmt.Sprintf("(clamp_max(sum by (UUID) (%s), 1) or %s)", weighted(perSlice, migProfile, shares), perGPU)
	}

	// A GPU stops counting when its series ends, and not five minutes later.
	total := s.sumOfGPUs(perGPU, s.nodes.keep(s.selected.now()))
	if inPool.GPUShare < 1 {
		total = fmt.Sprintf("%v * %s", inPool.GPUShare, total)
	}
	return count{gpus: total}, nil
}

// busy gives 1 or 0 for each device, by the lowest of its replicas. The percentages are in order of preference.
func busy(device string, percentages ...string) string {
	return fmt.Sprintf("(avg_over_time((min by (%s) (%s))[5m:1m]) > bool %d)", device, union(percentages), busyPercent)
}

// utilization drops what DCGM writes when it has no value, which is a number near 2^63.
func utilization(series selection) string {
	return fmt.Sprintf("(%s <= 100)", series.only(gpuUtilization).now())
}

func activity(series selection) string {
	return fmt.Sprintf("100 * (%s <= 1)", series.only(engineActivity).now())
}
