output "cause" {
  value = provider::capacity::classify_error("VcpuLimitExceeded") # "quota"
}
