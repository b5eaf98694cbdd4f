package prometheus

import (
	"context"
	"fmt"
)

const (
	// formLabel is added to tell MIG slices from other GPUs, and splitLabel to tell two splits of a node apart.
	formLabel  = "capacity_form"
	splitLabel = "capacity_split"

	migResources = "nvidia.com.mig.*"
)

var nodeCapacity = metrics("kube_node_status_capacity", "kube_node_status_allocatable")

// sharesOfNodes adds up requests as shares of their nodes.
//
// A node can offer more GPUs than it has, through time-slicing or MIG. So this takes the share of what it offers
// that is held, and counts that share of the GPUs that its type has.
func sharesOfNodes(ctx context.Context, s *scope, requests string) (string, error) {
	inPool := s.pool.Accelerators()
	inPool.GPUShare = 1
	held := s.inGPUs(requests, inPool)

	node := labelList(s.nodes.source.key)
	size := s.nodes.sizes
	whole := withNode(nodeCapacity.with(`resource="nvidia_com_gpu"`).now())
	offered := fmt.Sprintf("max by (%s) (%s or %s)", node, size, whole)
	perNode := fmt.Sprintf("clamp_max(sum by (%s) (%s) / %s, 1) * %s", node, held, offered, size)

	migCapacity := nodeCapacity.with(fmt.Sprintf("resource=~%q", migResources))
	profiles, err := s.census.kindsBy(ctx, []string{"resource"}, migCapacity.inHour())
	if err != nil {
		return "", err
	}
	if len(profiles) == 0 {
		return s.sumOfNodes(perNode), nil
	}
	perProfile := fmt.Sprintf("max by (%s, resource) (%s)", node, withNode(migCapacity.now()))
	slicesInGPUs := weighted(perProfile, "resource", gpusPerResource(profiles, inPool))
	mig := migNodes{
		node:   node,
		size:   size,
		whole:  fmt.Sprintf("max by (%s) (%s or 0 * %s)", node, whole, size),
		sliced: fmt.Sprintf("(sum by (%s) (%s) > 0)", node, slicesInGPUs),
	}
	return s.sumOfNodes(fmt.Sprintf("min by (%s) (%s or %s)", node, perNode, mig.heldInEachSplit(held))), nil
}

// migNodes is PromQL for each node that offers MIG slices: the GPUs that it has, and those that it offers whole
// and sliced.
type migNodes struct{ node, size, whole, sliced string }

// heldInEachSplit counts a node twice, since no series says how many of its GPUs are cut into slices: once with
// the most that could be, and once with the fewest. The truth is between the two, so the caller takes the lower.
func (m migNodes) heldInEachSplit(held string) string {
	// Sevenths do not add up exactly, and an error in the last digit must not round up to another GPU.
	filled := fmt.Sprintf("ceil(%s - 0.001)", m.sliced)
	// A form that is offered at all has at least one GPU.
	most := lowerOf(filled, fmt.Sprintf("(%s - clamp_max(%s, 1))", m.size, m.whole))
	fewest := lowerOf(filled, fmt.Sprintf("clamp_min(%s - %s, 1)", m.size, m.whole))
	slicedGPUs := union([]string{labelled(most, splitLabel, "most"), labelled(fewest, splitLabel, "fewest")})
	wholeGPUs := fmt.Sprintf("(%s - on (%s) group_right () %s)", m.size, m.node, slicedGPUs)

	// worth is the part of a real GPU behind each one that is offered.
	worth := func(gpus, offered string) string {
		return fmt.Sprintf("clamp_max(%s / on (%s) group_left () (%s > 0), 1)", gpus, m.node, offered)
	}
	worths := union([]string{labelled(worth(slicedGPUs, m.sliced), formLabel, "mig"), worth(wholeGPUs, m.whole)})

	withForm := fmt.Sprintf(`label_replace(%s, %q, "mig", "resource", %q)`, held, formLabel, migResources)
	return fmt.Sprintf("sum by (%[1]s, %[2]s) (sum by (%[1]s, %[3]s) (%[4]s) * on (%[1]s, %[3]s) group_right () %[5]s)",
		m.node, splitLabel, formLabel, withForm, worths)
}
