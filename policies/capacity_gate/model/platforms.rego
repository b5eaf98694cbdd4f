# METADATA
# title: The platform of an image
# description: A platform is the operating system that EC2 bills for, by the name that a reservation has for it.
package capacity_gate.platforms

import data.capacity_gate.fit
import data.capacity_gate.groups
import data.capacity_gate.sides

reads := {"aws_ami", "aws_ami_copy", "aws_ami_from_instance"}

linux := ["Linux/UNIX"]

windows := [
	"Windows", "Windows with SQL Server", "Windows with SQL Server Enterprise",
	"Windows with SQL Server Standard", "Windows with SQL Server Web",
]

# The limit that the image in an argument sets. An image that the plan creates has no platform until apply.
image_limits(resource, argument) := fit.limit("platform", argument, _of_image(sides.value(resource, [argument])))

_of_image(id) := platforms if {
	platforms := _images[id]
} else := _of_parameter(id)

# A launch template may name one of AWS's own images by its parameter.
_of_parameter(id) := windows if {
	regex.match(`^resolve:ssm:/aws/service/ami-windows-latest/`, id)
} else := linux if {
	regex.match(`^resolve:ssm:/aws/service/(ami-amazon-linux-latest|bottlerocket|eks/optimized-ami)/`, id)
} else := []

_images := groups.of_pairs([[image.values.id, _of(image.values)] |
	some type in reads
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
