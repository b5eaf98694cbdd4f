# By the ID of the reservation or slice, with the owner's credentials.
terraform import capacity_billing_assignment.research cr-0123456789abcdef0
