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

// taggedBy returns the tags that the caller has on each resource of the call.
func (s *Sandbox) taggedBy(c *call) ([]map[string]string, error) {
	var all []map[string]string
	for _, id := range c.list("ResourceId") {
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
		maps.DeleteFunc(tags, func(key, _ string) bool {
			_, named := removed[key]
			return named || (len(removed) == 0 && !strings.HasPrefix(key, "aws:"))
		})
	}
	return replyTrue(c)
}

func describeTags(s *Sandbox, c *call) error {
	type resourceTagXML struct {
		tagXML
		Resource string `xml:"resourceId"`
	}
	wanted := c.filters("resource-id", "key")
	var listed []resourceTagXML
	ids := wanted["resource-id"]
	if slices.ContainsFunc(ids, func(id string) bool { return !isLiteral(id) }) {
		ids = nil
	}
	for _, r := range s.candidates(c.Account, ids, nil) {
		for _, tag := range tagsXML(r.tags[c.Account]) {
			if s.visible(c, r) && wanted.match(map[string]string{"resource-id": r.id, "key": tag.Key}, nil) {
				listed = append(listed, resourceTagXML{tag, r.id})
			}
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
