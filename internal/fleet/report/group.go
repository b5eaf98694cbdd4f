package report

// groupInOrder puts items of one key together. The groups are in the order of their first items.
func groupInOrder[Item any, Key comparable](items []Item, keyOf func(Item) Key) [][]Item {
	var groups [][]Item
	position := map[Key]int{}
	for _, item := range items {
		key := keyOf(item)
		_, seen := position[key]
		if !seen {
			position[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[position[key]] = append(groups[position[key]], item)
	}
	return groups
}
