# By the ID of the reservation or slice, with the consumer's credentials.
terraform import capacity_billing_accepter.research cr-0123456789abcdef0
