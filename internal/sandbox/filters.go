package sandbox

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// filters are a call's Filter list. Values may hold EC2's wildcards.
type filters map[string][]string

func (c *call) filters(known ...string) filters {
	all := filters{}
	for _, filter := range c.indexes("Filter", ".Name") {
		name := c.form.Get(filter + ".Name")
		if !slices.Contains(known, name) && name != "tag-key" && !strings.HasPrefix(name, "tag:") {
			c.reject(filter+".Name", "there is no such filter")
		}
		all[name] = c.list(filter + ".Value")
	}
	return all
}

// match is whether a resource passes every filter. It passes one if any of its values matches any of the patterns.
func (f filters) match(fields, tags map[string]string) bool {
	for name, patterns := range f {
		if !anyMatch(patterns, filterValues(name, fields, tags)) {
			return false
		}
	}
	return true
}

func filterValues(name string, fields, tags map[string]string) []string {
	if name == "tag-key" {
		return slices.Collect(maps.Keys(tags))
	}
	key, isTag := strings.CutPrefix(name, "tag:")
	if !isTag {
		return []string{fields[name]}
	}
	value, tagged := tags[key]
	if !tagged {
		return nil
	}
	return []string{value}
}

func anyMatch(patterns, values []string) bool {
	for _, pattern := range patterns {
		for _, value := range values {
			if wildcard(pattern, value) {
				return true
			}
		}
	}
	return false
}

// Only * and ? are special to EC2, and a slash is like any other character.
var (
	patternEscapes = strings.NewReplacer("[", `\[`, "/", "\x00")
	valueEscapes   = strings.NewReplacer("/", "\x00")
)

func isLiteral(pattern string) bool { return !strings.ContainsAny(pattern, `*?\`) }

func wildcard(pattern, value string) bool {
	if isLiteral(pattern) {
		return pattern == value
	}
	matched, _ := path.Match(patternEscapes.Replace(pattern), valueEscapes.Replace(value))
	return matched
}
