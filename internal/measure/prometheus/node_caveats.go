package prometheus

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// noteNodesLeftOut tells of the nodes that a user may have expected in the pool.
func (s *scope) noteNodesLeftOut(ctx context.Context) error {
	ofType := s.nodes.found.keep(s.nodes.hasType)
	if slices.ContainsFunc(ofType, s.nodes.lacksPlace) {
		s.note("Some nodes have no label for their region or zone, though others do. Their GPUs are left out.")
	}
	local := ofType.keep(s.nodes.inUnnamedLocalZone).values(s.nodes.source.labels.zones()...)
	if len(local) > 0 {
		s.note(fmt.Sprintf("A Local Zone counts only if zones names it. These are left out: %s.", words.Some(local)))
	}
	hours, err := s.census.hoursWith(ctx, s.nodes.gpusOnUnknownNodes())
	if hours > 0 {
		s.note(fmt.Sprintf("In %s, some GPUs are on nodes whose labels the server lacks. They are left out.",
			words.Count(hours, "hour")))
	}
	return err
}

// noteSpotNodes looks in every source, since the one that tells the pool may not say how a node is bought.
func (s *scope) noteSpotNodes(ctx context.Context, sources []nodeSource) error {
	for _, source := range sources {
		var spot selection
		for _, label := range source.labels.purchase {
			spot = append(spot, source.series.with(label+`=~"(?i)spot"`)...)
		}
		onSpot := fmt.Sprintf("%s and on (%s) %s",
			source.keyGPUs(s.nodes.keep(source.gpus.now())), labelList(source.key), source.keyNodes(spot.now()))
		hours, err := s.census.hoursWith(ctx, onSpot)
		if err != nil {
			return err
		}
		if hours > 0 {
			s.note(fmt.Sprintf("In %s, some GPUs that count are on Spot nodes. No commitment covers Spot, "+
				"so the floor is too high unless that work moves to On-Demand.", words.Count(hours, "hour")))
			return nil
		}
	}
	return nil
}

// whyNoMatch shows both sides of a match that found nothing. It is empty if no node has labels to match.
func (n nodeSource) whyNoMatch(ctx context.Context, c census) (string, error) {
	keysOf := func(expression string) (kinds, error) {
		return c.sample(ctx, fmt.Sprintf("count by (%s) (%s)", labelList(n.key), expression))
	}
	nodes, err := keysOf(n.keyNodes(n.series.withAny(n.labels.all()).inHour()))
	if err != nil || len(nodes) == 0 {
		return "", err
	}
	gpus, err := keysOf(n.keyGPUs(n.gpus.inHour()))
	if err != nil || len(gpus) == 0 {
		return "", err
	}
	return fmt.Sprintf("The nodes have labels, but no GPU's host name and cluster label match a node's: "+
		"a GPU has %s, and %s has %s. Relabel them to agree.",
		n.keyInWords(gpus[0]), n.series.metricNames(), n.keyInWords(nodes[0])), nil
}

func (n nodeSource) keyInWords(k kind) string {
	var pairs []string
	for _, label := range n.key {
		name := label
		if label == nodeLabel {
			name = "node"
		}
		pairs = append(pairs, fmt.Sprintf("%s=%q", name, k[label]))
	}
	return strings.Join(pairs, " ")
}
