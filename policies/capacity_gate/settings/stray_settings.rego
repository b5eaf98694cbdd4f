# METADATA
# title: Settings that are not under the key "capacity"
# description: Rego cannot list the top of `data` without recursing into the rules, so these are found by their keys.
package capacity_gate.stray_settings

mistakes contains {"problem": "under_another_key", "key": key} if {
	some key in _keys_over_settings
	key != "capacity"
}

mistakes contains {"problem": "under_no_key"} if count(_unwrapped) > 0

_keys_over_settings := union({
	{key | some key; data[key].allowed_principals},
	{key | some key; data[key].clusters},
	{key | some key; data[key].evidence},
	{key | some key; data[key].floors},
	{key | some key; data[key].held_elsewhere},
	{key | some key; data[key].max_monthly_cost},
	{key | some key; data[key].max_non_cancellable},
	{key | some key; data[key].max_term_months},
	{key | some key; data[key].quotes},
	{key | some key; data[key].requirements},
	{key | some key; data[key].savings_plan_discount},
	{key | some key; data[key].severity},
	{key | some key; data[key].successors},
	{key | some key; data[key].waivers},
})

_unwrapped := union({
	{true | data.allowed_principals},
	{true | data.clusters},
	{true | data.evidence},
	{true | data.floors},
	{true | data.held_elsewhere},
	{true | data.max_monthly_cost},
	{true | data.max_non_cancellable},
	{true | data.max_term_months},
	{true | data.quotes},
	{true | data.requirements},
	{true | data.savings_plan_discount},
	{true | data.severity},
	{true | data.successors},
	{true | data.waivers},
})
