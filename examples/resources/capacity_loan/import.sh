# By the ID of the interruptible reservation.
terraform import capacity_loan.training cr-0123456789abcdef0
