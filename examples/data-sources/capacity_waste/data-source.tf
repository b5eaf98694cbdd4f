data "capacity_waste" "all" {}
