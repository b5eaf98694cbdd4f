package sandbox

import "maps"

// taggedBy returns the tags that the caller has on each resource of the call.
func (s *Sandbox) taggedBy(c *call) ([]map[string]string, error) {
	var all []map[string]string
	for _, id := range c.list("ResourceId") {
		r := s.byID(id)
		if r == nil || !s.visible(c, r) {
			return nil, notFound(id)
		}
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
		merged := maps.Clone(tags)
		if maps.Copy(merged, added); len(merged) > maxTags {
			return invalid("TagLimitExceeded", "The maximum number of tags for a resource has been reached.")
		}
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
		maps.DeleteFunc(tags, func(key, _ string) bool { _, named := removed[key]; return named })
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
	for _, r := range s.reservations {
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
