# METADATA
# title: The size of an instance
package capacity_gate.catalog

size(_, "instance") := 1

size(_, "hourly_spend") := 1

size(type, "vcpu") := shapes[type][0]

size(type, "gpu") := shapes[type][1]

# Google's accelerator-optimized types say their size, as in a3-highgpu-8g. Its commitments count GPUs or vCPUs singly.
size(type, "gpu") := to_number(regex.find_all_string_submatch_n(`^a\d+x?-[a-z]+gpu-(\d+)g`, type, 1)[0][1])

size(type, unit) := 1 if startswith(type, concat("", [unit, ":"]))

series(type) := prefix if {
	some prefix in long_series
	startswith(type, prefix)
} else := substring(type, 0, 1)
