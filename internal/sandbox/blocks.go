package sandbox

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"strconv"
	"time"
)

var blockFamilies = regexp.MustCompile(`^(p4de?|p5|p5en?|p6-b200|p6-b300|trn1|trn2)\.`)

// ultraServers gives the instances in each type of UltraServer.
var ultraServers = map[string]int{"u-p6e-gb200x36": 9, "u-p6e-gb200x72": 18}

// offer is a block, or an extension of one, for sale.
type offer struct {
	account      string
	made         time.Time
	instanceType string
	count        int
	ultraServer  string
	servers      int
	zone         zone
	start, end   time.Time
	fee          float64
	segmented    bool
	extends      *reservation
}

// fee is made up: 16 cents a vCPU-hour, times a factor that makes offers differ.
func fee(instanceType string, count int, length time.Duration, factor float64) float64 {
	return math.Round(16*float64(vcpus(instanceType)*count)*length.Hours()*factor) / 100
}

func dollars(amount float64) string { return strconv.FormatFloat(amount, 'f', 4, 64) }

// bucket is AWS's limit on searches: a burst of 10, then one every 6.7 seconds.
type bucket struct {
	tokens float64
	at     time.Time
}

func (s *Sandbox) takeSearch(c *call) error {
	key := c.Account + c.Region + c.Action
	b := cmp.Or(s.searches[key], &bucket{tokens: 10, at: c.now})
	s.searches[key], b.tokens, b.at = b, min(10, b.tokens+0.15*c.now.Sub(b.at).Seconds()), c.now
	if b.tokens < 1 {
		return invalid("CapacityBlockDescribeLimitExceeded", "You have exceeded the limit for Capacity Block searches.")
	}
	b.tokens--
	return nil
}

func (c *call) blockLength(name string) time.Duration {
	c.required(name)
	hours := c.number(name, 24, 182*24)
	if hours%24 != 0 || hours > 14*24 && hours%(7*24) != 0 {
		c.reject(name, "it must be whole days up to 14, or whole weeks")
	}
	return time.Duration(hours) * time.Hour
}

type offerXML struct {
	ID           string     `xml:"capacityBlockOfferingId,omitempty"`
	InstanceType string     `xml:"instanceType"`
	Count        int        `xml:"instanceCount"`
	Zone         string     `xml:"availabilityZone"`
	Start        string     `xml:"startDate"`
	End          string     `xml:"endDate"`
	Hours        int        `xml:"capacityBlockDurationHours"`
	Minutes      int        `xml:"capacityBlockDurationMinutes"`
	Fee          string     `xml:"upfrontFee"`
	Currency     string     `xml:"currencyCode"`
	Tenancy      string     `xml:"tenancy"`
	UltraServer  string     `xml:"ultraserverType,omitempty"`
	Servers      int        `xml:"ultraserverCount,omitempty"`
	Segments     []offerXML `xml:"capacityBlockOfferingSegmentSet>item"`
}

func (o offer) render(c *call, id string) offerXML {
	length := o.end.Sub(o.start)
	x := offerXML{
		id, o.instanceType, o.count, o.zone.name(c.Region, c.Account), stamp(o.start), stamp(o.end), int(length.Hours()), int(length.Minutes()) % 60,
		dollars(o.fee), "USD", "default", o.ultraServer, o.servers, nil,
	}
	if o.segmented {
		for _, segment := range o.parts() {
			x.Segments = append(x.Segments, segment.render(c, ""))
		}
	}
	return x
}

// parts are the reservations that buying an offer makes: one for each segment or UltraServer.
func (o offer) parts() []offer {
	if o.segmented {
		first, second := o, o
		first.segmented, first.fee, first.end = false, o.fee/2, o.start.Add(o.end.Sub(o.start)/2)
		second.segmented, second.fee, second.start, second.zone = false, o.fee/2, first.end, o.zone%zonesPerRegion+1
		return []offer{first, second}
	}
	parts := make([]offer, max(1, o.servers))
	for i := range parts {
		parts[i] = o
		parts[i].count, parts[i].fee = o.count/len(parts), o.fee/float64(len(parts))
	}
	return parts
}

