package prometheus

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/prometheus/common/model"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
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

// noteClusters names the clusters that are added up, since one cluster under two names counts twice.
func (s *scope) noteClusters(c count) {
	var names []string
	for _, k := range s.found {
		var values []string
		for _, label := range s.clusters.labels() {
			values = append(values, cmp.Or(k[label], "(none)"))
		}
		// Unless the user names the labels, a series with none is taken for a replica.
		isCluster := len(s.clusters) > 0 || k[DefaultClusterLabel] != ""
		if isCluster {
			names = append(names, strings.Join(values, "/"))
		}
	}
	names = distinct(names)
	if len(names) < 2 {
		return
	}
	caveat := fmt.Sprintf("The pool's GPUs in these clusters are added up: %s.", words.Some(names))
	countsByCluster := len(c.identity) > 0
	if countsByCluster {
		caveat += " If two are names of one cluster, the floor is too high: keep one with where."
	}
	s.note(caveat)
}

// noteReplicas names the labels in which series that counted once differ, since one may tell clusters apart.
func (s *scope) noteReplicas(ctx context.Context, c count) error {
	ofCounts, err := s.labelsOfReplicas(ctx, c.candidates, c.identity)
	if err != nil {
		return err
	}
	ofNodes, err := s.labelsOfNamesakeNodes(ctx)
	if err != nil {
		return err
	}
	labels := distinct(slices.Concat(ofCounts, ofNodes))
	if len(labels) > 0 {
		s.note(fmt.Sprintf("Series that differ in %s are taken for replicas, and the lowest counts. "+
			"If one of these labels tells clusters apart, the floor may be too low: name it in cluster_labels.",
			strings.Join(labels, ", ")))
	}
	return nil
}

// labelsOfNamesakeNodes compares nodes of one name, which count as one node even if they are in two clusters.
func (s *scope) labelsOfNamesakeNodes(ctx context.Context) ([]string, error) {
	source := s.nodes.source
	matchesByName := s.nodes.sizes != "" && slices.Contains(source.key, nodeLabel)
	if !matchesByName {
		return nil, nil
	}
	withGPUs := fmt.Sprintf("%s and on (%s) %s",
		source.keyNodes(source.series.now()), labelList(source.key), source.keyGPUs(source.gpus.now()))
	labels, err := s.labelsOfReplicas(ctx, withGPUs, source.key)
	return slices.DeleteFunc(labels, func(label string) bool {
		describesNode := strings.HasPrefix(label, "label_")
		describesExporter := label == "instance" || slices.Contains(movedLabels, strings.TrimPrefix(label, "exported_"))
		return describesNode || describesExporter
	}), err
}

func (s *scope) labelsOfReplicas(ctx context.Context, candidates string, identity []string) ([]string, error) {
	if candidates == "" {
		return nil, nil
	}
	// A few things in each hour are enough to show the labels.
	repeated := fmt.Sprintf("(%[1]s) and on (%[2]s) topk(20, count by (%[2]s) (%[1]s) > 1)",
		candidates, labelList(identity))
	matrix, err := s.census.ask(ctx, repeated)
	return slices.DeleteFunc(differingLabels(matrix, identity), func(label string) bool {
		return strings.Contains(label, "replica") || strings.HasPrefix(label, "capacity_")
	}), err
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
			// A pod's UID is unique across clusters, so the same one on the same node leaves no doubt.
			hasSameUID := this["uid"] != "" && this["uid"] == first["uid"]
			isSamePod := hasSameUID && this.valueOf("node") == first.valueOf("node")
			for _, label := range (kinds{first, this}).labels() {
				if !isSamePod && this[label] != first[label] {
					differs[label] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(differs))
}
