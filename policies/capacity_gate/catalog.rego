# METADATA
# title: The size of an instance
package capacity_gate.catalog

size(_, "instance") := 1

size(_, "hourly_spend") := 1

size(type, "vcpu") := shapes[type][0]

size(type, "gpu") := shapes[type][1]

series(type) := prefix if {
	some prefix in long_series
	startswith(type, prefix)
} else := substring(type, 0, 1)
