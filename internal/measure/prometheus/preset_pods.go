package prometheus

import (
	"fmt"
	"slices"
)

// These labels are added to a series to hold the pod's own names, wherever the scrape put those.
const (
	namespaceLabel = "capacity_namespace"
	podLabel       = "capacity_pod"
	containerLabel = "capacity_container"
)

var (
	podRequests  = metrics("kube_pod_container_resource_requests").with(acceleratorResources)
	podPhases    = metrics("kube_pod_status_phase")
	nodeCapacity = metrics("kube_node_status_capacity", "kube_node_status_allocatable")
)

var kubeStateMetrics = preset{
	series:   podRequests,
	exporter: slices.Concat(metrics("kube_node_info"), podRequests),
	needs:    "kube-state-metrics is scraped",
	counts:   "GPUs that scheduled, unfinished pods request",
	caveat: "This counts the GPUs that scheduled pods hold, busy or not. Unless the server has each node's " +
		"instance type and capacity, a time-sliced replica or a MIG slice that is named nvidia.com/gpu counts as a " +
		"whole GPU, which overstates the floor.",
	nodeSources: func(s *scope) []nodeSource {
		return []nodeSource{kubeNodeLabels(s, s.selected.with(`node!=""`), spellings("node")...)}
	},
	count: countRequests,
}

func countRequests(s *scope) (count, error) {
	container := []string{namespaceLabel, podLabel, containerLabel, "resource"}
	c := s.withoutReplicas(container, func(requests selection) string { return heldRequests(s, requests) })
	inPool := s.pool.Accelerators()
	if !s.nodes.tells.instanceType {
		c.gpus = fmt.Sprintf("sum(%s)", s.inGPUs(c.gpus, inPool))
		return c, nil
	}

	// A node can offer more nvidia.com/gpu than it has GPUs, through time-slicing or MIG. So this takes the share
	// of what it offers that is held, and counts that share of the GPUs that its type has.
	inPool.GPUShare = 1
	node := labelList(s.nodes.source.key)
	held := fmt.Sprintf("sum by (%s) (%s)", node, s.inGPUs(c.gpus, inPool))
	advertised := withNode(nodeCapacity.with(`resource="nvidia_com_gpu"`).now())
	offered := fmt.Sprintf("max by (%s) (%s or %s)", node, s.nodes.sizes, advertised)
	c.gpus = fmt.Sprintf("sum(clamp_max(%s / %s, 1) * %s)", held, offered, s.nodes.sizes)
	return c, nil
}

// heldRequests leaves the requests of the pods that are on one of the pool's nodes and have not finished.
func heldRequests(s *scope, requests selection) string {
	// A request and its phase come from one scrape, so they match on their labels as they are. That spares the
	// server from relabelling the many pods that have no GPU.
	asScraped := labelList(s.clusters.labels(), spellings("namespace"), spellings("pod"))
	inPhase := func(requests, phases string) string {
		return fmt.Sprintf("(%s and on (%s) %s == 1)",
			requests, asScraped, podPhases.with(fmt.Sprintf("phase=~%q", phases)).now())
	}
	active := s.nodes.keep(inPhase(scheduled(requests, asScraped), "Pending|Running"))
	finished := inPhase(s.selected.now(), "Succeeded|Failed|Unknown")

	// Where replicas disagree, the one that says that the pod has finished is believed.
	pod := labelList(s.clusters.labels(), []string{namespaceLabel, podLabel})
	held := fmt.Sprintf("(%s unless on (%s) %s)", withPod(active), pod, withPod(finished))
	return firstOf(held, containerLabel, spellings("container")...)
}

// scheduled leaves the requests that name a node.
//
// A scrape may add the exporter's own node to every series, which makes a waiting pod look scheduled. A phase has
// no node of its own, so one that names a node shows this. A pending pod then needs an exported_node.
func scheduled(requests selection, podLabels string) string {
	inDoubt := podPhases.with(`phase="Pending"`, `node!=""`).now() + " == 1"
	return fmt.Sprintf("(%s or (%s unless on (%s) %s))",
		requests.with(`exported_node!=""`).now(), requests.with(`node!=""`).now(), podLabels, inDoubt)
}

func withPod(expression string) string {
	withNamespace := firstOf(expression, namespaceLabel, spellings("namespace")...)
	return firstOf(withNamespace, podLabel, spellings("pod")...)
}
