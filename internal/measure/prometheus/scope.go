package prometheus

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// These labels hint that a server has several pools, where nothing gives the instance type.
var poolHints = []string{"flavor", "modelName"}

// scope is what a preset counts on one server: the series that where and the pool leave.
type scope struct {
	census   census
	pool     usage.Pool
	where    where
	clusters clusters
	// byType asks for a series for each of the pool's instance types, and not for their sum.
	byType bool

	selected selection
	// found is the kinds of series in selected.
	found kinds
	// nodes is how the pool's nodes are told from others. It is the zero value where the server cannot tell.
	nodes poolNodes
	// mismatch says why the nodes' labels, if there are any, could not be matched to the GPUs.
	mismatch string
	caveats  []string
}

// survey fits a preset to the series that the server has. A selection that matches none is an error.
func (s *scope) survey(ctx context.Context, p preset) error {
	start, err := s.census.firstHour(ctx, p.exporter)
	if err != nil {
		return err
	}
	if start.IsZero() {
		return p.notScraped()
	}
	if p.runsOnGPUNodes {
		// The fleet may have been scaled to zero until then, and those hours are its floor.
		start, err = s.census.firstHour(ctx, slices.Concat(p.exporter, s.inNamedClusters(nodeInfo)))
		if err != nil {
			return err
		}
	}
	s.census.start = start

	err = s.applyWhere(ctx, p.series)
	if err != nil {
		return err
	}
	err = cmp.Or(s.clusters.check(s.found), s.dropOtherRegions(), s.dropOtherResources())
	if err != nil {
		return err
	}
	var sources []nodeSource
	if p.nodeSources != nil {
		sources = p.nodeSources(s)
	}
	err = s.findNodes(ctx, sources)
	if err != nil {
		return err
	}
	s.dropUntoldRegions()
	s.noteWhatIsUntold()
	s.noteMixedNeuronCores()
	return s.noteSpotNodes(ctx, sources)
}

func (s *scope) applyWhere(ctx context.Context, series selection) (err error) {
	labels := []string{"resource", "region", migProfile, migInstance, replicaRole}
	labels = slices.Concat(labels, poolHints, s.clusters.labels())
	for label := range s.where {
		labels = append(labels, spellings(label)...)
	}
	s.selected = s.where.narrow(series)
	s.found, err = s.census.kindsBy(ctx, labels, s.selected.inHour())
	if err != nil {
		return err
	}
	if len(s.found) == 0 {
		return s.where.whyNoMatch(ctx, s.census, series)
	}
	s.caveats, err = s.where.caveats(ctx, s.census, series, s.found)
	return err
}

func isAWSRegion(name string) bool { return slices.Contains(catalog.Regions["aws"], name) }

// dropOtherRegions goes by the label that a store of several regions adds. A value such as "emea" says nothing.
func (s *scope) dropOtherRegions() error {
	if s.pool.Region == "" || s.where["region"] != nil {
		return nil
	}
	others := slices.DeleteFunc(s.found.values("region"), func(region string) bool {
		return region == s.pool.Region || !isAWSRegion(region)
	})
	if len(others) == 0 {
		return nil
	}
	s.selected = s.selected.with(noneOf("region", others))
	s.found = s.found.keep(func(k kind) bool { return !slices.Contains(others, k["region"]) })
	if len(s.found) == 0 {
		return fmt.Errorf(
			"no series is in %s. Their label region is %s: check the pool's region, or name theirs in where",
			s.pool.Region, words.Some(others))
	}
	s.note(fmt.Sprintf("Series whose region is %s are left out.", words.Some(others)))
	return nil
}

// dropUntoldRegions leaves out the series that do not name the pool's region, where others do and no node tells.
func (s *scope) dropUntoldRegions() {
	if s.pool.Region == "" || s.where["region"] != nil || s.nodes.tells.region {
		return
	}
	named := s.found.keep(func(k kind) bool { return k["region"] == s.pool.Region })
	onlySomeAreNamed := len(named) > 0 && len(named) < len(s.found)
	if !onlySomeAreNamed {
		return
	}
	s.selected = s.selected.with(oneOf("region", []string{s.pool.Region}))
	s.found = named
	s.note(fmt.Sprintf("Some series have the region label %s, and others name no AWS region. "+
		"The others could be anywhere, so they are left out.", s.pool.Region))
}

