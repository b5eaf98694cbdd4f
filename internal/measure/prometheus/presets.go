package prometheus

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// A dot stands for the punctuation, which is nvidia.com/gpu in Kueue and nvidia_com_gpu in kube-state-metrics.
const acceleratorResources = `resource=~"nvidia.com.(gpu|mig).*|aws.amazon.com.neuron.*"`

// preset is a ready-made count of GPUs.
type preset struct {
	// series count the GPUs.
	series selection
	// exporter is there even when no GPU is in use, which tells an idle hour from a missing one.
	exporter selection
	// reporting leaves those of the exporter's series that have a value. It is nil if all do.
	reporting func(exporter selection) string
	// runsOnGPUNodes says that the exporter vanishes when the fleet is scaled to zero.
	runsOnGPUNodes bool
	// nodeSources is nil if the series do not say which node a GPU is on.
	nodeSources func(*scope) []nodeSource
	count       func(context.Context, *scope) (count, error)

	// needs is what to check when the server has none of the series, and counts is what the preset adds up.
	needs, counts, caveat string
}

var presets = map[string]preset{"kube_state_metrics": kubeStateMetrics, "dcgm": dcgm, "kueue": kueue, "kai": kai}

// Presets lists the ready-made queries.
func Presets() []string { return slices.Sorted(maps.Keys(presets)) }

var labelName = regexp.MustCompile(`^[a-zA-Z_]\w*$`)

func (s Spec) checkQuery(pool usage.Pool) error {
	for label, values := range s.Where {
		if !labelName.MatchString(label) || len(values) == 0 {
			return fmt.Errorf("where needs a label's name and at least one value, not %q", label)
		}
	}
	for _, label := range s.ClusterLabels {
		if !labelName.MatchString(label) {
			return fmt.Errorf("cluster_labels needs labels' names, not %q", label)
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
	case queryAlone && len(s.ClusterLabels) > 0:
		return errors.New("cluster_labels is for a preset: put the labels in your own query instead")
	case presetAlone && pool.Unit != "" && pool.Unit != catalog.GPU:
		return errors.New("the presets count GPUs: set the unit to gpu, or write a query")
	case s.Preset == "kai" && len(s.Where["queue_name"]) == 0:
		return errors.New("a parent queue includes its children, so name the leaf queues in where, as queue_name")
	}
	return nil
}

func (s Spec) newScope(c census, pool usage.Pool) *scope {
	return &scope{census: c, pool: pool, where: s.Where, clusters: s.ClusterLabels}
}

// planPreset writes the preset's query for the series that the server has.
func (s Spec) planPreset(ctx context.Context, scope *scope) (plan, error) {
	p := presets[s.Preset]
	err := scope.survey(ctx, p)
	if err != nil {
		return plan{}, err
	}
	counted, err := p.count(ctx, scope)
	if err != nil {
		return plan{}, err
	}
	scope.noteClusters(counted)
	err = scope.noteReplicas(ctx, counted)
	if err != nil {
		return plan{}, err
	}
	expression := fmt.Sprintf("%s or 0 * count(%s)", counted.gpus, p.isUp(scope))
	return plan{
		expression: expression,
		start:      scope.census.start,
		longest:    longestPresetQuery,
		readAs:     s.presetInWords(scope) + beforeQuery + expression,
		caveats:    append([]string{p.caveat}, scope.caveats...),
	}, nil
}

func (p preset) notScraped() error {
	return fmt.Errorf("the server has no %s in the window: check the tenant and its retention, and that %s",
		p.series.metricNames(), p.needs)
}

// isUp is the PromQL that has a series while the exporter reports, in the clusters that where names.
func (p preset) isUp(s *scope) string {
	exporter := s.inNamedClusters(p.exporter)
	up := exporter.now()
	if p.reporting != nil {
		up = p.reporting(exporter)
	}
	if !p.runsOnGPUNodes {
		return up
	}
	// A silent exporter is an outage while there are GPU nodes. Without any, the fleet is scaled to zero.
	gpuNodes := s.inNamedClusters(nodeCapacity).with(acceleratorResources).now()
	return fmt.Sprintf("%s or (%s unless on () %s > 0)", up, s.inNamedClusters(nodeInfo).now(), gpuNodes)
}

func (s *scope) inNamedClusters(series selection) selection {
	for _, label := range s.clusters.labels() {
		if s.where[label] != nil {
			series = series.with(oneOf(label, s.where[label]))
		}
	}
	return series
}

const (
	beforePreset = "preset "
	beforeQuery  = "; query "
)

func (s Spec) presetInWords(scope *scope) string {
	text := beforePreset + s.Preset + "; " + presets[s.Preset].counts
	if scope.byType {
		return text + ", by their node's instance type"
	}
	if scope.nodes.tells.instanceType {
		text += ", on nodes of " + strings.Join(scope.pool.InstanceTypes, " or ")
	}
	return text
}

// InBrief cuts a preset's long query from how a series was read. The gate's report does the same.
func InBrief(readAs string) string {
	if !strings.HasPrefix(readAs, beforePreset) {
		return readAs
	}
	brief, _, _ := strings.Cut(readAs, beforeQuery)
	return brief
}
