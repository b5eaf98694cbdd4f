package prometheus

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/prometheus/common/model"
)

// DefaultClusterLabel tells clusters apart unless the user names other labels.
const DefaultClusterLabel = "cluster"

// clusters is the labels that the user says tell clusters apart. Series that differ in any other are taken for
// replicas: the data cannot tell the two apart, and adding up replicas would double the floor.
type clusters []string

func (c clusters) labels() []string {
	if len(c) == 0 {
		return []string{DefaultClusterLabel}
	}
	return distinct(c)
}

func (c clusters) check(found kinds) error {
	for _, label := range c {
		if len(found.values(label)) == 0 {
			return fmt.Errorf("no selected series has the label %s: check cluster_labels", label)
		}
	}
	return nil
}

// count is a preset's PromQL.
type count struct {
	gpus string
	// candidates are the series before replicas are dropped. Those with the same identity are replicas.
	candidates string
	identity   []string
}

// withoutReplicas leaves the lowest series of each thing in each cluster. Its gpus are yet to be added up.
func (s *scope) withoutReplicas(thing []string, candidatesIn func(selection) string) count {
	identity := slices.Concat(s.clusters.labels(), thing)
	candidates := candidatesIn(s.selected)

	named := s.found.keep(func(k kind) bool { return k[DefaultClusterLabel] != "" })
	onlySomeAreNamed := len(named) > 0 && len(named) < len(s.found)
	if len(s.clusters) == 0 && onlySomeAreNamed {
		// One cluster may be scraped twice, and have its name added only once.
		candidates = fmt.Sprintf("%s or on (%s) %s",
			candidatesIn(s.selected.with(DefaultClusterLabel+`!=""`)), labelList(thing),
			candidatesIn(s.selected.with(DefaultClusterLabel+`=""`)))
		s.note("A series with no cluster label is taken for a replica of one that has it. " +
			"If it is another cluster, set cluster_labels to cluster.")
	}
	return count{
		gpus:       fmt.Sprintf("bottomk by (%s) (1, %s)", labelList(identity), candidates),
		candidates: candidates,
		identity:   identity,
	}
}

// noteReplicas names the labels in which series that counted once differ, since one may tell clusters apart.
func (s *scope) noteReplicas(ctx context.Context, c count) error {
	if c.candidates == "" {
		return nil
	}
	// A few things in each hour are enough to show the labels.
	repeated := fmt.Sprintf("(%[1]s) and on (%[2]s) topk(20, count by (%[2]s) (%[1]s) > 1)",
		c.candidates, labelList(c.identity))
	matrix, err := s.census.ask(ctx, repeated)
	if err != nil {
		return err
	}
	labels := slices.DeleteFunc(differingLabels(matrix, c.identity), func(label string) bool {
		return strings.Contains(label, "replica") || strings.HasPrefix(label, "capacity_")
	})
	if len(labels) > 0 {
		s.note(fmt.Sprintf("Series that differ in %s are taken for replicas, and the lowest counts. "+
			"If one of these labels tells clusters apart, the floor is too low: name it in cluster_labels.",
			strings.Join(labels, ", ")))
	}
	return nil
}

// differingLabels compares the series that have the same identity at the same time.
func differingLabels(matrix model.Matrix, identity []string) []string {
	type moment struct {
		identity string
		at       model.Time
	}
	firstAt := map[moment]kind{}
	differs := map[string]bool{}
	for _, series := range matrix {
		this := kindOf(series.Metric)
		var values []string
		for _, label := range identity {
			values = append(values, this[label])
		}
		key := fmt.Sprintf("%q", values)
		for _, point := range series.Values {
			first, seen := firstAt[moment{key, point.Timestamp}]
			if !seen {
				firstAt[moment{key, point.Timestamp}] = this
				continue
			}
			// A pod's UID is unique across clusters, so the same one leaves no doubt.
			isSamePod := this["uid"] != "" && this["uid"] == first["uid"]
			for _, label := range (kinds{first, this}).labels() {
				if !isSamePod && this[label] != first[label] {
					differs[label] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(differs))
}
