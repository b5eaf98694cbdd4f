# METADATA
# description: |
#   Runs a team's rules in conftest's form, which Go has moved from the package main to capacity_gate.team.
#   Go copies the first `findings` for each rule named deny or violation, and the second for each named warn.
package capacity_gate.rules.team_policy

level := "deny"

findings contains found if some found in data.capacity_gate.team.deny

findings contains object.union(data.capacity_gate.facts.as_object(found), {"advisory": true}) if {
	some found in data.capacity_gate.team.warn
}
