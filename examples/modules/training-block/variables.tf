variable "name" {
  description = "The name of the block, the launch template and the Auto Scaling group."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z0-9_.-]{3,128}$", var.name))
    error_message = "Use 3 to 128 letters, digits, dots, hyphens and underscores."
  }
}

variable "instance_type" {
  description = "A P or Trn instance type."
  type        = string
  nullable    = false
}

variable "instance_count" {
  description = "Instances in the block. All of them launch when it starts."
  type        = number
  nullable    = false

  validation {
    condition     = var.instance_count >= 1 && floor(var.instance_count) == var.instance_count
    error_message = "Give a whole number of at least 1."
  }
}

variable "duration_days" {
  description = "Whole days up to 14, then whole weeks up to 182 days."
  type        = number
  nullable    = false

  validation {
    condition     = contains(concat(range(1, 15), range(21, 183, 7)), var.duration_days)
    error_message = "AWS sells whole days up to 14, then whole weeks up to 182 days."
  }
}

variable "max_upfront_fee" {
  description = "The most to pay for the block, in US dollars. It is paid at the apply, and never refunded."
  type        = number
  nullable    = false

  validation {
    condition     = var.max_upfront_fee > 0
    error_message = "Give an amount above 0."
  }
}

variable "subnet_ids" {
  description = "Subnets to choose from. The instances launch in the first that is in the block's zone."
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

variable "availability_zone" {
  description = "The zone to buy in. Default: the cheapest, which needs a subnet in every zone of the region."
  type        = string
  default     = null

  validation {
    condition     = var.availability_zone == null || can(regex("^[a-z]+-[a-z0-9-]+[a-z]$", var.availability_zone))
    error_message = "Give a zone name such as us-east-1a, not a zone ID or a region."
  }
}

variable "earliest_start" {
  description = "The earliest start, in RFC 3339. Default: now."
  type        = string
  default     = null
}

variable "latest_start" {
  description = "The latest start, in RFC 3339. Without it or `latest_end`, the cheapest block may be 8 weeks away."
  type        = string
  default     = null
}

variable "latest_end" {
  description = "The latest end, in RFC 3339. Blocks end at 11:30 UTC."
  type        = string
  default     = null
}

variable "extension" {
  description = "Days added to the block in all, and the most to pay for one extension. Raising `days` buys one."
  type        = object({ days = number, max_fee = number })
  default     = null
}

variable "drain_minutes" {
  description = "How long before AWS starts terminating the instances the group scales to 0, for its lifecycle hooks."
  type        = number
  default     = 10
  nullable    = false

  validation {
    condition     = contains(range(5, 721), var.drain_minutes)
    error_message = "Give a whole number from 5 to 720. A scheduled action can run two minutes late."
  }
}

variable "abandon_on_destroy" {
  description = "Lets a destroy terminate the instances and drop a live block, which stays paid for. Apply it first."
  type        = bool
  default     = false
  nullable    = false
}

variable "efa_interfaces" {
  description = "Elastic Fabric Adapters on each instance, one for each network card: 32 on a p5.48xlarge."
  type        = number
  default     = 0
  nullable    = false

  validation {
    condition     = contains(range(33), var.efa_interfaces)
    error_message = "Give a whole number from 0 to 32."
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
