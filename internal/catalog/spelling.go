package catalog

import "strings"

// pointStandIns are what labels and column names have in place of the point in p5.48xlarge.
const pointStandIns = "_- "

// Spelling gives a known instance type as AWS spells it, from such as P5_48XLARGE. Any other name stays as it is.
func Spelling(name string) string {
	const longestType = 32
	if len(name) > longestType {
		return name
	}
	lower := strings.ToLower(name)
	if _, known := Lookup(lower); known {
		return lower
	}
	for i := range len(lower) {
		if strings.IndexByte(pointStandIns, lower[i]) < 0 {
			continue
		}
		withPoint := lower[:i] + "." + lower[i+1:]
		if _, known := Lookup(withPoint); known {
			return withPoint
		}
	}
	return name
}

// Spells reports whether a name is a known instance type with a stand-in for its point. It is quick where it is not.
func Spells(name, instanceType string) bool {
	if len(name) != len(instanceType) {
		return false
	}
	point := strings.IndexByte(instanceType, '.')
	hasStandIn := point >= 0 && strings.IndexByte(pointStandIns, name[point]) >= 0
	return hasStandIn && Spelling(name) == instanceType
}
