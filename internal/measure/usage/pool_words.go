package usage

import (
	"cmp"
	"strings"
)

// InWords names the pool, as in "p5.48xlarge in us-east-1a or us-east-1b".
func (p Pool) InWords() string {
	types := cmp.Or(strings.Join(p.InstanceTypes, " or "), "any type")
	place := cmp.Or(strings.Join(p.Zones, " or "), p.Region)
	if place == "" {
		return types
	}
	return types + " in " + place
}
