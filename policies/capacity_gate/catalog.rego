# METADATA
# title: The size of an instance
package capacity_gate.catalog

units(_, "instance") := 1

units(_, "hourly_spend") := 1

units(type, "vcpu") := shapes[type][0]

units(type, "gpu") := shapes[type][1]

series(type) := prefix if {
	some prefix in long_series
	startswith(type, prefix)
} else := substring(type, 0, 1)
