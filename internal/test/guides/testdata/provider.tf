terraform {
  required_providers {
    capacity = { source = "terraformprovidercapacity/capacity" }
  }
}

provider "capacity" {
  region = "us-east-1"
}
