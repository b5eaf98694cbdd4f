package capacity_gate.adapters_test

import data.capacity_gate.made_test as made

import data.capacity_gate.adapters

optional := {"unsized_reason", "tenancy", "warns_without_floor", "term_attribute", "sold_terms"}

test_each_declaration_is_whole_and_has_no_misspelt_key if {
	every declaration in adapters.declared {
		object.keys(declaration) - {"reads", "shaped_by"} == {"sensitive", "traits"}
		count(declaration.sensitive) > 0
		(object.keys(declaration.traits) - object.keys(adapters.blank)) - optional == set()
	}
	object.keys(adapters.advice) - adapters.types == set()
}

withheld(type, attribute) if {
	change := made.create(concat(".", [type, "a"]), {})
	marked := object.union(change, {"change": {"after_sensitive": {attribute: true}}})
	contains(made.finding("unsized", made.plan([marked], []), {}).message, "withheld")
}

test_only_a_types_own_sensitive_attributes_withhold_it if {
	withheld("azurerm_capacity_reservation", "sku")
	not withheld("azurerm_capacity_reservation", "tags")
	not withheld("capacity_reservation", "sku")
}

test_a_type_with_no_declaration_has_the_usual_ones if withheld("aws_rds_reserved_instance", "instance_count")

test_assigning_a_bill_commits_nothing if {
	every type in ["capacity_billing_assignment", "capacity_billing_accepter"] {
		made.check([made.create(concat(".", [type, "a"]), {"reservation_id": "cr-a"})], {}) == set()
	}
}
