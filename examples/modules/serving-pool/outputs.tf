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

output "capacity_group_arn" {
  description = "The group of reservations, for anything else that should launch into them."
  value       = capacity_group.this.arn
}

output "held_count" {
  description = "Instances that are reserved now. A fill may hold fewer than `instance_count`."
  value       = local.held_count
}

output "reservations" {
  description = "Each reservation's `id`, `arn`, `instance_type`, `availability_zone` and `instance_count`."
  value = [
    for held in concat(capacity_reservation.this[*], flatten(capacity_fill.this[*].reservations)) : {
      id                = held.id
      arn               = held.arn
      instance_type     = held.instance_type
      availability_zone = held.availability_zone
      instance_count    = held.instance_count
    }
  ]
}
