# By ID, ID@REGION or ARN.
terraform import capacity_block.launch cr-0123456789abcdef0
