package main

deny contains sprintf("%s is outside us-east-1.", [change.address]) if {
	some change in input.resource_changes
	change.change.after.region != "us-east-1"
}
