# METADATA
# title: How alike two names are
package capacity_gate.spelling

# A slip of the hand could turn one into the other: one is cut short at either end, or they differ in two adjacent
# characters.
near(first, second) if {
	first != second
	_within_a_slip(first, second)
}

_within_a_slip(first, second) if startswith(first, second)

_within_a_slip(first, second) if startswith(second, first)

_within_a_slip(first, second) if endswith(first, second)

_within_a_slip(first, second) if endswith(second, first)

_within_a_slip(first, second) if {
	abs(count(first) - count(second)) <= _slip
	_difference(first, second) <= _slip
}

_slip := 2

# The characters of the longer name that are left once the start and the end that they share are taken off.
_difference(first, second) := max([count(first), count(second)]) - shared if {
	start := _shared_start(first, second)
	end := _shared_start(strings.reverse(first), strings.reverse(second))
	shared := min([start + end, count(first), count(second)])
}

_shared_start(first, second) := count([i |
	some i, _ in split(first, "")
	startswith(second, substring(first, 0, i + 1))
])

# The candidate with a name's characters in another order, or else with the most pairs of them in common.
# It is undefined if there is none.
nearest(name, candidates) := min(shuffled) if {
	characters := sort(split(name, ""))
	shuffled := {candidate | some candidate in _likely(name, candidates); sort(split(candidate, "")) == characters}
} else := closest.candidate if {
	wanted := _pairs(name)
	scores := {candidate: count((wanted | pairs) - (wanted & pairs)) |
		some candidate in _likely(name, candidates)
		pairs := _pairs(candidate)
	}
	best := min({score | some score in scores})

	# Objects sort by their keys in order, so a tie goes to the least change.
	closest := min({{"by": _difference(name, candidate), "candidate": candidate} |
		some candidate, score in scores
		score == best
	})
}

# Scoring a thousand types is slow, and a slip is seldom at the start of a name.
_likely(name, candidates) := alike if {
	alike := {candidate | some candidate in candidates; startswith(candidate, substring(name, 0, 2))}
	count(alike) > 0
} else := candidates

# Punctuation is what people most often get wrong, so it is left out.
_pairs(name) := {substring(marked, i, 2) | some i, _ in split(marked, "")} if {
	marked := replace("^<name>", "<name>", regex.replace(name, `[^a-z0-9]`, ""))
}
