# METADATA
# title: The name that teams' rules for 0.1.0 know lib/text.rego by
package capacity_gate.words

import data.capacity_gate.text

figure(value) := text.figure(value)

counted(value, noun) := text.counted(value, noun)

amount(value, unit) := text.amount(value, unit)

listed(items) := text.listed(items)
