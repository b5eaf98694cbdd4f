package sandbox

import (
	"net/http"
	"regexp"
	"strconv"
	"time"
)

const requestedQuantityTag = "aws:ec2capacityreservation:incrementalRequestedQuantity"

// The limits on a future-dated request.
const (
	shortestLead           = 5 * day
	longestLead            = 120 * day
	shortestCommitment     = 14 * day
	shortestUOrXCommitment = 84 * day
	maxCommitmentSeconds   = 200_000_000
	fewestRequestVCPUs     = 32
)

var (
	requestFamilies = regexp.MustCompile(`^(c|gr?|i[ms]?|m|r|t)\d`)
	uOrXFamilies    = regexp.MustCompile(`^(u[-\d]|x\d)`)
)

var platforms = []string{
	"Linux/UNIX", "SUSE Linux", "Ubuntu Pro",
	"Linux with SQL Server Standard", "Linux with SQL Server Web", "Linux with SQL Server Enterprise",
	"Red Hat Enterprise Linux",
	"RHEL with SQL Server Standard", "RHEL with SQL Server Web", "RHEL with SQL Server Enterprise",
	"RHEL with HA", "RHEL with HA and SQL Server Standard", "RHEL with HA and SQL Server Enterprise",
	"Windows", "Windows with SQL Server",
	"Windows with SQL Server Standard", "Windows with SQL Server Web", "Windows with SQL Server Enterprise",
}

func createReservation(s *Sandbox, c *call) (answer, error) {
	tags := c.tagSpecifications("TagSpecifications")
	f, err := readReservation(c)
	if err != nil {
		return nil, err
	}
	futureDated := c.form.Has("StartDate") || c.form.Has("CommitmentDuration")
	if futureDated {
		err = s.checkRequest(c, f)
	} else {
		err = s.checkCapacity(c.Region, f, f.wanted)
	}
	if err != nil {
		return nil, err
	}
	if err := s.checkQuota(c, f.instanceType, f.wanted); err != nil {
		return nil, err
	}

	var r *reservation
	if futureDated {
		r = s.addRequest(c, f, tags)
	} else {
		r = s.addImmediate(c, f, tags)
	}
	return func(c *call) error {
		return replyXML(c, struct {
			Reservation reservationXML `xml:"capacityReservation"`
		}{s.render(c, &r.facts)})
	}, nil
}

func (s *Sandbox) addRequest(c *call, f facts, tags map[string]string) *reservation {
	f.state = assessing
	f.originalStart = f.start
	tags[requestedQuantityTag] = strconv.Itoa(f.wanted)
	r := s.add(c, f, tags)
	s.record(Requested, r, f.wanted, 0)
	return r
}

func (s *Sandbox) addImmediate(c *call, f facts, tags map[string]string) *reservation {
	f.state = active
	if s.behavior.CreatePending || s.behavior.CreateFailsLater {
		f.state = pending
	}
	f.start = c.now
	f.total = f.wanted
	r := s.add(c, f, tags)
	s.record(Reserved, r, f.wanted, 0)
	s.absorb(r)
	return r
}

func readReservation(c *call) (facts, error) {
	zoneName := c.form.Get("AvailabilityZone")
	zoneID := c.form.Get("AvailabilityZoneId")
	c.required("InstancePlatform")
	f := facts{
		instanceType:     c.required("InstanceType"),
		platform:         c.choice("InstancePlatform", platforms...),
		wanted:           c.count("InstanceCount"),
		tenancy:          c.choice("Tenancy", "default", "dedicated"),
		match:            c.choice("InstanceMatchCriteria", open, targeted),
		zone:             c.zone(zoneName, zoneID),
		start:            c.time("StartDate"),
		end:              c.time("EndDate"),
		placementGroup:   c.form.Get("PlacementGroupArn"),
		outpost:          c.form.Get("OutpostArn"),
		commitment:       time.Duration(c.number("CommitmentDuration", 1, maxCommitmentSeconds)) * time.Second,
		ebsOptimized:     c.form.Get("EbsOptimized") == "true",
		ephemeralStorage: c.form.Get("EphemeralStorage") == "true",
	}
	switch {
	case c.malformed != nil:
		return f, c.malformed
	case c.form.Has("AvailabilityZone") == c.form.Has("AvailabilityZoneId"):
		return f, badCombination("Give one of AvailabilityZone and AvailabilityZoneId.")
	case f.zone == 0:
		return f, badValue("Invalid availability zone: [%s%s]", zoneName, zoneID)
	case vcpus(f.instanceType) == 0:
		return f, badValue("Invalid value '%s' for InstanceType.", f.instanceType)
	}
	return f, checkEnd(c, f.end)
}

