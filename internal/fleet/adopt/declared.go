package adopt

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// Declares takes an address such as capacity_block.a, data.capacity_floor.a, variable.a or provider.aws.
// A provider with an alias does not count.
func (f *Folder) Declares(address string) bool { return f.declared[address] }

// IsEmpty is true if the configuration declares nothing.
func (f *Folder) IsEmpty() bool { return len(f.declared) == 0 }

// Requirements says whether there is a required_providers block, and whether it has this provider.
func (f *Folder) Requirements() (hasBlock, hasCapacity bool) {
	return f.hasRequirements, f.requiresCapacity
}

// TakenNames are the addresses in the configuration and the local state, and the literal names of purchases.
func (f *Folder) TakenNames() []string {
	return slices.Concat(slices.Collect(maps.Keys(f.declared)), slices.Collect(maps.Keys(f.names)), f.stored)
}

// HasPurchases is true if the configuration declares a reservation, a request or a block.
func (f *Folder) HasPurchases() bool { return len(f.names) > 0 }

// Undeclared are the resources and modules in the local state that the next apply would destroy.
func (f *Folder) Undeclared() []string {
	return slices.DeleteFunc(slices.Clone(f.stored), f.Declares)
}

func (f *Folder) declare(block *hcl.Block) {
	switch block.Type {
	case "import":
	case "resource":
		f.declared[strings.Join(block.Labels, ".")] = true
	case "moved", "removed":
		f.declared[rootAddress(expression(block.Body, "from"))] = true
	default:
		if block.Type != "provider" || expression(block.Body, "alias") == nil {
			f.declared[strings.Join(append([]string{block.Type}, block.Labels...), ".")] = true
		}
	}
}

// rootAddress is the resource or the module that an address begins with.
func rootAddress(address hcl.Expression) string {
	if address == nil {
		return ""
	}
	steps, diags := hcl.AbsTraversalForExpr(address)
	if diags.HasErrors() || len(steps) < 2 {
		return ""
	}
	label, _ := steps[1].(hcl.TraverseAttr)
	return steps.RootName() + "." + label.Name
}

// storedAddresses are those of a state's managed resources. One in a module has the address of the module.
func storedAddresses(content []byte) ([]string, error) {
	var state struct {
		Resources []struct {
			Module, Mode, Type, Name string
			Instances                []struct{}
		}
	}
	err := json.Unmarshal(content, &state)
	var addresses []string
	for _, resource := range state.Resources {
		if resource.Mode != "managed" || len(resource.Instances) == 0 {
			continue
		}
		address := resource.Type + "." + resource.Name
		steps := strings.FieldsFunc(resource.Module, func(r rune) bool { return r == '.' || r == '[' })
		if len(steps) >= 2 {
			address = "module." + steps[1]
		}
		addresses = append(addresses, address)
	}
	slices.Sort(addresses)
	return slices.Compact(addresses), err
}
