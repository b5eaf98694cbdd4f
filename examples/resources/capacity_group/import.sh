# By name, NAME@REGION or ARN.
terraform import capacity_group.gpus gpus
