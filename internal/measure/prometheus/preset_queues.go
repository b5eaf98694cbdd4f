package prometheus

import (
	"context"
	"errors"
	"fmt"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

const (
	kueueUsage   = "kueue_cluster_queue_resource_usage"
	kaiAllocated = "kai_queue_allocated_gpus"

	// replicaRole is leader, follower or standalone. Older releases of Kueue lack it.
	replicaRole = "replica_role"
	notFollower = replicaRole + `!="follower"`
)

var kueue = preset{
	series:    metrics(kueueUsage).with(acceleratorResources),
	exporter:  metrics(kueueUsage),
	reporting: func(exporter selection) string { return exporter.with(notFollower).now() },
	needs:     "Kueue has metrics.enableClusterQueueResources",
	counts:    "GPU quota that admitted workloads hold",
	caveat: "This counts the GPU quota that admitted workloads hold, by the leader's figures. " +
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

// countQuota never counts a follower, which keeps the figures from when it last led for as long as it runs.
func countQuota(ctx context.Context, s *scope) (count, error) {
	s.found = s.found.keep(func(k kind) bool { return k[replicaRole] != "follower" })
	if len(s.found) == 0 {
		return count{}, errors.New("only Kueue's followers have the selected series, and their figures can be stale: " +
			"check that the leader is scraped")
	}
	leaderless := fmt.Sprintf("%s unless on (%s) %s",
		s.selected.now(), labelList(s.clusters.labels()), metrics(kueueUsage).with(notFollower).now())
	hours, err := s.census.hoursWith(ctx, leaderless)
	if err != nil {
		return count{}, err
	}
	if hours > 0 {
		s.note(fmt.Sprintf("In %s, a cluster has a Kueue follower and no leader. A follower's figures can be stale, "+
			"so they are left out: check that the leader is scraped.", words.Count(hours, "hour")))
	}

	s.selected = s.selected.with(notFollower)
	c := s.withoutReplicas([]string{"cluster_queue", "flavor", "resource"}, selection.now)
	c.gpus = fmt.Sprintf("sum(%s)", s.inGPUs(c.gpus, s.pool.Accelerators()))
	return c, nil
}

func countAllocated(_ context.Context, s *scope) (count, error) {
	c := s.withoutReplicas([]string{"queue_name"}, selection.now)
	c.gpus = fmt.Sprintf("sum(%s)", c.gpus)
	gpuShare := s.pool.Accelerators().GPUShare
	if gpuShare < 1 {
		c.gpus = fmt.Sprintf("%v * %s", gpuShare, c.gpus)
	}
	return c, nil
}
