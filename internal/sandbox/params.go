package sandbox

import (
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"
)

// params is a nested value in the flat form that the Query protocol sends: "Placement.Tenancy", "Tag.1.Key".
// Kept so, a launch template or a group's settings come back whole, with no code for each field.
type params map[string]string

// parameterName keeps out of a reply any name that could not be an element of it.
var parameterName = regexp.MustCompile(`^[A-Za-z]\w*(\.([A-Za-z]\w*|\d{1,6})){0,15}$`)

// params returns the call's parameters, but for those of the protocol.
func (c *call) params() params {
	all := params{}
	for name := range c.form {
		if parameterName.MatchString(name) {
			all[name] = c.form.Get(name)
		}
	}
	all.drop("Action", "Version", "ClientToken", "DryRun")
	return all
}

func inField(name, field string) bool {
	rest, found := strings.CutPrefix(name, field)
	return found && (rest == "" || rest[0] == '.')
}

func (p params) has(field string) bool {
	for name := range p {
		if inField(name, field) {
			return true
		}
	}
	return false
}

// under returns what is inside a field.
func (p params) under(field string) params {
	inside := params{}
	for name, value := range p {
		if rest, found := strings.CutPrefix(name, field+"."); found {
			inside[rest] = value
		}
	}
	return inside
}

// only returns a copy with just these fields.
func (p params) only(fields ...string) params {
	kept := params{}
	for name, value := range p {
		for _, field := range fields {
			if inField(name, field) {
				kept[name] = value
			}
		}
	}
	return kept
}

func (p params) drop(fields ...string) {
	for name := range p.only(fields...) {
		delete(p, name)
	}
}

// put replaces what is inside a field.
func (p params) put(field string, inside params) {
	p.drop(field)
	for name, value := range inside {
		p[field+"."+name] = value
	}
}

func nth(list string, index int) string { return fmt.Sprintf("%s.%d", list, index+1) }

// items returns the structures of a list.
func (p params) items(list string) []params {
	var items []params
	for p.has(nth(list, len(items))) {
		items = append(items, p.under(nth(list, len(items))))
	}
	return items
}

// values returns the texts of a list.
func (p params) values(list string) []string {
	var values []string
	for {
		value, found := p[nth(list, len(values))]
		if !found {
			return values
		}
		values = append(values, value)
	}
}

func (p params) putItems(list string, items []params) {
	p.drop(list)
	for index, item := range items {
		for name, value := range item {
			p[nth(list, index)+"."+name] = value
		}
	}
}

func (p params) putValues(list string, values []string) {
	p.drop(list)
	for index, value := range values {
		p[nth(list, index)] = value
	}
}

// number is 0 for what is absent, or no number.
func (p params) number(name string) int {
	value, _ := strconv.Atoi(p[name])
	return value
}

// over returns the base with these values laid over it. Structures are merged, and a list replaces a list.
func (p params) over(base params) params {
	merged := params{}
	maps.Copy(merged, base)
	for name := range p {
		list, _, inList := strings.Cut(name, ".1")
		if inList {
			merged.drop(list)
		}
	}
	maps.Copy(merged, p)
	return merged
}

// withTags returns a copy that lists the tags as EC2 does.
func (p params) withTags(tags map[string]string) params {
	var items []params
	for _, tag := range tagsXML(tags) {
		items = append(items, params{"Key": tag.Key, "Value": tag.Value})
	}
	tagged := maps.Clone(p)
	tagged.putItems("Tag", items)
	return tagged
}

// tagsFor returns the tags that a TagSpecification list gives to one type of resource.
func (p params) tagsFor(resourceType string) map[string]string {
	tags := map[string]string{}
	for _, specification := range p.items("TagSpecification") {
		if specification["ResourceType"] != resourceType {
			continue
		}
		for _, tag := range specification.items("Tag") {
			tags[tag["Key"]] = tag["Value"]
		}
	}
	return tags
}
