variable "name" {
  description = "The name of the capacity, the EC2NodeClass and the NodePool."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$", var.name))
    error_message = "Use up to 63 lower-case letters, digits and hyphens, and start and end with a letter or a digit."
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
  description = "Subnets for the nodes. The NodePool keeps them to `availability_zones`."
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.subnet_ids) > 0 && alltrue([for id in var.subnet_ids : startswith(id, "subnet-")])
    error_message = "Give at least one subnet ID, such as subnet-0123456789abcdef0."
  }
}

variable "security_group_ids" {
  description = "Security groups of the nodes."
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.security_group_ids) > 0
    error_message = "Karpenter needs at least one security group."
  }
}

variable "node_role_name" {
  description = "The name of the IAM role that the nodes use."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[\\w+=,.@-]{1,64}$", var.node_role_name))
    error_message = "Give the role's name, not its ARN."
  }
}

variable "ami_alias" {
  description = "The EKS image, as FAMILY@VERSION. With the version `latest`, each release replaces every node."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^(al2|al2023|bottlerocket)@.+$", var.ami_alias))
    error_message = "Give al2023, al2 or bottlerocket, then @ and a version. The capacity is reserved for Linux."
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

variable "allow_replace" {
  description = "Lets a change of type or zone give back capacity, which AWS may not have again."
  type        = bool
  default     = null
}

variable "protect_in_use" {
  description = "Makes it an error to give up capacity that instances run in. Default: the provider's setting."
  type        = bool
  default     = null
}

variable "on_demand_fallback" {
  description = "Lets Karpenter launch On-Demand once the capacity is full. It needs `limits`."
  type        = bool
  default     = false
  nullable    = false
}

variable "limits" {
  description = "The most that the NodePool may run, reserved or not, such as `{ \"nvidia.com/gpu\" = 48 }`."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "weight" {
  description = "Karpenter tries heavier NodePools first. Keep it above any that could launch the same pods On-Demand."
  type        = number
  default     = 100
  nullable    = false

  validation {
    condition     = contains(range(1, 101), var.weight)
    error_message = "Give a whole number from 1 to 100."
  }
}

variable "labels" {
  description = "Labels of the nodes."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "taints" {
  description = "Taints of the nodes. The default keeps pods that need no GPU from taking a reserved slot."
  type        = list(object({ key = string, value = optional(string), effect = optional(string, "NoSchedule") }))
  default     = [{ key = "nvidia.com/gpu" }]
  nullable    = false

  validation {
    condition = alltrue([
      for taint in var.taints : contains(["NoSchedule", "PreferNoSchedule", "NoExecute"], taint.effect)
    ])
    error_message = "An effect is NoSchedule, PreferNoSchedule or NoExecute."
  }
}

variable "consolidate_after" {
  description = "How long an empty node stays, or `Never`. Its slot is billed either way."
  type        = string
  default     = "1h"
  nullable    = false

  validation {
    condition     = can(regex("^(([0-9]+[smh])+|Never)$", var.consolidate_after))
    error_message = "Give a duration such as 30m or 1h, or Never."
  }
}

variable "expire_after" {
  description = "The age at which a node is drained, whatever runs on it, or `Never`."
  type        = string
  default     = "720h"
  nullable    = false

  validation {
    condition     = can(regex("^(([0-9]+[smh])+|Never)$", var.expire_after))
    error_message = "Give a duration such as 720h, or Never."
  }
}

variable "volume_size_gib" {
  description = "The size of the encrypted gp3 volume that holds container images."
  type        = number
  default     = 200
  nullable    = false

  validation {
    condition     = var.volume_size_gib >= 20 && floor(var.volume_size_gib) == var.volume_size_gib
    error_message = "Give a whole number of at least 20."
  }
}

variable "user_data" {
  description = "User data in the image family's format, which Karpenter merges with its own."
  type        = string
  default     = null
}

variable "tags" {
  description = "Tags for the capacity, and for the instances and volumes that Karpenter makes."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition = !anytrue([
      for key in keys(var.tags) : can(regex("^(aws:|capacity:|eks:eks-cluster-name$|kubernetes.io/cluster)", key))
    ])
    error_message = "eks:eks-cluster-name, aws:*, capacity:* and kubernetes.io/cluster* are reserved keys."
  }

  validation {
    condition = length(setintersection(keys(var.tags), [
      "karpenter.sh/nodepool", "karpenter.sh/nodeclaim", "karpenter.k8s.aws/ec2nodeclass",
    ])) == 0
    error_message = "Karpenter sets the tags that name its node class, node pool and node claim."
  }
}
