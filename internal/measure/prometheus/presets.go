package prometheus

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// preset is a ready-made count of GPUs. Its query has %s where the label matchers go.
type preset struct{ query, caveat string }

// Each preset takes max over replicas before it sums, and keeps clusters apart in case one store holds several.
var presets = map[string]preset{
	"kube_state_metrics": {
		query: `sum(max by (cluster, namespace, pod, container)` +
			` (kube_pod_container_resource_requests{resource="nvidia_com_gpu", node!="", %s})` +
			` and on (cluster, namespace, pod) (kube_pod_status_phase{phase=~"Pending|Running"} == 1))` +
			` or 0 * max(kube_node_info)`,
		caveat: "This counts the GPUs that scheduled pods hold, busy or not. " +
			"Time-sliced replicas count as whole GPUs, which overstates the floor.",
	},
	"dcgm": {
		query:  `sum(max by (UUID) (avg_over_time(DCGM_FI_DEV_GPU_UTIL{%s}[5m])) > bool 5)`,
		caveat: "This counts the GPUs that were over 5% busy in five minutes. GPUs under MIG may not report that.",
	},
	"kueue": {
		query: `sum(max by (cluster, cluster_queue, flavor)` +
			` (kueue_cluster_queue_resource_usage{resource="nvidia.com/gpu", %s}))`,
		caveat: "This counts the GPU quota that admitted workloads hold.",
	},
	"kai": {
		query:  `sum(max by (cluster, queue_name) (kai_queue_allocated_gpus{%s}))`,
		caveat: "This adds up the queues named. If one is another's parent, their GPUs count twice.",
	},
}

// Presets lists the ready-made queries.
func Presets() []string { return slices.Sorted(maps.Keys(presets)) }

var labelName = regexp.MustCompile(`^[a-zA-Z_]\w*$`)

func (s Spec) checkQuery(pool usage.Pool) error {
	for label, values := range s.Where {
		if !labelName.MatchString(label) || len(values) == 0 {
			return fmt.Errorf("where needs a label's name and at least one value, not %q", label)
		}
	}
	_, knownPreset := presets[s.Preset]
	queryAlone := s.Query != "" && s.Preset == ""
	presetAlone := s.Query == "" && knownPreset
	switch {
	case !queryAlone && !presetAlone:
		return fmt.Errorf("set either a query, or a preset: %s", strings.Join(Presets(), ", "))
	case queryAlone && len(s.Where) > 0:
		return errors.New("where narrows a preset: put the labels in your own query instead")
	case presetAlone && pool.Unit != "" && pool.Unit != catalog.GPU:
		return errors.New("the presets count GPUs: set the unit to gpu, or write a query")
	case s.Preset == "kai" && len(s.Where["queue_name"]) == 0:
		return errors.New("a parent queue includes its children, so name the leaf queues in where, as queue_name")
	}
	return nil
}

// expression is the PromQL that gives the pool's usage.
func (s Spec) expression() string {
	if s.Query != "" {
		return s.Query
	}
	return fmt.Sprintf(presets[s.Preset].query, matchers(s.Where))
}

func (s Spec) presetCaveats() []string {
	if s.Preset == "" {
		return nil
	}
	caveats := []string{presets[s.Preset].caveat}
	if len(s.Where) == 0 {
		caveats = append(caveats, "Every GPU that the server knows of counts, whatever its instance type or region. "+
			"If there are other pools, narrow it with where.")
	}
	return caveats
}

// matchers quotes each value twice, for the pattern and for PromQL, so that it stays text.
func matchers(where map[string][]string) string {
	var all []string
	for _, label := range slices.Sorted(maps.Keys(where)) {
		var values []string
		for _, value := range where[label] {
			values = append(values, regexp.QuoteMeta(value))
		}
		all = append(all, fmt.Sprintf("%s=~%q", label, strings.Join(values, "|")))
	}
	return strings.Join(all, ", ")
}
