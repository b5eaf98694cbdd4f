package driver

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
)

// Key names an object. Deposed is 0 for the current object at an address.
type Key struct {
	Address string
	Deposed int
}

// Object is what the state has of one remote object.
type Object struct {
	Type string
	// Provider is the alias of its provider block, or empty for the default one.
	Provider string
	Value    cty.Value
	Private  []byte
	Identity *tfprotov6.ResourceIdentityData
	Tainted  bool
	// Dependencies and CreateBeforeDestroy order its destroy once it has left the configuration.
	Dependencies        []string
	CreateBeforeDestroy bool
}

// Exists is false for the zero Object, and for one that the provider has reported gone.
func (o Object) Exists() bool { return !o.Value.IsNull() }

// State is a state file. Deleting a key is `terraform state rm`.
type State map[Key]Object

// Keys lists the objects in order.
func (s State) Keys() []Key {
	return slices.SortedFunc(maps.Keys(s), func(a, b Key) int {
		return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(a.Deposed, b.Deposed))
	})
}

// Taint is `terraform taint`. It reports whether the address has an object.
func (s State) Taint(address string) bool {
	object, found := s[Key{Address: address}]
	if found {
		object.Tainted = true
		s[Key{Address: address}] = object
	}
	return found
}

// put drops an object that no longer exists.
func (s State) put(key Key, object Object) {
	if object.Exists() {
		s[key] = object
	} else {
		delete(s, key)
	}
}

func (s State) unusedDeposedKey(address string) Key {
	key := Key{Address: address, Deposed: 1}
	for s[key].Exists() {
		key.Deposed++
	}
	return key
}

// moved returns a copy with the moved blocks carried out. A move to an address that is taken does nothing.
func (s State) moved(moves map[string]string) State {
	taken := map[string]bool{}
	for key := range s {
		taken[key.Address] = true
	}
	result := make(State, len(s))
	for key, object := range s {
		for moves[key.Address] != "" && !taken[moves[key.Address]] {
			key.Address = moves[key.Address]
		}
		result[key] = object
	}
	return result
}
