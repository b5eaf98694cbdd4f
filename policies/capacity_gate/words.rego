# METADATA
# title: Phrases that messages share
package capacity_gate.words

figure(value) := json.marshal(round(value * 100) / 100)

counted(1, noun) := sprintf("1 %s", [noun])

counted(value, noun) := sprintf("%s %ss", [figure(value), noun]) if value != 1

amount(value, "hourly_spend") := sprintf("$%s an hour", [figure(value)])

amount(value, unit) := counted(value, {"gpu": "GPU", "vcpu": "vCPU", "instance": "instance"}[unit])

listed(items) := concat(", ", sort(items))
