package advice

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// LabelPrefix begins the address and the name of every order.
const LabelPrefix = "advised_"

// label names this advice's orders. It is a digest of the need and of what is held, so a top-up never takes the
// address or the name of an earlier order, even one that cannot be seen from here. The same question gets the same
// label, so that its waivers still fit, and so that the provider refuses all of an order that is applied twice.
func (n need) label() string {
	for attempt := 0; ; attempt++ {
		digest := sha256.Sum256(fmt.Appendln(nil, n.Pool.InstanceType, n.Pool.Region, n.Pool.Zone,
			date(n.period.from), n.Days, n.count, n.mostHeld(n.period), n.Reason, attempt))
		label := fmt.Sprintf("%s%x", LabelPrefix, digest[:4])
		isTaken := slices.ContainsFunc(n.TakenNames, func(name string) bool { return strings.Contains(name, label) })
		if !isTaken {
			return label
		}
	}
}

// Label is the order's name without the number that it has as one of several.
func (o Order) Label() string {
	digest, isLabelled := strings.CutPrefix(o.Name, LabelPrefix)
	if !isLabelled {
		return o.Name
	}
	digest, _, _ = strings.Cut(digest, "_")
	return LabelPrefix + digest
}
