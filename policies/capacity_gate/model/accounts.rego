# METADATA
# title: The AWS accounts that the plans work in, where they show it
# description: A provider's alias in one plan stands for an account, whichever provider it is.
package capacity_gate.accounts

import data.capacity_gate.configuration
import data.capacity_gate.plan
import data.capacity_gate.plan_files
import data.capacity_gate.records

# The accounts that one of the plans' holdings may be in. The set is empty where the plan does not show any.
of(held) := object.get(_by_provider, [provider(held)], set())

# The plan and the alias of a holding's provider.
provider(held) := [plan_files.module_of(held.address), _aliases[held.address]]

_aliases := {record.address: _alias(record) | some record in records.listed}

# Most plans have no alias, and then no resource's block need be looked up.
_alias(record) := "" if {
	not _has_aliases
} else := configuration.alias(configuration.place_of(_stored[record.address])) if {
	record.place == {}
} else := configuration.alias(record.place) if {
	record.place != {}
} else := ""

_stored := {resource.address: object.filter(resource, {"address", "mode", "type", "name"}) |
	some resource in plan.stored
}

_has_aliases if {
	some file in plan_files.listed
	some config in file.contents.configuration.provider_config
	config.alias
}

_by_provider[key] contains account if {
	some record in records.listed
	account := record.before.owner_id
	_is_account(account)
	key := provider(record)
}

_by_provider[key] contains account if {
	some read in plan.results("capacity_reservations", "reservations")
	account := read.values.account_id
	_is_account(account)
	key := [plan_files.module_of(read.address), configuration.alias(configuration.place_of(read))]
}

_by_provider[key] contains account if {
	some file in plan_files.listed
	some config in file.contents.configuration.provider_config
	config.name in {"capacity", "aws"}
	account := _configured(config.expressions)
	_is_account(account)
	key := [file.module, object.get(config, "alias", "")]
}

# Roles are assumed in order, so the last one's account is the provider's.
_configured(expressions) := split(last_role.role_arn.constant_value, ":")[4] if {
	last_role := array.reverse(expressions.assume_role)[0]
} else := only if {
	[only] := expressions.allowed_account_ids.constant_value
}

_is_account(account) if regex.match(`^\d{12}$`, account)
