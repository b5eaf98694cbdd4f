# METADATA
# title: Items grouped by a key
package capacity_gate.groups

# METADATA
# description: |
#   Takes a list of items, and a list with the key of each. It maps each key to its items, in their order.
#   It sorts and then cuts where the key changes, since a partial rule takes quadratic time to fill a large group.
by_key(items, keys) := {only: items} if {
	[only] := sort({key | some key in keys})
} else := {key: [items[i]] | some i, key in keys} if {
	count({key | some key in keys}) == count(keys)
} else := {sorted_keys[start]: group |
	sorted := sort([[key, i] | some i, key in keys])
	sorted_keys := [key | some [key, _] in sorted]
	starts := [n | some n, key in sorted_keys; not sorted_keys[n - 1] == key]
	ends := array.concat(array.slice(starts, 1, count(starts)), [count(sorted)])
	some n, start in starts
	group := [items[i] | some [_, i] in array.slice(sorted, start, ends[n])]
}

# The same for a list of [key, item].
of_pairs(pairs) := by_key([item | some [_, item] in pairs], [key | some [key, _] in pairs])

# The items in the order of their ranks, lowest first. Items of one rank keep their order.
ranked(items, ranks) := [items[i] | some [_, i] in sort([[rank, position] | some position, rank in ranks])]

# The items of several lists, as one list.
joined(lists) := only if {
	[only] := lists
} else := [item | some list in lists; some item in list]
