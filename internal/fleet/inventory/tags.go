package inventory

// CountedTags gives, by ID, the tags that each holding is totalled under: its own, and for any key that it lacks, its
// source's. Every format that users sum by tag has these, so that their sums agree with the totals.
func (inv *Inventory) CountedTags() map[string]map[string]string {
	byID := map[string]Holding{}
	for _, h := range inv.Holdings {
		byID[h.ID] = h
	}
	tagsOf := map[string]map[string]string{}
	for id, h := range byID {
		tags := map[string]string{}
		// The longest line is a loan, its slice and that slice's source. The limit also ends a circle of edited tags.
		const longestLine = 3
		for range longestLine {
			for key, value := range h.Tags {
				_, hasNearerValue := tags[key]
				if !hasNearerValue {
					tags[key] = value
				}
			}
			h = byID[h.SourceID]
		}
		tagsOf[id] = tags
	}
	return tagsOf
}
