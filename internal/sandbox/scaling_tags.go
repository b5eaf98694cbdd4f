package sandbox

import (
	"maps"
	"slices"
	"strconv"
)

type scalingTag struct {
	value string
	// propagates is whether new instances get the tag.
	propagates bool
}

func (g *scalingGroup) putTag(tag params) {
	g.tags[tag["Key"]] = scalingTag{tag["Value"], tag["PropagateAtLaunch"] != "false"}
}

func (g *scalingGroup) deleteTag(tag params) { delete(g.tags, tag["Key"]) }

func (g *scalingGroup) renderTags() []params {
	var tags []params
	for _, key := range slices.Sorted(maps.Keys(g.tags)) {
		tags = append(tags, params{
			"ResourceId": g.name, "ResourceType": "auto-scaling-group", "Key": key, "Value": g.tags[key].value,
			"PropagateAtLaunch": strconv.FormatBool(g.tags[key].propagates),
		})
	}
	return tags
}

func changeScalingTags(change func(*scalingGroup, params)) action {
	return func(s *Sandbox, c *call) error {
		for _, tag := range c.params().items("Tags.member") {
			g, err := s.findScalingGroup(c, tag["ResourceId"])
			if err != nil {
				return err
			}
			change(g, tag)
		}
		return replyResult(c, nil)
	}
}

var scalingTagKind = &kind{filters: map[string]string{
	"auto-scaling-group": "ResourceId", "key": "Key", "value": "Value", "propagate-at-launch": "PropagateAtLaunch",
}}

func describeScalingTags(s *Sandbox, c *call) error {
	wanted := c.scalingFilters()
	var listed []params
	for _, g := range s.ownScalingGroups(c) {
		for _, tag := range g.renderTags() {
			if scalingTagKind.passes(wanted, tag, nil) {
				listed = append(listed, tag)
			}
		}
	}
	return replyResultPage(s, c, "Tags", listed, maps.Clone[params])
}
