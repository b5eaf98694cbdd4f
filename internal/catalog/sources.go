package catalog

// Sources names the sources of usage, as capacity_floor's arguments do. The gate's settings choose among them.
var Sources = []string{"file", "prometheus", "cloudwatch", "capacity_manager", "athena"}
