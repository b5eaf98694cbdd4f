# By the share's ARN.
terraform import capacity_share_accepter.partner arn:aws:ram:us-east-1:111111111111:resource-share/00000000-0000-4000-8000-000000000001
