output "break_even" {
  value = provider::capacity::break_even(3.99, 3.19)
}
