# In the consumer's account, within 12 hours of the owner's apply.
resource "capacity_billing_accepter" "research" {
  reservation_id = "cr-0123456789abcdef0"
}
