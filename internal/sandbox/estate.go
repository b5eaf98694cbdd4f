package sandbox

import (
	"cmp"
	"slices"
)

// estate is what an account has in a region, besides its reservations, instances and groups.
type estate struct {
	volumes    []volumeXML
	activities []activity
	requests   []quotaRequestJSON
	advice     []advice
	metrics    []Metric

	reservedInstances []ReservedInstances

	objects       []*object
	hadDefaultVPC bool
}

func (s *Sandbox) estateOf(account, region string) *estate {
	key := account + region
	s.estates[key] = cmp.Or(s.estates[key], &estate{})
	return s.estates[key]
}

type volumeXML struct {
	ID         string   `xml:"volumeId"`
	Type       string   `xml:"volumeType"`
	GiB        int      `xml:"size"`
	IOPS       int      `xml:"iops,omitempty"`
	Throughput int      `xml:"throughput,omitempty"`
	State      string   `xml:"status"`
	Created    string   `xml:"createTime"`
	Tags       []tagXML `xml:"tagSet>item"`
	Others     []element
}

func describeVolumes(s *Sandbox, c *call) error {
	volumes := s.estateOf(c.Account, c.Region).volumes
	if attached := s.attachedVolumes(c); len(attached) > 0 {
		volumes = slices.Concat(volumes, attached)
	}
	if ids := c.list("VolumeId"); len(ids) > 0 {
		volumes = slices.DeleteFunc(slices.Clone(volumes), func(v volumeXML) bool { return !slices.Contains(ids, v.ID) })
	}
	listed, next, err := queryPage(s, c, volumes)
	if err != nil {
		return err
	}
	return replyXML(c, struct {
		Volumes []volumeXML `xml:"volumeSet>item"`
		Next    string      `xml:"nextToken,omitempty"`
	}{listed, next})
}

func describeRegions(s *Sandbox, c *call) error {
	type regionXML struct {
		Name  string `xml:"regionName"`
		OptIn string `xml:"optInStatus"`
	}
	names := s.behavior.Regions
	if len(names) == 0 {
		names = []string{east, west}
	}
	var regions []regionXML
	for _, name := range names {
		if allows(c.list("RegionName"), name) {
			regions = append(regions, regionXML{Name: name, OptIn: "opt-in-not-required"})
		}
	}
	return replyXML(c, struct {
		Regions []regionXML `xml:"regionInfo>item"`
	}{regions})
}

func describeBlockStatus(s *Sandbox, c *call) error {
	type statusXML struct {
		ID           string `xml:"capacityBlockId"`
		Interconnect string `xml:"interconnectStatus"`
		Total        int    `xml:"totalCapacity"`
		Unavailable  int    `xml:"totalUnavailableCapacity"`
	}
	var statuses []statusXML
	for _, r := range s.reservations {
		if id := r.blockID(); id != "" && r.owner == c.Account && slices.Contains(c.list("CapacityBlockId"), id) {
			statuses = append(statuses, statusXML{id, cmp.Or(r.interconnect, "ok"), r.total, r.broken})
		}
	}
	return replyXML(c, struct {
		Statuses []statusXML `xml:"capacityBlockStatusSet>item"`
	}{statuses})
}
