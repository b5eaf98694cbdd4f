package sandbox

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

const unknownInstance = "InvalidInstanceID.NotFound"

type instance struct {
	id, owner, region                       string
	instanceType, platform, tenancy, market string
	zone                                    zone
	launched                                time.Time
	in                                      *reservation
	terminated                              bool
	// open is whether it takes any open reservation. Otherwise it asked for one reservation, for a group, or for none.
	open  bool
	group *group

	// The rest is empty for an instance that no call launched. data is what its launch asked for.
	data                    params
	tags                    map[string]string
	subnet, placementGroup  *object
	securityGroups, volumes []*object
}

func (i *instance) pool() pool { return pool{i.region, i.instanceType, i.zone} }

func (c *call) runs(i *instance) bool { return i.owner == c.Account && i.region == c.Region }

func (s *Sandbox) anyRunning(test func(*instance) bool) bool {
	return slices.ContainsFunc(s.instances, func(i *instance) bool { return !i.terminated && test(i) })
}

func (s *Sandbox) findInstance(c *call, id string) (*instance, error) {
	// IDs have one width, and count up.
	at, found := slices.BinarySearchFunc(s.instances, id, func(i *instance, id string) int {
		return cmp.Compare(i.id, id)
	})
	if !found || !c.runs(s.instances[at]) {
		return nil, invalid(unknownInstance, "The instance ID '%s' does not exist.", id)
	}
	return s.instances[at], nil
}

// askedInstances returns those that the call names, or else all of the caller's.
func (s *Sandbox) askedInstances(c *call) ([]*instance, error) {
	ids := c.list("InstanceId")
	for _, id := range ids {
		if _, err := s.findInstance(c, id); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(s.instances), func(i *instance) bool {
		return !c.runs(i) || !allows(ids, i.id)
	}), nil
}

func runInstances(s *Sandbox, c *call) (answer, error) {
	least := c.count("MinCount")
	most := cmp.Or(c.number("MaxCount", least, maxCount), least)
	// Reading the tags checks them.
	c.tagSpecifications("TagSpecification")
	if c.malformed != nil {
		return nil, c.malformed
	}
	l, err := s.readLaunch(c, c.params())
	if err != nil {
		return nil, err
	}
	places, err := s.land(c, l, least, most)
	if err != nil {
		return nil, err
	}
	var launched []*instance
	for _, in := range places {
		i := s.start(c, l, in)
		s.attachVolumes(c, i)
		launched = append(launched, i)
	}
	return func(c *call) error { return replyXML(c, renderLaunch(launched...)) }, nil
}

func terminateInstances(s *Sandbox, c *call) error {
	c.required("InstanceId.1")
	if c.malformed != nil {
		return c.malformed
	}
	asked, err := s.askedInstances(c)
	if err != nil {
		return err
	}
	for _, i := range asked {
		if i.data["DisableApiTermination"] == "true" {
			return invalid("OperationNotPermitted", "The instance '%s' has disableApiTermination set.", i.id)
		}
	}
	var changes []params
	for _, i := range asked {
		change := params{"InstanceId": i.id, "PreviousState.Name": i.state()}
		s.terminate(i)
		change["CurrentState.Name"] = i.state()
		changes = append(changes, change)
	}
	out := params{}
	out.putItems("instancesSet", changes)
	return replyEC2(c, out)
}

// instanceFilters gives what each filter reads.
var instanceFilters = map[string]func(*instance) string{
	"instance-id":             func(i *instance) string { return i.id },
	"instance-type":           func(i *instance) string { return i.instanceType },
	"instance-state-name":     (*instance).state,
	"instance-lifecycle":      func(i *instance) string { return i.market },
	"availability-zone":       func(i *instance) string { return i.zone.name(i.region, i.owner) },
	"availability-zone-id":    func(i *instance) string { return i.zone.id(i.region) },
	"capacity-reservation-id": (*instance).reservationID,
	"image-id":                func(i *instance) string { return i.data["ImageId"] },
	"tenancy":                 func(i *instance) string { return i.tenancy },
	"subnet-id":               func(i *instance) string { return fieldOf(i.subnet, "SubnetId") },
	"vpc-id":                  func(i *instance) string { return fieldOf(i.subnet, "VpcId") },
	"placement-group-name":    func(i *instance) string { return fieldOf(i.placementGroup, "GroupName") },
}

func describeInstances(s *Sandbox, c *call) error {
	wanted := c.filters(slices.Collect(maps.Keys(instanceFilters))...)
	asked, err := s.askedInstances(c)
	if err != nil {
		return err
	}
	fields := map[string]string{}
	asked = slices.DeleteFunc(asked, func(i *instance) bool {
		for name := range wanted {
			if read := instanceFilters[name]; read != nil {
				fields[name] = read(i)
			}
		}
		return !wanted.match(fields, i.tags)
	})
	asked, next, err := queryPage(s, c, asked)
	if err != nil {
		return err
	}
	var listed []launchXML
	for _, i := range asked {
		listed = append(listed, renderLaunch(i))
	}
	return replyXML(c, struct {
		Launches []launchXML `xml:"reservationSet>item"`
		Next     string      `xml:"nextToken,omitempty"`
	}{listed, next})
}
