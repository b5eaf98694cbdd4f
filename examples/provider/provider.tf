terraform {
  required_providers {
    capacity = { source = "terraformprovidercapacity/capacity" }
  }
}

provider "capacity" {
  region              = "us-east-1"
  allowed_account_ids = ["111111111111"]

  default_tags {
    tags = { team = "ml-platform" }
  }

  ignore_tags {
    key_prefixes = ["finops:"]
  }
}
