package sandbox

import (
	"maps"
	"slices"
	"time"
)

// Metric is a series of samples. CloudWatch serves it by its namespace. Capacity Manager serves those of the namespace
// "capacity-manager", whose names and dimensions are its own, and whose samples are running instances.
type Metric struct {
	Namespace  string            `json:"namespace"`
	Name       string            `json:"name"`
	Dimensions map[string]string `json:"dimensions"`
	// Samples are pairs of Unix seconds and a value.
	Samples [][2]float64 `json:"samples"`
	// Status, if set, is what CloudWatch says in place of Complete.
	Status string `json:"status,omitempty"`
}

// Publish adds metrics, which every account and region sees.
func (s *Sandbox) Publish(metrics ...Metric) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.metrics = append(s.metrics, metrics...)
}

func (s *Sandbox) metricsIn(c *call) []Metric {
	return slices.Concat(s.metrics, s.estateOf(c.Account, c.Region).metrics)
}

type statistics struct{ least, most, sum, count float64 }

// summarize gives the periods that have samples, oldest first.
func (m Metric) summarize(start, end time.Time, period int64) ([]int64, map[int64]statistics) {
	periods := map[int64]statistics{}
	for _, sample := range m.Samples {
		at := int64(sample[0])
		if at < start.Unix() || at >= end.Unix() {
			continue
		}
		at -= (at - start.Unix()) % period
		sofar, seen := periods[at]
		if !seen {
			sofar.least, sofar.most = sample[1], sample[1]
		}
		periods[at] = statistics{min(sofar.least, sample[1]), max(sofar.most, sample[1]), sofar.sum + sample[1], sofar.count + 1}
	}
	return slices.Sorted(maps.Keys(periods)), periods
}
