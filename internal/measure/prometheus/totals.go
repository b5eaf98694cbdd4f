package prometheus

import (
	"fmt"
	"slices"
)

// typeLabel is added to a series to hold its node's instance type, however the node's own label is spelt.
const typeLabel = "capacity_instance_type"

// sumOfNodes adds up a series for each node.
func (s *scope) sumOfNodes(perNode string) string {
	if !s.byType {
		return fmt.Sprintf("sum(%s)", perNode)
	}
	return sumByType(perNode, s.nodes.source.key, s.nodes.types())
}

// sumOfGPUs adds up a series for each UUID, of the GPUs that are present.
func (s *scope) sumOfGPUs(perGPU, present string) string {
	if !s.byType {
		return fmt.Sprintf("sum(%s and on (UUID) %s)", perGPU, present)
	}
	uuid := []string{"UUID"}
	node := s.nodes.source.key
	onNodes := fmt.Sprintf("count by (%s) (%s)", labelList(distinct(slices.Concat(uuid, node))), present)
	withType := fmt.Sprintf("%s * on (%s) group_left (%s) %s", onNodes, labelList(node), typeLabel, s.nodes.types())
	// A GPU that two scrapes put on different nodes still counts once.
	types := fmt.Sprintf("topk by (UUID) (1, 0 * count by (UUID, %s) (%s) + 1)", typeLabel, withType)
	return sumByType(perGPU, uuid, types)
}

func sumByType(amounts string, key []string, types string) string {
	return fmt.Sprintf("sum by (%[1]s) ((%[2]s) * on (%[3]s) group_left (%[1]s) %[4]s)",
		typeLabel, amounts, labelList(key), types)
}

// types is PromQL with a series of 1 for each node, labelled with its type. A name that stands for two has none.
func (p poolNodes) types() string {
	node := labelList(p.source.key)
	withType := firstOf(p.source.keyNodes(p.described().now()), typeLabel, p.source.labels.instanceType...)
	each := fmt.Sprintf("(0 * count by (%s, %s) (%s) + 1)", node, typeLabel, withType)
	return fmt.Sprintf("(%[1]s and on (%[2]s) count by (%[2]s) (%[1]s) == 1)", each, node)
}
