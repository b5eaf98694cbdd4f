package prometheus

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// nodeLabel is added to a series to hold its node's name, wherever the scrape put that.
const nodeLabel = "capacity_node"

// nodeSource is series that describe the nodes, with how to match them to the series that count GPUs.
type nodeSource struct {
	series, gpus selection
	// inUse is PromQL for those of the GPUs that would count if their node were in the pool.
	inUse  string
	labels placeLabels
	// key is the labels on which the two match, once keyNodes and keyGPUs have added any that are lacking.
	key               []string
	keyNodes, keyGPUs func(expression string) string
}

// kubeNodeLabels is kube-state-metrics' description of the nodes. The GPUs name their node in one of some labels.
func kubeNodeLabels(s *scope, gpus selection, inUse string, nodeNames ...string) nodeSource {
	return nodeSource{
		series: metrics("kube_node_labels"),
		gpus:   gpus,
		inUse:  inUse,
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
		if len(candidate.found) == 0 {
			s.mismatch, err = source.whyNoMatch(ctx, s.census)
			if err != nil {
				return err
			}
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
		return fmt.Errorf("no GPU in the window is on a node of %s. The nodes' labels say %s: check the pool, "+
			"and name any Local Zone in zones",
			s.pool.InWords(), words.Some(s.nodes.found.values(s.nodes.source.labels.all()...)))
	}
	s.nodes.sizes = s.nodes.sizesOf(inPool)
	return s.noteNodesLeftOut(ctx)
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
	inOtherRegion := slices.ContainsFunc(p.source.labels.regionsOf(kinds{node}), func(region string) bool {
		return region != p.pool.Region
	})
	switch {
	case !p.hasType(node), p.lacksPlace(node), p.inUnnamedLocalZone(node):
		return false
	case p.tells.region && inOtherRegion:
		return false
	case p.tells.zone && !p.inNamedZone(node):
		return false
	}
	return true
}

// hasType is true of every node if the labels do not tell types.
func (p poolNodes) hasType(node kind) bool {
	if !p.tells.instanceType {
		return true
	}
	types := node.values(p.source.labels.instanceType...)
	return len(types) == 1 && slices.Contains(p.pool.InstanceTypes, types[0])
}

func (p poolNodes) inNamedZone(node kind) bool {
	return slices.ContainsFunc(node.values(p.source.labels.zones()...), func(zone string) bool {
		return slices.Contains(p.pool.Zones, zone)
	})
}

// lacksPlace is true of a node that does not say where it is, though others do. It could be anywhere.
func (p poolNodes) lacksPlace(node kind) bool {
	if p.tells.zone {
		return len(node.values(p.source.labels.zones()...)) == 0
	}
	return p.tells.region && len(p.source.labels.regionsOf(kinds{node})) == 0
}

// inUnnamedLocalZone is true of a node whose demand no capacity in the region itself could serve.
func (p poolNodes) inUnnamedLocalZone(node kind) bool {
	isLocal := slices.ContainsFunc(node.values(p.source.labels.zones()...), localZone.MatchString)
	return isLocal && !p.inNamedZone(node)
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
	found := slices.DeleteFunc(p.found.labels(), func(label string) bool { return !slices.Contains(labels, label) })
	return p.source.series.withAny(found)
}

func (p poolNodes) gpusOnUnknownNodes() string {
	return fmt.Sprintf("%s unless on (%s) %s",
		p.source.keyGPUs(p.source.inUse), labelList(p.source.key), p.source.keyNodes(p.described().now()))
}

// keep leaves the series that are on the pool's nodes.
func (p poolNodes) keep(gpus string) string {
	if p.sizes == "" {
		return gpus
	}
	return fmt.Sprintf("(%s and on (%s) %s)", p.source.keyGPUs(gpus), labelList(p.source.key), p.sizes)
}
