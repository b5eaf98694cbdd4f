package file

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

const (
	// untyped is what gpu_types calls the GPUs that have no type.
	untyped = "untyped"
	// mostGPUTypes bounds the memory for a column that is not of types after all.
	mostGPUTypes = 1000
)

var (
	gpuTypeName = regexp.MustCompile(
		`(gpu|accelerator|card)(type|model|name|product|kind)$|^(gpu|accelerator|modelname|flavor)$`)
	// vagueTypeName is a column of types only if a cell shows it.
	vagueTypeName = regexp.MustCompile(`^(type|kind|card|hardware|model|device|sku|product|gres|resource)$`)
)

func (t table) gpuTypeColumns() []int {
	namesGPU := func(cell string) bool { return catalog.ModelNamedIn(cell) != "" || catalog.ShareOfGPU(cell) < 1 }
	shown := those(t.named(vagueTypeName), func(column int) bool {
		return slices.ContainsFunc(t.cells(column), namesGPU)
	})
	return append(t.named(gpuTypeName), shown...)
}

// typeRule says which types count for a pool, where gpu_types is not set.
type typeRule int

const (
	// anyButOtherModels also counts the types that name no model, as most clusters with one type have.
	anyButOtherModels typeRule = iota
	// onlyPoolsModel is for files that show several types, where one that names no model could be any.
	onlyPoolsModel
	// slicesOfAnyModel is for files of nothing but MIG slices. Jobs ask for a profile, which other models have.
	slicesOfAnyModel
)

// gpuTypes chooses among the types of GPU that the files name, and remembers what it saw.
type gpuTypes struct {
	// chosen is gpu_types, which overrides the pool's models.
	chosen, poolModels []string
	rule               typeRule
	seen               map[string]gpuType
	// othersHavePools is set where each model is a pool, so that no caveat tells of leaving the others out.
	othersHavePools bool

	// These size what is not a whole NVIDIA GPU. resourceGPUs remembers the answers of accelerators.
	neuronCores  float64
	accelerators usage.Accelerators
	resourceGPUs map[string]float64
}

type gpuType struct {
	name, model string
	// share is below 1 for a MIG slice.
	share  float64
	counts bool
}

func newGPUTypes(chosen []string, pool usage.Pool, rule typeRule) *gpuTypes {
	g := &gpuTypes{
		chosen:       chosen,
		rule:         rule,
		seen:         map[string]gpuType{},
		neuronCores:  catalog.NeuronCoresInADevice(pool.InstanceTypes),
		accelerators: pool.Accelerators(),
		resourceGPUs: map[string]float64{},
	}
	for _, instanceType := range pool.InstanceTypes {
		g.poolModels = appendNew(g.poolModels, catalog.ModelOf(instanceType))
	}
	// With a type whose model is not known, no name can be ruled out.
	if slices.Contains(g.poolModels, "") || len(chosen) > 0 {
		g.poolModels = nil
	}
	return g
}

func (g *gpuTypes) of(name string) gpuType {
	kind, known := g.seen[name]
	if known {
		return kind
	}
	kind = gpuType{name: strings.Clone(name), model: catalog.ModelNamedIn(name), share: catalog.ShareOfGPU(name)}
	if isGap(name) {
		kind.name = untyped
	}
	switch {
	case len(g.chosen) > 0:
		kind.counts = slices.ContainsFunc(g.chosen, kind.isCalled)
	case len(g.poolModels) == 0 || g.rule == slicesOfAnyModel:
		kind.counts = true
	case kind.model == "":
		kind.counts = g.rule != onlyPoolsModel
	default:
		kind.counts = slices.Contains(g.poolModels, kind.model)
	}
	if len(g.seen) < mostGPUTypes && len(name) <= longestName {
		g.seen[strings.Clone(name)] = kind
	}
	return kind
}

// gpusIn gives the pool's GPUs in one of a Kubernetes resource.
func (g *gpuTypes) gpusIn(resource string) float64 {
	gpus, known := g.resourceGPUs[resource]
	if !known {
		gpus = g.accelerators.GPUsIn(resource)
		if len(g.resourceGPUs) < mostGPUTypes {
			remember(g.resourceGPUs, resource, gpus)
		}
	}
	return gpus
}

