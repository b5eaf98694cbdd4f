# METADATA
# title: Findings that a team gives as text, or with keys left out
package capacity_gate.loose

# A finding must not vanish for want of a key.
whole(found) := object.union({"address": "", "message": object.get(found, "msg", ""), "remedy": ""}, found) if {
	is_object(found)
} else := {"address": "", "message": sprintf("%v", [found]), "remedy": ""}

advisory(found) := object.union(whole(found), {"advisory": true})
