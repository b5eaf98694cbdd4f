# METADATA
# title: Addresses, keys and patterns that decisions depend on
# description: |
#   sprintf and concat are kept for wording, so that the tests can switch both off and expect the same verdict.
#   A name that a decision needs is built here instead.
package capacity_gate.names

join(first, second) := strings.replace_n({"<first>": first, "<second>": second}, "<first><second>")

join_with(separator, first, second) := join(join(first, separator), second)

# Such as capacity.floors[0]. The index is a number or a string.
indexed(name, index) := strings.replace_n({"<name>": name, "<index>": json.marshal(index)}, "<name>[<index>]")

# The regular expression for a name in the settings.
# A * matches anything, and an address with no index matches each of its instances.
pattern(name) := replace(`(?s)^<name>(\[[^\]]*\])?$`, "<name>", wildcarded) if {
	escaped := regex.replace(name, `[\\.+?()|\[\]{}^$]`, `\$0`)
	wildcarded := replace(escaped, "*", ".*")
}

# module.a["x"].b[0] becomes module.a.b.
without_indexes(address) := regex.replace(address, `\[("(\\.|[^"\\])*"|\d+)\]`, "")

# module.a["x"].b[0] becomes module.a["x"].b.
without_last_index(address) := regex.replace(address, `\[("(\\.|[^"\\])*"|\d+)\]$`, "")

# What follows the last slash of an ARN or a link.
last_segment(link) := regex.replace(link, `^.*/`, "")
