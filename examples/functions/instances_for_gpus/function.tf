output "instances" {
  value = provider::capacity::instances_for_gpus("p5.48xlarge", 100)
}
