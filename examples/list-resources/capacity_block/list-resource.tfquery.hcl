# terraform query -generate-config-out=generated.tf
list "capacity_block" "all" {
  provider = capacity

  # Terraform stops at 100 otherwise.
  limit = 1000

  config {
    region = "us-east-1"
  }
}
