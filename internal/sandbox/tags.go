package sandbox

import (
	"maps"
	"slices"
	"strings"
)

const maxTags = 50

var errTagLimit = invalid("TagLimitExceeded", "The maximum number of tags for a resource has been reached.")

// overTagLimit is whether the sets, taken together, have too many keys. AWS's own tags do not count.
func overTagLimit(sets ...map[string]string) bool {
	keys := map[string]bool{}
	for _, tags := range sets {
		for key := range tags {
			if !strings.HasPrefix(key, "aws:") {
				keys[key] = true
			}
		}
	}
	return len(keys) > maxTags
}

// unknownIDCodes are by the prefix of an ID.
var unknownIDCodes = map[string]string{
	"i": unknownInstance, "lt": templateKind.unknownID, "vpc": vpcKind.unknownID, "subnet": subnetKind.unknownID,
	"sg": securityGroupKind.unknownID, "sgr": ruleKind.unknownID, "pg": placementGroupKind.unknownID,
	"rtb": routeTableKind.unknownID, "vol": volumeKind.unknownID,
}

// otherTags returns the tags of an instance or an object, or nil if the caller has none with that ID.
func (s *Sandbox) otherTags(c *call, id string) map[string]string {
	if strings.HasPrefix(id, "cr-") {
		return nil
	}
	for _, o := range s.estateOf(c.Account, c.Region).objects {
		if o.id == id {
			return o.tags
		}
	}
	i, err := s.findInstance(c, id)
	if err != nil {
		return nil
	}
	if i.tags == nil {
		i.tags = map[string]string{}
	}
	return i.tags
}

// taggedBy returns the tags that the caller has on each resource of the call.
func (s *Sandbox) taggedBy(c *call) ([]map[string]string, error) {
	var all []map[string]string
	for _, id := range c.list("ResourceId") {
		if tags := s.otherTags(c, id); tags != nil {
			all = append(all, tags)
			continue
		}
		if prefix, _, _ := strings.Cut(id, "-"); unknownIDCodes[prefix] != "" {
			return nil, invalid(unknownIDCodes[prefix], "The ID '%s' does not exist.", id)
		}
		r, err := s.findID(c, id)
		if err != nil {
			return nil, err
		}
		s.touch(r)
		if r.tags[c.Account] == nil {
			r.tags[c.Account] = map[string]string{}
		}
		all = append(all, r.tags[c.Account])
	}
	return all, c.malformed
}

func createTags(s *Sandbox, c *call) error {
	added := c.tags("Tag")
	all, err := s.taggedBy(c)
	if err != nil {
		return err
	}
	for _, tags := range all {
		if overTagLimit(tags, added) {
			return errTagLimit
		}
	}
	for _, tags := range all {
		maps.Copy(tags, added)
	}
	return replyTrue(c)
}

func deleteTags(s *Sandbox, c *call) error {
	removed := c.tags("Tag")
	all, err := s.taggedBy(c)
	if err != nil {
		return err
	}
	for _, tags := range all {
		// With no keys, all but AWS's own go.
		if len(removed) == 0 {
			maps.DeleteFunc(tags, func(key, _ string) bool { return !strings.HasPrefix(key, "aws:") })
		}
		for _, tag := range c.params().items("Tag") {
			// A key that comes with a value goes only if it has that value.
			if !tag.has("Value") || tags[tag["Key"]] == tag["Value"] {
				delete(tags, tag["Key"])
			}
		}
	}
	return replyTrue(c)
}

func describeTags(s *Sandbox, c *call) error {
	type resourceTagXML struct {
		tagXML
		Resource string `xml:"resourceId"`
		Type     string `xml:"resourceType"`
	}
	wanted := c.filters("resource-id", "resource-type", "key", "value")
	var listed []resourceTagXML
	list := func(id, resourceType string, tags map[string]string) {
		for _, tag := range tagsXML(tags) {
			fields := map[string]string{"resource-id": id, "resource-type": resourceType, "key": tag.Key, "value": tag.Value}
			if wanted.match(fields, nil) {
				listed = append(listed, resourceTagXML{tag, id, resourceType})
			}
		}
	}
	ids := wanted["resource-id"]
	if slices.ContainsFunc(ids, func(id string) bool { return !isLiteral(id) }) {
		ids = nil
	}
	for _, r := range s.candidates(c.Account, ids, nil) {
		if s.visible(c, r) {
			list(r.id, "capacity-reservation", r.tags[c.Account])
		}
	}
	for _, o := range s.estateOf(c.Account, c.Region).objects {
		list(o.id, o.kind.resourceType, o.tags)
	}
	for _, i := range s.instances {
		if len(i.tags) > 0 && c.runs(i) {
			list(i.id, "instance", i.tags)
		}
	}
	listed, next, err := queryPage(s, c, listed)
	if err != nil {
		return err
	}
	return replyXML(c, struct {
		Tags []resourceTagXML `xml:"tagSet>item"`
		Next string           `xml:"nextToken,omitempty"`
	}{listed, next})
}
