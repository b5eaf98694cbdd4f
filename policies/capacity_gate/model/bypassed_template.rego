# METADATA
# title: A launch template that the plan's only group passes over
# description: |
#   Another state often launches from a template, so one that nothing uses is no fault. It likely is one where the
#   only group launches the same type from a template with no target.
package capacity_gate.bypassed_template

import data.capacity_gate.fit
import data.capacity_gate.launch_targets
import data.capacity_gate.launch_templates
import data.capacity_gate.plan
import data.capacity_gate.references

# The address of the `template`, the `group`, and the `limits` that keep the group out of the template's target.
found := {"template": template.address, "group": group, "limits": limits} if {
	[group] := array.concat(plan.staying("aws_autoscaling_group"), plan.staying("aws_eks_node_group"))
	not launch_targets.has_target(group.change.type, group)
	[template] := [each |
		some each in plan.staying("aws_launch_template")
		launch_targets.has_target("aws_launch_template", each)
	]
	launch_targets.has_new_target(template)
	not _is_exported(template)

	[use] := launch_templates.uses("after", group)
	use.template.address != template.address
	is_string(template.values.instance_type)
	use.template.values.instance_type == template.values.instance_type
	limits := fit.unsure(fit.limit("template", template.address, [use.template.address]))
}

# An output hands it to another state.
_is_exported(template) if {
	some source in references.of_outputs(references.root_of(template.address))
	source.address in references.names_of(template.address)
}