// dropOtherResources keeps Neuron devices out of a pool of GPUs, and the other way round.
func (s *scope) dropOtherResources() error {
	inPool := s.pool.Accelerators()
	others := slices.DeleteFunc(s.found.values("resource"), func(resource string) bool {
		return inPool.GPUsIn(resource) > 0
	})
	if len(others) == 0 {
		return nil
	}
	s.selected = s.selected.with(noneOf("resource", others))
	s.found = s.found.keep(func(k kind) bool { return !slices.Contains(others, k["resource"]) })
	if len(s.found) == 0 {
		return fmt.Errorf("the only resources are %s, which are of another pool than %s, or of unknown size: "+
			"check the instance types, or write a query", words.Some(others), s.pool.InWords())
	}
	s.note(fmt.Sprintf("Resources of another pool, or of unknown size, are left out: %s.", words.Some(others)))
	return nil
}

// inGPUs turns amounts of the resources that were found into GPUs.
func (s *scope) inGPUs(expression string, inPool usage.Accelerators) string {
	return weighted(expression, "resource", gpusPerResource(s.found, inPool))
}

func gpusPerResource(found kinds, inPool usage.Accelerators) map[string]float64 {
	weights := map[string]float64{}
	for _, resource := range found.values("resource") {
		weights[resource] = inPool.GPUsIn(resource)
	}
	return weights
}

// noteMixedNeuronCores says that the cores of all the pool's types are divided by one number.
func (s *scope) noteMixedNeuronCores() {
	most := s.pool.Accelerators().NeuronCores
	countsCores := slices.ContainsFunc(s.found.values("resource"), func(resource string) bool {
		return strings.HasSuffix(resource, "neuroncore")
	})
	someHaveFewer := slices.ContainsFunc(s.pool.InstanceTypes, func(instanceType string) bool {
		return catalog.NeuronCoresInADevice([]string{instanceType}) < most
	})
	if countsCores && someHaveFewer {
		s.note(fmt.Sprintf("Every Neuron core counts as 1/%v of a device, though some of the pool's types have fewer "+
			"in a device. The floor may be too low: measure each type by itself.", most))
	}
}

// noteWhatIsUntold says which parts of the pool no label could narrow, since other pools may then be in the floor.
func (s *scope) noteWhatIsUntold() {
	var untold []string
	if !s.nodes.tells.instanceType {
		untold = append(untold, "instance type")
	}
	regionIsTold := s.nodes.tells.region || slices.Contains(s.found.values("region"), s.pool.Region)
	if s.pool.Region != "" && !regionIsTold {
		untold = append(untold, "region")
	}
	if len(s.pool.Zones) > 0 && !s.nodes.tells.zone {
		untold = append(untold, "zone")
	}
	if len(untold) == 0 {
		return
	}
	anyPlace := fmt.Sprintf("a GPU counts whatever its %s.", strings.Join(untold, " or "))
	switch {
	case s.mismatch != "":
		s.note(s.mismatch + " Until then " + anyPlace + " If there are other pools, the floor is too high.")
	case len(s.where) > 0:
		s.note("Within what where selects, " + anyPlace + " If that includes other pools, the floor is too high.")
	default:
		s.note("No node label narrows this to the pool, so " + anyPlace +
			" If there are other pools, the floor is too high: narrow it with where.")
	}
	for _, label := range poolHints {
		values := s.found.values(label)
		if len(values) > 1 && !s.nodes.tells.instanceType {
			s.note(fmt.Sprintf("These values of %s are added up: %s.", label, words.Some(values)))
		}
	}
}

func (s *scope) note(caveat string) { s.caveats = append(s.caveats, caveat) }
