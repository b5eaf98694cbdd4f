variable "name" {
  description = "The name of the capacity, its group, the launch template and the Auto Scaling group."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z0-9_.-]{3,128}$", var.name)) && !startswith(lower(var.name), "aws")
    error_message = "Use 3 to 128 letters, digits, dots, hyphens and underscores, and do not start with \"aws\"."
  }
}

variable "instance_types" {
  description = "Instance types, most preferred first. More than one needs `fill`. One image must run on them all."
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.instance_types) > 0 && length(distinct(var.instance_types)) == length(var.instance_types)
    error_message = "Give at least one instance type, and each only once."
  }
}

variable "availability_zones" {
  description = "Zone names, most preferred first. More than one needs `fill`. Each needs a subnet in `subnet_ids`."
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.availability_zones) > 0
    error_message = "Give at least one zone."
  }

  validation {
    condition     = alltrue([for zone in var.availability_zones : can(regex("^[a-z]+-[a-z0-9-]+[a-z]$", zone))])
    error_message = "Give zone names such as us-east-1a, not zone IDs or regions."
  }
}

variable "instance_count" {
  description = "Instances to reserve. They are billed from the apply on, used or not."
  type        = number
  nullable    = false

  validation {
    condition     = var.instance_count >= 1 && floor(var.instance_count) == var.instance_count
    error_message = "Give a whole number of at least 1."
  }
}

variable "subnet_ids" {
  description = "Subnets to launch in. Those in zones where nothing is held are left out."
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.subnet_ids) > 0 && alltrue([for id in var.subnet_ids : startswith(id, "subnet-")])
    error_message = "Give at least one subnet ID, such as subnet-0123456789abcdef0."
  }
}

variable "image_id" {
  description = "The AMI to launch."
  type        = string
  nullable    = false

  validation {
    condition     = startswith(var.image_id, "ami-")
    error_message = "Give an ID such as ami-0123456789abcdef0."
  }
}

variable "fill" {
  description = <<-EOT
    Set it, if only to `{}`, to take what each type and zone has with a capacity_fill, whose arguments these are.
    Without it, one capacity_reservation gets the whole count or fails.
  EOT
  type = object({
    min_count       = optional(number)
    single_zone     = optional(bool)
    keep_trying_for = optional(string)
  })
  default = null
}

variable "end_date" {
  description = "When the capacity ends, in RFC 3339. Instances that still run then go on as On-Demand. Default: never."
  type        = string
  default     = null
}

variable "protect_in_use" {
  description = "Makes it an error to give up capacity that instances run in. Default: the provider's setting."
  type        = bool
  default     = null
}

variable "min_size" {
  description = "The fewest instances to run. Set it to leave room for an autoscaler. Default: all that are held."
  type        = number
  default     = null

  validation {
    condition     = var.min_size == null ? true : var.min_size >= 0 && floor(var.min_size) == var.min_size
    error_message = "Give a whole number of at least 0."
  }
}

variable "on_demand_overflow" {
  description = "How far the group may grow beyond `instance_count`. At 0, no instance launches outside the capacity."
  type        = number
  default     = 0
  nullable    = false

  validation {
    condition     = var.on_demand_overflow >= 0 && floor(var.on_demand_overflow) == var.on_demand_overflow
    error_message = "Give a whole number of at least 0."
  }
}

variable "target_group_arns" {
  description = "Load balancer target groups to join. With any, an instance that fails their health check is replaced."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "warmup_seconds" {
  description = "How long an instance takes to boot and load its model. Health checks and rolling updates wait for it."
  type        = number
  default     = 900
  nullable    = false

  validation {
    condition     = var.warmup_seconds >= 0 && floor(var.warmup_seconds) == var.warmup_seconds
    error_message = "Give a whole number of at least 0."
  }
}

variable "rolling_update" {
  description = "Set it to replace instances when the launch template changes. Default: only new instances get it."
  type        = object({ min_healthy_percentage = optional(number, 75) })
  default     = null

  validation {
    condition     = contains(range(100), try(var.rolling_update.min_healthy_percentage, 0))
    error_message = "Give a min_healthy_percentage from 0 to 99: an instance must go before the next can have its slot."
  }
}

variable "tenancy" {
  description = "`default` or `dedicated`, for the capacity and the instances alike."
  type        = string
  default     = "default"
  nullable    = false

  validation {
    condition     = contains(["default", "dedicated"], var.tenancy)
    error_message = "Give \"default\" or \"dedicated\"."
  }
}

variable "instance_platform" {
  description = "The image's platform, as EC2 names it. An instance of another platform cannot use the capacity."
  type        = string
  default     = "Linux/UNIX"
  nullable    = false
}

variable "security_group_ids" {
  description = "Security groups of the instances. Default: the VPC's default group."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "instance_profile_name" {
  description = "The IAM instance profile of the instances. Default: none."
  type        = string
  default     = null
}

variable "user_data" {
  description = "User data as plain text. The module encodes it."
  type        = string
  default     = null
}

variable "root_volume" {
  description = "An encrypted gp3 root volume. `device_name` must be the image's root device. Default: the image's own."
  type = object({
    size_gib    = number
    device_name = optional(string, "/dev/xvda")
    iops        = optional(number)
    throughput  = optional(number)
    kms_key_arn = optional(string)
  })
  default = null
}

variable "metadata_hop_limit" {
  description = "Network hops that an IMDSv2 token may travel. Containers on a bridge network need 2."
  type        = number
  default     = 1
  nullable    = false

  validation {
    condition     = contains(range(1, 65), var.metadata_hop_limit)
    error_message = "Give a whole number from 1 to 64."
  }
}

variable "tags" {
  description = "Tags for everything, instances and volumes included, which a provider's `default_tags` do not reach."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition     = !anytrue([for key in keys(var.tags) : can(regex("^(?i)(aws|capacity):", key))])
    error_message = "Keys that start with aws: or capacity: are reserved."
  }
}