func checkEnd(c *call, end time.Time) error {
	limited := c.form.Get("EndDateType") == "limited"
	dated := !end.IsZero()
	switch {
	case limited != dated:
		return badCombination("An EndDateType of limited needs an EndDate, and unlimited forbids one.")
	case dated && !end.After(c.now):
		return badValue("EndDate must be in the future.")
	}
	return nil
}

func (s *Sandbox) checkRequest(c *call, f facts) error {
	offered := requestFamilies.MatchString(f.instanceType)
	leastCommitment := shortestCommitment
	if uOrXFamilies.MatchString(f.instanceType) {
		offered = !s.otherwise(NoUOrXRequests)
		leastCommitment = shortestUOrXCommitment
	}
	lead := f.start.Sub(c.now)
	switch {
	case !offered:
		return invalid("Unsupported", "Future-dated Capacity Reservations are not supported for %s.", f.instanceType)
	case lead < shortestLead || lead > longestLead:
		return badValue("StartDate must be between 5 and 120 days from now.")
	case f.commitment < leastCommitment:
		return badValue("CommitmentDuration is below the minimum.")
	case vcpus(f.instanceType)*f.wanted < fewestRequestVCPUs:
		return badValue("A future-dated Capacity Reservation needs at least 32 vCPUs.")
	case f.match != targeted || c.form.Get("DeliveryPreference") != "incremental":
		return badCombination("A future-dated Capacity Reservation is targeted and incremental.")
	case f.placementGroup != "" || f.outpost != "":
		return badCombination("A future-dated Capacity Reservation has no placement group or Outpost.")
	case f.endsBefore(f.start.Add(f.commitment)):
		return badValue("EndDate may not fall inside the commitment.")
	}
	return nil
}

// capacityOf is the least that the behavior's entries give a pool.
func (s *Sandbox) capacityOf(p pool) (instances int, limited bool) {
	for _, limit := range s.behavior.Capacity {
		coversZone := limit.Zone == "" || limit.Zone == p.zone.id(p.region)
		if limit.InstanceType == p.instanceType && coversZone && (!limited || limit.Instances < instances) {
			instances, limited = limit.Instances, true
		}
	}
	return instances, limited
}

// hasRoom is whether the behavior's capacity allows that many instances in a pool.
func (s *Sandbox) hasRoom(p pool, instances int) bool {
	most, limited := s.capacityOf(p)
	return !limited || instances <= most
}

func (s *Sandbox) checkCapacity(region string, f facts, more int) error {
	p := pool{region, f.instanceType, f.zone}
	if !s.hasRoom(p, s.index.held[p]+more) {
		return &apiError{http.StatusInternalServerError, "InsufficientInstanceCapacity", "Insufficient capacity."}
	}
	return nil
}

func (s *Sandbox) checkQuota(c *call, instanceType string, more int) error {
	quota := s.behavior.VCPUQuota
	needed := s.index.vcpus[accountRegion{c.Account, c.Region}] + more*vcpus(instanceType)
	if quota > 0 && needed > quota {
		return invalid("VcpuLimitExceeded",
			"You have requested more vCPU capacity than your current vCPU limit of %d allows.", quota)
	}
	return nil
}
