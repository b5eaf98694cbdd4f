package prometheus

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// These labels are added to a series to hold the pod's own names, wherever the scrape put those.
const (
	namespaceLabel = "capacity_namespace"
	podLabel       = "capacity_pod"
	containerLabel = "capacity_container"
)

var (
	podRequests = metrics("kube_pod_container_resource_requests").with(acceleratorResources)
	nodeInfo    = metrics("kube_node_info")
	podPhases   = metrics("kube_pod_status_phase")
)

var kubeStateMetrics = preset{
	series:   podRequests,
	exporter: slices.Concat(nodeInfo, podRequests),
	needs:    "kube-state-metrics is scraped",
	counts:   "GPUs that scheduled, unfinished pods request",
	caveat: "This counts the GPUs that scheduled pods hold, busy or not. Unless the server has each node's " +
		"instance type and capacity, a time-sliced replica counts as all that it shares, and a MIG slice that is " +
		"named nvidia.com/gpu as a whole GPU, which overstates the floor.",
	nodeSources: func(s *scope) []nodeSource {
		inUse := activeRequests(s, s.selected)
		return []nodeSource{kubeNodeLabels(s, s.selected.with(`node!=""`), inUse, spellings("node")...)}
	},
	count: countRequests,
}

func countRequests(ctx context.Context, s *scope) (count, error) {
	err := checkPhases(ctx, s)
	if err != nil {
		return count{}, err
	}
	container := []string{namespaceLabel, podLabel, containerLabel, "resource"}
	c := s.withoutReplicas(container, func(requests selection) string { return heldRequests(s, requests) })
	// A finished pod cancels a running one of its name, so finished pods are compared too.
	c.candidates = withContainer(withPod(s.selected.now()))
	if !s.nodes.tells.instanceType {
		c.gpus = fmt.Sprintf("sum(%s)", s.inGPUs(c.gpus, s.pool.Accelerators()))
		return c, nil
	}
	c.gpus, err = sharesOfNodes(ctx, s, c.gpus)
	return c, err
}

// checkPhases explains a count that is low because a request with no phase never counts.
func checkPhases(ctx context.Context, s *scope) error {
	withoutPhase := fmt.Sprintf("%s unless on (%s) %s", s.selected.now(), podAsScraped(s), podPhases.now())
	hoursWithout, err := s.census.hoursWith(ctx, withoutPhase)
	if err != nil || hoursWithout == 0 {
		return err
	}
	hoursWithAny, err := s.census.hoursWith(ctx, podPhases.now())
	if err != nil {
		return err
	}
	if hoursWithAny == 0 {
		return errors.New("the server has no kube_pod_status_phase in the window, which tells running pods from " +
			"finished ones: check that kube-state-metrics exports it, and that the scrape keeps it")
	}
	s.note(fmt.Sprintf("In %s, some pods have no kube_pod_status_phase. They are left out.",
		words.Count(hoursWithout, "hour")))
	return nil
}

// heldRequests leaves the requests of the pods that are on one of the pool's nodes and have not finished.
func heldRequests(s *scope, requests selection) string {
	active := s.nodes.keep(activeRequests(s, requests))
	finished := inPhase(s, s.selected.now(), "Succeeded|Failed|Unknown")

	// Where replicas disagree, the one that says that the pod has finished is believed.
	pod := labelList(s.clusters.labels(), []string{namespaceLabel, podLabel})
	return withContainer(fmt.Sprintf("(%s unless on (%s) %s)", withPod(active), pod, withPod(finished)))
}

func activeRequests(s *scope, requests selection) string {
	return inPhase(s, scheduled(requests, podAsScraped(s)), "Pending|Running")
}

func inPhase(s *scope, requests, phases string) string {
	return fmt.Sprintf("(%s and on (%s) %s == 1)",
		requests, podAsScraped(s), podPhases.with(fmt.Sprintf("phase=~%q", phases)).now())
}

// podAsScraped is the labels on which a request matches its phase. The two come from one scrape, so they match as
// they are. That spares the server from relabelling the many pods that have no GPU.
func podAsScraped(s *scope) string {
	return labelList(s.clusters.labels(), spellings("namespace"), spellings("pod"))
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

func withContainer(expression string) string {
	return firstOf(expression, containerLabel, spellings("container")...)
}

func withPod(expression string) string {
	withNamespace := firstOf(expression, namespaceLabel, spellings("namespace")...)
	return firstOf(withNamespace, podLabel, spellings("pod")...)
}
