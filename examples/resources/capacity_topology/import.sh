# By the ID of its source.
terraform import capacity_topology.teams cr-0123456789abcdef0
