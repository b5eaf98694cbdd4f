# METADATA
# title: The platform of an image
# description: A platform is the operating system that EC2 bills for, by the name that a reservation has for it.
package capacity_gate.platforms

import data.capacity_gate.fit
import data.capacity_gate.groups
import data.capacity_gate.sides

_image_types := {"aws_ami", "aws_ami_copy", "aws_ami_from_instance"}

reads := _image_types | {"aws_ssm_parameter"}

linux := ["Linux/UNIX"]

windows := [
	"Windows", "Windows with SQL Server", "Windows with SQL Server Enterprise",
	"Windows with SQL Server Standard", "Windows with SQL Server Web",
]

# The limit that the image in an argument sets. An image that the plan creates has no platform until apply.
image_limits(resource, argument) := fit.limit("platform", argument, _of_image(sides.value(resource, [argument])))

_of_image(id) := platforms if {
	platforms := _images[id]
} else := _of_parameter(_parameters[id][0]) if {
	_parameters[id]
} else := _of_parameter(id)

# Maps an image's ID to the names of the parameters that it was read from.
_parameters := groups.of_pairs([[parameter.values[attribute], parameter.values.name] |
	some parameter in sides.with_data("aws_ssm_parameter")
	startswith(parameter.values.name, "/aws/service/")
	some attribute in ["value", "insecure_value"]
	startswith(parameter.values[attribute], "ami-")
])

# AWS publishes its own images as parameters, which a launch template may also name itself.
_of_parameter(name) := windows if {
	regex.match(`^(resolve:ssm:)?/aws/service/ami-windows-latest/`, name)
} else := linux if {
	regex.match(`^(resolve:ssm:)?/aws/service/(ami-amazon-linux-latest|bottlerocket|eks/optimized-ami)/`, name)
} else := []

_images := groups.of_pairs([[image.values.id, _of(image.values)] |
	some type in _image_types
	some image in sides.with_data(type)
])

# An image's platform_details mostly has the reservation's name. One that is not listed here is left unknown.
_of(image) := image.platform_details if {
	image.platform_details in array.concat(windows, ["Linux/UNIX", "Red Hat Enterprise Linux", "SUSE Linux"])
} else := _renamed[image.platform_details]

_renamed := {
	"Red Hat Enterprise Linux with HA": "RHEL with HA",
	"Ubuntu Pro": "Ubuntu Pro",
	"Ubuntu Pro Linux": "Ubuntu Pro",
}

# The platforms of one of EKS's own images, by a node group's ami_type or a node class's amiFamily or alias.
of_family(name) := ["Windows"] if {
	regex.match(`(?i)^windows`, name)
} else := linux if {
	regex.match(`(?i)^(al2|bottlerocket)`, name)
} else := []
