output "autoscaling_group_name" {
  description = "The Auto Scaling group, for scaling policies and lifecycle hooks."
  value       = aws_autoscaling_group.this.name
}

output "autoscaling_group_arn" {
  description = "The Auto Scaling group's ARN."
  value       = aws_autoscaling_group.this.arn
}

output "launch_template_id" {
  description = "The launch template. Its default version is the latest."
  value       = aws_launch_template.this.id
}

output "reservation_id" {
  description = "The block's reservation ID."
  value       = capacity_block.this.id
}

output "reservation_arn" {
  description = "The block's ARN, for a capacity_share."
  value       = capacity_block.this.arn
}

output "availability_zone" {
  description = "The block's zone. Put the job's storage there."
  value       = capacity_block.this.availability_zone
}

output "subnet_id" {
  description = "The subnet that the instances launch in."
  value       = local.subnets_in_zone[0]
}

output "start_date" {
  description = "When the block starts, and the group scales out."
  value       = capacity_block.this.start_date
}

output "scale_in_date" {
  description = "When the group scales to 0. Write the last checkpoint before it."
  value       = local.scale_in_at
}

output "end_date" {
  description = "When the block ends, with the extensions that are paid for."
  value       = capacity_block.this.end_date
}

output "upfront_fee" {
  description = "What the block cost in US dollars, without extensions."
  value       = capacity_block.this.upfront_fee
}
