# By ID, ID@REGION or ARN.
terraform import capacity_future_reservation.growth cr-0123456789abcdef0
