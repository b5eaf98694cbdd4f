# In the consumer's account.
resource "capacity_share_accepter" "partner" {
  share_arn = "arn:aws:ram:us-east-1:999999999999:resource-share/00000000-0000-4000-8000-000000000001"
}