// isCalled is true of the type's own name, and of its model.
func (t gpuType) isCalled(name string) bool {
	return strings.EqualFold(name, t.name) || t.model != "" && strings.EqualFold(name, t.model)
}

func (g *gpuTypes) namesOf(test func(gpuType) bool) []string {
	names := map[string]bool{}
	for _, kind := range g.seen {
		if test(kind) {
			names[strings.ToLower(kind.name)] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func (g *gpuTypes) saw(test func(gpuType) bool) bool { return len(g.namesOf(test)) > 0 }

// ruleForWhatItSaw differs from the rule that was used if the files must be read again.
func (g *gpuTypes) ruleForWhatItSaw() typeRule {
	if g.rule != anyButOtherModels || len(g.poolModels) == 0 {
		return g.rule
	}
	countedUnknown := g.saw(func(t gpuType) bool { return t.model == "" && t.counts })
	sawOtherModel := g.saw(func(t gpuType) bool { return t.model != "" && !t.counts })
	sawPoolsModel := g.saw(func(t gpuType) bool { return t.model != "" && t.counts })
	// A MIG profile alone, such as 1g.10gb, is no other type.
	sawOtherName := g.saw(func(t gpuType) bool {
		return t.model == "" && t.name != untyped && t.share == 1 && !startsWithDigit(t.name)
	})
	sawSeveralTypes := sawOtherModel || sawPoolsModel && sawOtherName
	onlyOthersSlices := sawOtherModel && !g.saw(func(t gpuType) bool { return t.counts || t.share == 1 })
	switch {
	case countedUnknown && sawSeveralTypes:
		return onlyPoolsModel
	case onlyOthersSlices:
		return slicesOfAnyModel
	}
	return g.rule
}

// review refuses a choice that matched nothing.
func (g *gpuTypes) review() (caveats []string, err error) {
	counted := g.namesOf(func(t gpuType) bool { return t.counts })
	leftOut := g.namesOf(func(t gpuType) bool { return !t.counts })
	named := g.namesOf(func(t gpuType) bool { return t.counts && t.name != untyped && t.share == 1 })
	switch {
	case len(counted) == 0 && len(g.chosen) > 0 && len(leftOut) == 0:
		return nil, fmt.Errorf("gpu_types is %q, and found no column of types, such as gpu_type: "+
			"leave it out, or use where", g.chosen)
	case len(counted) == 0 && len(g.chosen) > 0:
		return nil, fmt.Errorf("no GPU is of the type %q, and the types are %s: correct gpu_types",
			g.chosen, listSome(leftOut))
	case len(counted) == 0 && len(leftOut) > 0:
		return nil, fmt.Errorf("no GPU is of the pool's model, %s, and the types are %s: "+
			"correct the pool, or name the types that stand for it in gpu_types",
			strings.Join(g.poolModels, " or "), listSome(leftOut))
	case g.othersHavePools:
	case len(leftOut) > 0:
		caveats = append(caveats, fmt.Sprintf("GPUs of the type %s count, and those of %s are left out. "+
			"To choose others, set gpu_types.", listSome(counted), listSome(leftOut)))
	case len(named) > 1 && len(g.chosen) == 0:
		caveats = append(caveats, fmt.Sprintf(
			"GPUs of several types are added up: %s. To choose among them, set gpu_types.", listSome(counted)))
	}
	if g.rule == slicesOfAnyModel {
		caveats = append(caveats, fmt.Sprintf("The MIG slices (%s) are not of the pool's model, %s. "+
			"They count, since the file has no other GPUs.", listSome(counted), strings.Join(g.poolModels, " or ")))
	}
	for _, name := range g.chosen {
		if !g.saw(func(t gpuType) bool { return t.isCalled(name) }) {
			caveats = append(caveats, fmt.Sprintf("No GPU is of the type %q.", name))
		}
	}
	if g.saw(func(t gpuType) bool { return t.counts && t.share < 1 }) {
		caveats = append(caveats, "A MIG slice counts as its share of a GPU, in sevenths.")
	}
	return caveats, nil
}
