version = "v1"

policy "capacity" {
  enabled           = true
  enforcement_level = "hard-mandatory"
}
