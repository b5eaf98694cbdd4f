package prometheus

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// nodeLabel is added to a series to hold its node's name, wherever the scrape put that.
const nodeLabel = "capacity_node"

var regionOfZone = regexp.MustCompile(`^[a-z-]+[0-9]+`)

// placeLabels are the labels that say what and where a node is.
type placeLabels struct{ instanceType, region, zone, zoneID []string }

// kubernetesLabels spells Kubernetes' own labels, old and new, with each of the prefixes.
func kubernetesLabels(prefixes ...string) placeLabels {
	spell := func(names ...string) (labels []string) {
		for _, prefix := range prefixes {
			for _, name := range names {
				labels = append(labels, prefix+name)
			}
		}
		return labels
	}
	return placeLabels{
		instanceType: spell("node_kubernetes_io_instance_type", "beta_kubernetes_io_instance_type", "instance_type"),
		region:       spell("topology_kubernetes_io_region", "failure_domain_beta_kubernetes_io_region"),
		zone:         spell("topology_kubernetes_io_zone", "failure_domain_beta_kubernetes_io_zone"),
		zoneID:       spell("topology_k8s_aws_zone_id"),
	}
}

func (l placeLabels) all() []string { return slices.Concat(l.instanceType, l.region, l.zone, l.zoneID) }

func (l placeLabels) regionsOf(nodes kinds) []string {
	regions := nodes.values(l.region...)
	for _, zone := range nodes.values(l.zone...) {
		region := regionOfZone.FindString(zone)
		if isAWSRegion(region) {
			regions = append(regions, region)
		}
	}
	return regions
}

// nodeSource is series that describe the nodes, with how to match them to the series that count GPUs.
type nodeSource struct {
	series, gpus selection
	labels       placeLabels
	// key is the labels on which the two match, once keyNodes and keyGPUs have added any that are lacking.
	key               []string
	keyNodes, keyGPUs func(expression string) string
}

// kubeNodeLabels is kube-state-metrics' description of the nodes. The GPUs name their node in one of some labels.
func kubeNodeLabels(s *scope, gpus selection, nodeNames ...string) nodeSource {
	return nodeSource{
		series: metrics("kube_node_labels"),
		gpus:   gpus,
		// Without the prefix, a label would describe the node that kube-state-metrics itself runs on.
		labels:   kubernetesLabels("label_"),
		key:      append(s.clusters.labels(), nodeLabel),
		keyNodes: withNode,
		keyGPUs:  func(expression string) string { return firstOf(expression, nodeLabel, nodeNames...) },
	}
}

func withNode(expression string) string { return firstOf(expression, nodeLabel, spellings("node")...) }

// told is the parts of a pool that the nodes' labels can narrow.
type told struct{ instanceType, region, zone bool }

// poolNodes tells the pool's nodes from the others.
type poolNodes struct {
	source nodeSource
	pool   usage.Pool
	// found is the kinds of node that the selected GPUs were on.
	found kinds
	tells told
	// sizes is PromQL with a series for each of the pool's nodes: its GPUs, or 1 if its type is not told.
	// It is empty if no node needs to be left out.
	sizes string
}

// findNodes takes the first source that tells the instance type, or else one that tells the region or zone.
func (s *scope) findNodes(ctx context.Context, sources []nodeSource) error {
	for _, source := range sources {
		candidate, err := source.describe(ctx, s.census, s.pool)
		if err != nil {
			return err
		}
		if candidate.tells.instanceType || s.nodes.tells == (told{}) {
			s.nodes = candidate
		}
		if s.nodes.tells.instanceType {
			break
		}
	}
	inPool := s.nodes.found.keep(s.nodes.inPool)
	leavesNoneOut := len(inPool) == len(s.nodes.found) && !s.nodes.tells.instanceType && !s.nodes.tells.zone
	if leavesNoneOut {
		return nil
	}
	if len(inPool) == 0 {
		return fmt.Errorf("no GPU in the window is on a node of %s. The nodes' labels say %s: check the pool",
			s.pool.InWords(), words.Some(s.nodes.found.values(s.nodes.source.labels.all()...)))
	}
	s.nodes.sizes = s.nodes.sizesOf(inPool)

	hours, err := s.census.hoursWith(ctx, s.nodes.gpusOnUnknownNodes())
	if hours > 0 {
		s.note(fmt.Sprintf("In %s, some GPUs are on nodes whose labels the server lacks. They are left out.",
			words.Count(hours, "hour")))
	}
	return err
}