func describeBlockOfferings(s *Sandbox, c *call) error {
	length, earliest, latest := c.blockLength("CapacityDurationHours"), c.time("StartDateRange"), c.time("EndDateRange")
	shape := offer{account: c.Account, made: c.now, instanceType: c.form.Get("InstanceType"), ultraServer: c.form.Get("UltraserverType")}
	if shape.ultraServer != "" {
		shape.servers = c.count("UltraserverCount")
		shape.instanceType, shape.count = "p6e-gb200.36xlarge", shape.servers*ultraServers[shape.ultraServer]
	} else {
		c.required("InstanceCount")
		shape.count = c.number("InstanceCount", 1, 64)
	}
	if c.malformed != nil {
		return c.malformed
	}
	if shape.count == 0 || shape.ultraServer == "" && !blockFamilies.MatchString(shape.instanceType) {
		return invalid("InvalidParameterValue", "Capacity Blocks are not offered for %s%s.", c.form.Get("InstanceType"), shape.ultraServer)
	}
	if err := s.takeSearch(c); err != nil {
		return err
	}
	var listed []offerXML
	factors := []float64{1.1, 1, 1.05}
	for start := c.now.Truncate(day).Add(11*time.Hour + 30*time.Minute); len(listed) < len(factors) && start.Sub(c.now) <= 56*day; start = start.Add(day) {
		o := shape
		o.start, o.end, o.zone = start, start.Add(length), zone(len(listed)+1)
		if o.start.Sub(c.now) < 30*time.Minute || o.start.Before(earliest) || !latest.IsZero() && o.end.After(latest) || s.checkBlockRoom(c, o) != nil {
			continue
		}
		o.fee = fee(o.instanceType, o.count, length, factors[len(listed)])
		o.segmented = s.behavior.SegmentedOffers && len(listed) == 1 && o.servers == 0
		id := s.newID("cbr")
		s.offers[id], listed = o, append(listed, o.render(c, id))
	}
	return replyXML(c, struct {
		Offers []offerXML `xml:"capacityBlockOfferingSet>item"`
	}{listed})
}

func (s *Sandbox) checkBlockRoom(c *call, o offer) error {
	own, inZone := o.count, o.count
	for _, r := range s.reservations {
		if r.isBlock && r.live() && r != o.extends && r.start.Before(o.end) && r.end.After(o.start) {
			if r.owner == c.Account {
				own += r.wanted
			}
			if r.region == c.Region && r.zone == o.zone && r.instanceType == o.instanceType {
				inZone += r.wanted
			}
		}
	}
	for _, limit := range s.behavior.Capacity {
		if limit.InstanceType == o.instanceType && (limit.Zone == "" || limit.Zone == o.zone.id(c.Region)) && inZone > limit.Instances {
			return invalid("InvalidCapacityBlockOfferingIdExpired", "The offering is no longer available.")
		}
	}
	if own > 256 {
		return invalid("InstanceLimitExceeded", "You can have at most 256 instances across Capacity Blocks.")
	}
	return nil
}

func (s *Sandbox) findOffer(c *call, parameter string) (offer, error) {
	o, found := s.offers[c.required(parameter)]
	switch {
	case c.malformed != nil:
		return o, c.malformed
	case !found || o.account != c.Account || (o.extends == nil) != (c.Action == "PurchaseCapacityBlock"):
		return o, invalid("InvalidCapacityBlockOfferingIdNotFound", "The offering was not found.")
	case c.now.Sub(o.made) > time.Hour:
		return o, invalid("InvalidCapacityBlockOfferingIdExpired", "The offering has expired.")
	}
	return o, s.checkBlockRoom(c, o)
}

// purchaseBlock takes no token, and sells one offering as often as it is asked to: the worst that AWS might do.
func purchaseBlock(s *Sandbox, c *call) error {
	tags := c.tagSpecifications("TagSpecification")
	platform := c.choice("InstancePlatform", "Linux/UNIX", "Red Hat Enterprise Linux", "RHEL with HA", "SUSE Linux", "Ubuntu Pro")
	o, err := s.findOffer(c, "CapacityBlockOfferingId")
	if err != nil {
		return err
	}
	var bought []reservationXML
	for _, part := range o.parts() {
		tags[requestedQuantityTag], tags["aws:ec2capacityreservation:capacityReservationType"] = strconv.Itoa(part.count), "capacity-block"
		r := s.add(c, facts{
			isBlock: true, ultraServer: part.ultraServer, state: paymentPending, instanceType: part.instanceType, wanted: part.count, zone: part.zone,
			platform: platform, tenancy: "default", match: "targeted", start: part.start, end: part.end,
		}, maps.Clone(tags))
		s.record(Block, r, part.count, part.fee)
		bought = append(bought, s.render(c, &r.facts))
	}
	return replyXML(c, struct {
		First reservationXML   `xml:"capacityReservation"`
		All   []reservationXML `xml:"capacityReservationSet>item"`
	}{bought[0], bought})
}
