# By ID, ID@REGION or ARN.
terraform import capacity_reservation.serving cr-0123456789abcdef0
