package file

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

// typesByModel are the instance types that a model of GPU stands for without doubt: those that are the only one with
// their model, among the types asked for or else in the catalog.
func (a *allPools) typesByModel(s *sheet) ([]string, error) {
	switch {
	case s.gpuType == none && !s.fromSlurm:
		return nil, errNoTypes
	case len(a.whole.spec.GPUTypes) > 0:
		return nil, errors.New("the file names models of GPU and no instance types, so gpu_types would count the " +
			"same GPUs for every pool: leave it out, and name an instance type for each model")
	}
	candidates := a.within.InstanceTypes
	if len(candidates) == 0 {
		candidates = slices.Sorted(maps.Keys(catalog.Shapes()))
	}
	ofModel := map[string][]string{}
	for _, instanceType := range candidates {
		model := catalog.ModelOf(instanceType)
		ofModel[model] = appendNew(ofModel[model], instanceType)
	}
	var types []string
	for _, model := range slices.Sorted(maps.Keys(ofModel)) {
		if model != "" && len(ofModel[model]) == 1 {
			types = append(types, ofModel[model][0])
		}
	}
	if len(types) == 0 {
		return nil, fmt.Errorf("the file names no instance types, and no model of GPU tells %s from the others: "+
			"name one instance type for each model", words.Some(candidates))
	}
	return types, nil
}

func (t gpuType) hasModel() bool { return t.model != "" }

// lacksItsModel is true of a pool that was only a candidate, since no row names its model.
func (p *onePool) lacksItsModel() bool {
	model := catalog.ModelOf(p.InstanceTypes[0])
	return !p.isNamed && !p.outcome.gpuTypes.saw(func(t gpuType) bool { return t.model == model })
}

// modelCaveats names the types of GPU that no pool counted, in some region.
func (a *allPools) modelCaveats() []string {
	type placed struct{ region, name string }
	seen, counted := map[placed]gpuType{}, map[placed]bool{}
	for _, pool := range a.found {
		if pool.isNamed {
			continue
		}
		isKept := !pool.lacksItsModel()
		for _, kind := range pool.outcome.gpuTypes.seen {
			key := placed{region: pool.Region, name: kind.name}
			seen[key] = kind
			counted[key] = counted[key] || isKept && kind.counts
		}
	}
	namesByModel := map[string][]string{}
	for key, kind := range seen {
		if !counted[key] {
			namesByModel[kind.model] = appendNew(namesByModel[kind.model], kind.name)
		}
	}
	var caveats []string
	for _, model := range slices.Sorted(maps.Keys(namesByModel)) {
		slices.Sort(namesByModel[model])
		names := listSome(namesByModel[model])
		caveats = append(caveats, fmt.Sprintf("GPUs of the type %s are left out, since %s.", names, doubtAbout(model)))
	}
	return caveats
}

func doubtAbout(model string) string {
	if model == "" {
		return "that names no model"
	}
	types := catalog.TypesWithModel(model)
	if len(types) == 0 {
		return "no known instance type has that model"
	}
	return "instance_types does not name exactly one of " + words.Some(types)
}
