# METADATA
# title: Share only with whom the settings allow
# description: A consumer can fill a shared reservation, and its instances count against the owner's quota.
package capacity_gate.rules.foreign_principal

import data.capacity_gate.plan
import data.capacity_gate.settings
import data.capacity_gate.waiver

level := "deny"

findings contains {
	"address": grant.address,
	"secret": grant.secret,
	"message": sprintf("It shares with %s, which is not in allowed_principals.", [principal]),
	"remedy": "Remove it, or have a reviewer add it to capacity.allowed_principals.",
} if {
	patterns := [waiver.pattern(_text(allowed)) | some allowed in _allowed]
	some grant in _grants
	some principal in grant.principals
	is_string(principal)
	not _matches_any(patterns, principal)
}

findings contains {
	"address": grant.address,
	"message": "Whom it shares with is not known until apply, so it cannot be held to allowed_principals.",
	"remedy": "Use literals or variables for the principals.",
} if {
	some grant in _grants
	plan.marked(grant.unknown)
}

_allowed := settings.get(["allowed_principals"], null)

# YAML reads an account ID with no quotes as a number.
_text(allowed) := sprintf("%012d", [allowed]) if {
	is_number(allowed)
} else := allowed

_matches_any(patterns, principal) if {
	some pattern in patterns
	regex.match(pattern, principal)
}

_grants contains _grant(share, object.get(share.values, "principals", []), object.get(share.unknown, "principals", false), "principals") if {
	_allowed != null
	some share in plan.staying("capacity_share")
}

_grants contains _grant(topology, principals, unknown, "slices") if {
	_allowed != null
	some topology in plan.staying("capacity_topology")
	principals := [principal | some slice in topology.values.slices; some principal in slice.share_with]
	unknown := array.concat(
		[true | topology.unknown.slices == true],
		[mark | some slice in topology.unknown.slices; some mark in [slice == true, object.get(_map(slice), "share_with", false)]],
	)
}

_map(value) := value if {
	is_object(value)
} else := {}

_grant(resource, principals, unknown, attribute) := {
	"address": resource.address, "principals": principals, "unknown": unknown,
	"secret": count([true | plan.marked(resource.change.change.after_sensitive[attribute])]) > 0,
}
