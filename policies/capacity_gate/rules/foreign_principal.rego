# METADATA
# description: Another account can fill a shared reservation, and its instances count against the owner's quota.
package capacity_gate.rules.foreign_principal

import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.settings

title := "Share only with whom the settings allow"

level := "deny"

facts contains {"address": grant.address, "secret": grant.secret, "principal": principal} if {
	patterns := [_pattern(allowed) | some allowed in _allowed]
	some grant in _grants
	some principal in grant.principals
	is_string(principal)
	not _matches_any(patterns, principal)
}

facts contains {"address": grant.address, "principal": null} if {
	some grant in _grants
	plan.marked(grant.unknown)
}

# Null means that the settings set no limit.
_allowed := settings.get(["allowed_principals"], null)

# YAML reads an account ID with no quotes as a number, which loses its leading zeros.
_pattern(allowed) := names.pattern(names.join(zeros, digits)) if {
	is_number(allowed)
	digits := json.marshal(allowed)
	zeros := substring("000000000000", count(digits), -1)
} else := names.pattern(allowed)

_matches_any(patterns, principal) if {
	some pattern in patterns
	regex.match(pattern, principal)
}

_grants contains {
	"address": share.address,
	"principals": object.get(share.values, "principals", []),
	"unknown": object.get(share.unknown, "principals", false),
	"secret": plan.any_marked(share.sensitive, {"principals"}),
} if {
	_allowed != null
	some share in plan.staying("capacity_share")
}

_grants contains {
	"address": topology.address,
	"principals": [principal | some slice in topology.values.slices; some principal in slice.share_with],
	"unknown": _share_with_unknown(topology.unknown),
	"secret": plan.slices_marked(topology.sensitive),
} if {
	_allowed != null
	some topology in plan.staying("capacity_topology")
}

default _share_with_unknown(_) := false

_share_with_unknown(unknown) if unknown.slices == true

_share_with_unknown(unknown) if {
	some slice in unknown.slices
	plan.any_marked(slice, {"share_with"})
}

wording := {fact: _words(fact.principal) | some fact in facts}

_words(principal) := {
	"message": "Whom it shares with is not known until apply, so it cannot be held to allowed_principals.",
	"remedy": "Use literals or variables for the principals.",
} if {
	principal == null
} else := {
	"message": sprintf("It shares with %s, which is not in allowed_principals.", [principal]),
	"remedy": "Remove it, or have a reviewer add it to capacity.allowed_principals.",
}
