package prometheus

import (
	"regexp"
	"slices"
)

// localZone matches a Local Zone or a Wavelength Zone, by name or ID: us-east-1-atl-2a, or use1-atl2-az1.
var localZone = regexp.MustCompile(`^[a-z-]+[0-9]+-[a-z]+[0-9]*-`)

var regionOfZone = regexp.MustCompile(`^[a-z-]+[0-9]+`)

// placeLabels are the labels that say what and where a node is.
type placeLabels struct {
	instanceType, region, zone, zoneID []string
	// purchase says whether a node is Spot. It does not narrow the pool.
	purchase []string
}

// kubernetesLabels spells Kubernetes' own labels, old and new, with each of the prefixes.
func kubernetesLabels(prefixes ...string) placeLabels {
	spell := func(names ...string) (labels []string) {
		for _, prefix := range prefixes {
			for _, name := range names {
				labels = append(labels, prefix+name)
			}
		}
		return labels
	}
	return placeLabels{
		instanceType: spell("node_kubernetes_io_instance_type", "beta_kubernetes_io_instance_type", "instance_type"),
		region:       spell("topology_kubernetes_io_region", "failure_domain_beta_kubernetes_io_region"),
		zone:         spell("topology_kubernetes_io_zone", "failure_domain_beta_kubernetes_io_zone"),
		zoneID:       spell("topology_k8s_aws_zone_id"),
		purchase: spell(
			"karpenter_sh_capacity_type", "eks_amazonaws_com_capacity_type", "eks_amazonaws_com_capacityType",
			"node_kubernetes_io_lifecycle"),
	}
}

func (l placeLabels) all() []string { return slices.Concat(l.instanceType, l.region, l.zone, l.zoneID) }

func (l placeLabels) regionsOf(nodes kinds) []string {
	regions := nodes.values(l.region...)
	for _, zone := range nodes.values(l.zone...) {
		region := regionOfZone.FindString(zone)
		if isAWSRegion(region) {
			regions = append(regions, region)
		}
	}
	return regions
}

func (l placeLabels) zones() []string { return slices.Concat(l.zone, l.zoneID) }
