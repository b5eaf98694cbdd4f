terraform {
  required_version = ">= 1.8"

  required_providers {
    capacity = { source = "terraformprovidercapacity/capacity" }
    aws      = { source = "hashicorp/aws", version = ">= 6.0" }
  }
}
