# By the fill's ID or name, or the ID of one of its reservations. Add @REGION for another region.
terraform import capacity_fill.training training
