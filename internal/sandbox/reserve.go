package sandbox

import (
	"net/http"
	"regexp"
	"strconv"
	"time"
)

const requestedQuantityTag = "aws:ec2capacityreservation:incrementalRequestedQuantity"

var (
	requestFamilies     = regexp.MustCompile(`^(c|gr?|i[ms]?|m|r|t)\d`)
	longRequestFamilies = regexp.MustCompile(`^(u[-\d]|x\d)`)
)

func createReservation(s *Sandbox, c *call) error {
	return s.once(c, func() (func(*call) error, error) {
		f, err := readReservation(c)
		tags := c.tagSpecifications("TagSpecifications")
		event := Reserved
		switch {
		case err != nil:
		case c.malformed != nil:
			err = c.malformed
		case c.form.Has("StartDate") || c.form.Has("CommitmentDuration"):
			event, tags[requestedQuantityTag] = Requested, strconv.Itoa(f.wanted)
			err = s.checkRequest(c, &f)
		default:
			f.state, f.start, f.total = active, c.now, f.wanted
			if s.behavior.CreatePending || s.behavior.CreateFailsLater {
				f.state = pending
			}
			err = s.checkCapacity(c.Region, f, f.wanted)
		}
		if err == nil {
			err = s.checkQuota(c, f.instanceType, f.wanted)
		}
		if err != nil {
			return nil, err
		}
		r := s.add(c, f, tags)
		s.record(event, r, f.wanted, 0)
		return func(c *call) error {
			return replyXML(c, struct {
				Reservation reservationXML `xml:"capacityReservation"`
			}{s.render(c, &r.facts)})
		}, nil
	})
}

func readReservation(c *call) (facts, error) {
	f := facts{
		instanceType: c.required("InstanceType"), platform: c.required("InstancePlatform"), wanted: c.count("InstanceCount"),
		tenancy: c.choice("Tenancy", "default", "dedicated"), match: c.choice("InstanceMatchCriteria", "open", "targeted"),
		zone:  c.zone(c.form.Get("AvailabilityZone"), c.form.Get("AvailabilityZoneId")),
		start: c.time("StartDate"), end: c.time("EndDate"), placementGroup: c.form.Get("PlacementGroupArn"),
		outpost:      c.form.Get("OutpostArn"),
		commitment:   time.Duration(c.number("CommitmentDuration", 1, 200_000_000)) * time.Second,
		ebsOptimized: c.form.Get("EbsOptimized") == "true", ephemeralStorage: c.form.Get("EphemeralStorage") == "true",
	}
	switch {
	case c.malformed != nil:
		return f, c.malformed
	case c.form.Has("AvailabilityZone") == c.form.Has("AvailabilityZoneId"):
		return f, invalid("InvalidParameterCombination", "Give one of AvailabilityZone and AvailabilityZoneId.")
	case f.zone == 0:
		return f, invalid("InvalidParameterValue", "Invalid availability zone: [%s%s]", c.form.Get("AvailabilityZone"), c.form.Get("AvailabilityZoneId"))
	case vcpus(f.instanceType) == 0:
		return f, invalid("InvalidParameterValue", "Invalid value '%s' for InstanceType.", f.instanceType)
	}
	return f, checkEnd(c, f.end)
}

func checkEnd(c *call, end time.Time) error {
	switch limited := c.form.Get("EndDateType") == "limited"; {
	case limited == end.IsZero():
		return invalid("InvalidParameterCombination", "An EndDateType of limited needs an EndDate, and unlimited forbids one.")
	case limited && !end.After(c.now):
		return invalid("InvalidParameterValue", "EndDate must be in the future.")
	}
	return nil
}

func (s *Sandbox) checkRequest(c *call, f *facts) error {
	f.state, f.originalStart = assessing, f.start
	long := longRequestFamilies.MatchString(f.instanceType) && !s.otherwise(NoUOrXRequests)
	switch lead := f.start.Sub(c.now); {
	case !long && !requestFamilies.MatchString(f.instanceType):
		return invalid("Unsupported", "Future-dated Capacity Reservations are not supported for %s.", f.instanceType)
	case lead < 5*day || lead > 120*day:
		return invalid("InvalidParameterValue", "StartDate must be between 5 and 120 days from now.")
	case f.commitment < 14*day || long && f.commitment < 84*day:
		return invalid("InvalidParameterValue", "CommitmentDuration is below the minimum.")
	case vcpus(f.instanceType)*f.wanted < 32:
		return invalid("InvalidParameterValue", "A future-dated Capacity Reservation needs at least 32 vCPUs.")
	case f.match != "targeted", f.placementGroup != "", f.outpost != "", c.form.Get("DeliveryPreference") != "incremental":
		return invalid("InvalidParameterCombination", "A future-dated Capacity Reservation is targeted and incremental, with no placement group or Outpost.")
	case !f.end.IsZero() && f.end.Before(f.start.Add(f.commitment)):
		return invalid("InvalidParameterValue", "EndDate may not fall inside the commitment.")
	}
	return nil
}

func (s *Sandbox) checkCapacity(region string, f facts, more int) error {
	for _, limit := range s.behavior.Capacity {
		if limit.InstanceType != f.instanceType || limit.Zone != "" && limit.Zone != f.zone.id(region) {
			continue
		}
		held := s.index.held[pool{region, f.instanceType, f.zone}]
		if held+more > limit.Instances {
			return &apiError{http.StatusInternalServerError, "InsufficientInstanceCapacity", "Insufficient capacity."}
		}
	}
	return nil
}

func (s *Sandbox) checkQuota(c *call, instanceType string, more int) error {
	if s.behavior.VCPUQuota == 0 {
		return nil
	}
	used := s.index.vcpus[accountRegion{c.Account, c.Region}] + more*vcpus(instanceType)
	if used > s.behavior.VCPUQuota {
		return invalid("VcpuLimitExceeded", "You have requested more vCPU capacity than your current vCPU limit of %d allows.", s.behavior.VCPUQuota)
	}
	return nil
}
