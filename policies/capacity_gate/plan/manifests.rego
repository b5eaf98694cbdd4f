# METADATA
# title: Karpenter's and Auto Mode's objects, from kubernetes_manifest and kubectl_manifest
# description: |
#   An object has its `resource`, the `argument` that holds it, its `body`, the marks of what is `unknown` in that,
#   and whether it is `secret`. Where the whole of it is unknown, `unknown` is true and `body` has what is left.
package capacity_gate.manifests

import data.capacity_gate.names
import data.capacity_gate.plan
import data.capacity_gate.plan_files
import data.capacity_gate.sides

reads := {"kubernetes_manifest", "kubectl_manifest"}

_kinds := {
	["karpenter.k8s.aws", "EC2NodeClass"]: "class",
	["eks.amazonaws.com", "NodeClass"]: "class",
	["karpenter.sh", "NodePool"]: "pool",
}

# The objects that are a "class" or a "pool", or whose kind is "unknown".
of(side, role) := [each | some each in _objects(side); _role(each) == role]

_role(each) := _kinds[[split(each.body.apiVersion, "/")[0], each.body.kind]] if {
	each.body.kind
} else := "unknown" if {
	each.unknown == true
	not each.body.kind
}

# A plan that only gives them as outputs leaves it to another tool to apply them.
_objects(side) := applied if {
	applied := _applied(side)
	"class" in {_role(each) | some each in applied}
} else := array.concat(_applied(side), _outputs(side))

_outputs(side) := [each |
	some file in plan_files.listed
	some name, change in file.contents.output_changes
	each := {
		"resource": {"address": plan_files.within(file, names.join("output.", name)), "change": {"change": change}},
		"argument": "value",
		"body": _as_object(change[side]),
		"unknown": {key: marks | side == "after"; some key, marks in change.after_unknown},
		"secret": plan.any_marked(object.get(change, names.join(side, "_sensitive"), false), {"spec"}),
	}
	_role(each)
]

_as_object(value) := value if is_object(value)

_as_object(value) := _parsed(value) if regex.match(`NodeClass|NodePool`, value)

_applied(side) := array.concat(
	[_structured(resource) | some resource in sides.of(side, "kubernetes_manifest")],
	[_from_yaml(resource) | some resource in sides.of(side, "kubectl_manifest")],
)

_structured(resource) := {
	"resource": resource,
	"argument": "manifest",
	"body": object.get(resource.values, "manifest", {}),
	"unknown": object.get(resource.unknown, "manifest", {}),
	"secret": plan.any_marked(resource.sensitive, {"manifest"}),
}

# It is undefined for YAML that is of another kind, which saves parsing it, or that is not valid.
_from_yaml(resource) := object.union({"resource": resource, "argument": "yaml_body"}, _yaml_body(resource))

_yaml_body(resource) := {"body": body, "unknown": {}, "secret": _is_secret(resource, body)} if {
	body := _as_object(resource.values.yaml_body)
} else := {"body": _remains(resource), "unknown": true, "secret": false} if {
	resource.unknown.yaml_body == true
}

_parsed(text) := yaml.unmarshal(text) if yaml.is_valid(text)

# An update keeps the kind and the name that the provider last read.
_remains(resource) := {"apiVersion": known.api_version, "kind": known.kind, "metadata": {"name": known.name}} if {
	known := resource.values
	is_string(known.kind)
} else := {}

default _is_secret(_, _) := false

# The provider marks every yaml_body, and gives the same text without its sensitive_fields for the plan to print.
_is_secret(resource, body) if {
	plan.any_marked(resource.sensitive, {"yaml_body"})
	not _is_printed(resource, body)
}

_is_printed(resource, body) if {
	not plan.any_marked(resource.sensitive, {"yaml_body_parsed"})
	_parsed(resource.values.yaml_body_parsed).spec == body.spec
}
