# METADATA
# title: What the rules found
# description: An item has its `rule`, the `fact`, and the rule's `words` for it, which are {} if they cannot be built.
package capacity_gate.facts

rule_names := {name | data.capacity_gate.rules[name].level}

listed := [item | some rule in rule_names; some item in of(rule)]

# A team's rule may give `findings` that are worded already, in place of `facts` and `wording`.
of(rule) := [_from_finding(rule, found) | some found in worded] if {
	worded := data.capacity_gate.rules[rule].findings
} else := [{"rule": rule, "fact": fact, "words": object.get(wording, [fact], {})} |
	wording := _wording(rule)
	some fact in data.capacity_gate.rules[rule].facts
]

_wording(rule) := wording if {
	wording := data.capacity_gate.rules[rule].wording
	is_object(wording)
} else := {}

_from_finding(rule, found) := {
	"rule": rule,
	"fact": object.filter(finding, {"address", "pool", "secret", "advisory"}),
	"words": object.filter(finding, {"message", "remedy", "waivers"}),
} if {
	finding := as_object(found)
}

# conftest takes a finding as text, or as an object with `msg`.
as_object(found) := object.union({"message": object.get(found, "msg", "")}, found) if {
	is_object(found)
} else := {"message": found} if {
	is_string(found)
} else := {"message": message} if {
	message := sprintf("%v", [found])
} else := {}

address(item) := object.get(item.fact, "address", "")
