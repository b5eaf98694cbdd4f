package main

deny contains sprintf("%s is a bucket.", [change.address]) if some change in buckets

violation_public contains {"msg": "It is public.", "address": change.address} if {
	some change in buckets
	change.change.after.acl == "public-read"
}

warn_untagged contains "Something has no tags." if {
	some change in data.main.buckets
	not change.change.after.tags
}

buckets := [change | some change in input.resource_changes; change.type == "aws_s3_bucket"]