func (n nodeSource) describe(ctx context.Context, c census, pool usage.Pool) (poolNodes, error) {
	withGPUs := fmt.Sprintf("%s and on (%s) %s",
		n.keyNodes(n.series.inHour()), labelList(n.key), n.keyGPUs(n.gpus.inHour()))
	found, err := c.kindsBy(ctx, n.labels.all(), withGPUs)

	hasZoneNames := len(found.values(n.labels.zone...)) > 0
	hasZoneIDs := len(found.values(n.labels.zoneID...)) > 0
	tells := told{
		instanceType: len(pool.InstanceTypes) > 0 && len(found.values(n.labels.instanceType...)) > 0,
		region:       pool.Region != "" && len(n.labels.regionsOf(found)) > 0,
		zone: slices.ContainsFunc(pool.Zones, func(zone string) bool {
			if strings.Contains(zone, "-az") {
				return hasZoneIDs
			}
			return hasZoneNames
		}),
	}
	return poolNodes{source: n, pool: pool, found: found, tells: tells}, err
}

func (p poolNodes) inPool(node kind) bool {
	labels := p.source.labels
	types := node.values(labels.instanceType...)
	hasType := len(types) == 1 && slices.Contains(p.pool.InstanceTypes, types[0])
	inOtherRegion := slices.ContainsFunc(labels.regionsOf(kinds{node}), func(region string) bool {
		return region != p.pool.Region
	})
	inZone := slices.ContainsFunc(node.values(slices.Concat(labels.zone, labels.zoneID)...), func(zone string) bool {
		return slices.Contains(p.pool.Zones, zone)
	})
	switch {
	case p.tells.instanceType && !hasType:
		return false
	case p.tells.region && inOtherRegion:
		return false
	case p.tells.zone && !inZone:
		return false
	}
	return true
}

func (p poolNodes) sizesOf(inPool kinds) string {
	var sized []string
	for _, node := range inPool {
		var matchers []string
		for _, label := range p.found.labels() {
			matchers = append(matchers, fmt.Sprintf("%s=%q", label, node[label]))
		}
		size := 1.0
		if p.tells.instanceType {
			size = p.pool.UnitsPerInstance[node.values(p.source.labels.instanceType...)[0]]
		}
		sized = append(sized, fmt.Sprintf("0 * %s + %v", p.source.series.with(matchers...).now(), size))
	}
	// Other nodes get a size of 0, so a name that also stands for a node of another pool does not count.
	sized = append(sized, "0 * "+p.described().now())
	return fmt.Sprintf("(min by (%s) (%s) > 0)", labelList(p.source.key), p.source.keyNodes(union(sized)))
}

// described is the nodes that have the labels by which the pool is told.
func (p poolNodes) described() selection {
	labels := p.source.labels.all()
	if p.tells.instanceType {
		labels = p.source.labels.instanceType
	}
	var nodes selection
	for _, label := range p.found.labels() {
		if slices.Contains(labels, label) {
			nodes = append(nodes, p.source.series.with(label+`!=""`)...)
		}
	}
	return nodes
}

func (p poolNodes) gpusOnUnknownNodes() string {
	return fmt.Sprintf("%s unless on (%s) %s",
		p.source.keyGPUs(p.source.gpus.now()), labelList(p.source.key), p.source.keyNodes(p.described().now()))
}

// keep leaves the series that are on the pool's nodes.
func (p poolNodes) keep(gpus string) string {
	if p.sizes == "" {
		return gpus
	}
	return fmt.Sprintf("(%s and on (%s) %s)", p.source.keyGPUs(gpus), labelList(p.source.key), p.sizes)
}
