# Both actions are yearly, though each is needed once. AWS deletes a one-time action when it has run, so Terraform
# would create it again, and AWS refuses a time in the past. A yearly action stays, and so the plan stays empty.
# A year later the block has ended, and its launch template can launch nothing.
#
# Each name holds its time, so that a new time replaces the action. On an update in place, hashicorp/aws sends the
# old next run along, and an extended block would be emptied at its old end.

locals {
  scale_out_at = capacity_block.this.start_date
  scale_in_at  = timeadd(capacity_block.this.termination_date, "-${var.drain_minutes}m")
}

resource "aws_autoscaling_schedule" "scale_out" {
  autoscaling_group_name = aws_autoscaling_group.this.name
  scheduled_action_name  = "scale-out-${formatdate("YYYYMMDD-hhmm", local.scale_out_at)}"

  # Cron has no seconds. Rounding up keeps the launch from coming before the block.
  recurrence = formatdate("m h D M *", timeadd(local.scale_out_at, "59s"))

  # -1 leaves a limit as it is.
  min_size         = -1
  max_size         = -1
  desired_capacity = var.instance_count

  lifecycle {
    # A group that is replaced under the same name has lost its actions.
    replace_triggered_by = [aws_autoscaling_group.this.arn]
  }
}

resource "aws_autoscaling_schedule" "scale_in" {
  autoscaling_group_name = aws_autoscaling_group.this.name
  scheduled_action_name  = "scale-in-${formatdate("YYYYMMDD-hhmm", local.scale_in_at)}"
  recurrence             = formatdate("m h D M *", local.scale_in_at)

  min_size         = -1
  max_size         = -1
  desired_capacity = 0

  lifecycle {
    replace_triggered_by = [aws_autoscaling_group.this.arn]
  }
}
