package prometheus

import (
	"fmt"
	"maps"
)

const (
	kueueUsage   = "kueue_cluster_queue_resource_usage"
	kaiAllocated = "kai_queue_allocated_gpus"
)

var kueue = preset{
	series:   metrics(kueueUsage).with(acceleratorResources),
	exporter: metrics(kueueUsage),
	needs:    "Kueue has metrics.enableClusterQueueResources",
	counts:   "GPU quota that admitted workloads hold",
	caveat: "This counts the GPU quota that admitted workloads hold, by the leader's figures where there is one. " +
		"A time-sliced replica or a MIG slice that is named nvidia.com/gpu counts as a whole GPU, " +
		"which overstates the floor.",
	count: countQuota,
}

var kai = preset{
	series:   metrics(kaiAllocated),
	exporter: metrics(kaiAllocated),
	needs:    "KAI's metrics have the prefix kai",
	counts:   "GPUs allocated to the queues named",
	caveat:   "This adds up the queues named. If one is another's parent, their GPUs count twice.",
	count:    countAllocated,
}

func countQuota(s *scope) (count, error) {
	// A leader that lacks a queue still counts, since the queue may be one that only a stale follower remembers.
	ofAnyQueue := maps.Clone(s.where)
	for _, label := range []string{"cluster_queue", "cohort", "flavor", "resource"} {
		delete(ofAnyQueue, label)
	}
	anyLeader := ofAnyQueue.narrow(metrics(kueueUsage)).with(`replica_role!="follower"`).now()

	// A follower's figures can be stale, so they count only while its cluster shows no leader.
	fromLeader := func(series selection) string {
		cluster := labelList(s.clusters.labels())
		leader := series.with(`replica_role!="follower"`).now()
		return fmt.Sprintf("(%s or (%s unless on (%s) %s))", leader, series.now(), cluster, anyLeader)
	}
	c := s.withoutReplicas([]string{"cluster_queue", "flavor", "resource"}, fromLeader)
	c.gpus = fmt.Sprintf("sum(%s)", s.inGPUs(c.gpus, s.pool.Accelerators()))
	return c, nil
}

func countAllocated(s *scope) (count, error) {
	c := s.withoutReplicas([]string{"queue_name"}, selection.now)
	c.gpus = fmt.Sprintf("sum(%s)", c.gpus)
	gpuShare := s.pool.Accelerators().GPUShare
	if gpuShare < 1 {
		c.gpus = fmt.Sprintf("%v * %s", gpuShare, c.gpus)
	}
	return c, nil
}
