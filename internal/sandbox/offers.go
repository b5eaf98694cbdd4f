package sandbox

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"time"
)

var blockFamilies = regexp.MustCompile(`^(p4de?|p5|p5en?|p6-b200|p6-b300|trn1|trn2)\.`)

// ultraServer is what one UltraServer is made of.
type ultraServer struct {
	instanceType string
	instances    int
}

var ultraServers = map[string]ultraServer{
	"u-p6e-gb200x36": {"p6e-gb200.36xlarge", 9},
	"u-p6e-gb200x72": {"p6e-gb200.36xlarge", 18},
	"u-trn2x64":      {"trn2u.48xlarge", 4},
}

var ultraServerName = regexp.MustCompile(`^u-([a-z][a-z0-9-]*?)(x\d+)?$`)

// findUltraServer makes up a size for a type that it does not know, since AWS keeps adding types.
func findUltraServer(name string) (ultraServer, bool) {
	known, isKnown := ultraServers[name]
	if isKnown {
		return known, true
	}
	parts := ultraServerName.FindStringSubmatch(name)
	if parts == nil {
		return ultraServer{}, false
	}
	family := parts[1]
	return ultraServer{instanceType: family + ".48xlarge", instances: 4}, true
}

// offer is a block, or an extension of one, for sale.
type offer struct {
	account      string
	expires      time.Time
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

// AWS's limit on searches is a burst of 10, then one every 6.7 seconds.
const (
	searchBurst       = 10
	searchesPerSecond = 0.15
)

// bucket holds the searches that an account had left at some time.
type bucket struct {
	tokens float64
	at     time.Time
}

func (s *Sandbox) takeSearch(c *call) error {
	key := c.Account + c.Region + c.Action
	if s.searches[key] == nil {
		s.searches[key] = &bucket{tokens: searchBurst, at: c.now}
	}
	b := s.searches[key]
	b.tokens = min(searchBurst, b.tokens+searchesPerSecond*c.now.Sub(b.at).Seconds())
	b.at = c.now
	if b.tokens < 1 {
		return invalid("CapacityBlockDescribeLimitExceeded", "You have exceeded the limit for Capacity Block searches.")
	}
	b.tokens--
	return nil
}

func (c *call) blockLength(name string) time.Duration {
	c.required(name)
	length := time.Duration(c.number(name, 24, 182*24)) * time.Hour
	step := day
	if length > 14*day {
		step = 7 * day
	}
	if length%step != 0 {
		c.reject(name, "it must be whole days up to 14, or whole weeks")
	}
	return length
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
		ID: id, InstanceType: o.instanceType, Count: o.count, UltraServer: o.ultraServer, Servers: o.servers,
		Zone: o.zone.name(c.Region, c.Account), Tenancy: "default",
		Start: stamp(o.start), End: stamp(o.end), Hours: int(length.Hours()), Minutes: int(length.Minutes()) % 60,
		Fee: dollars(o.fee), Currency: "USD",
	}
	if o.segmented {
		for _, segment := range o.segments() {
			x.Segments = append(x.Segments, segment.render(c, ""))
		}
	}
	return x
}

// parts are the reservations that buying an offer makes: one for each segment or UltraServer.
func (o offer) parts() []offer {
	if o.segmented {
		return o.segments()
	}
	servers := max(1, o.servers)
	o.count /= servers
	o.fee /= float64(servers)
	return slices.Repeat([]offer{o}, servers)
}

// segments cuts an offer into two halves, of which the second is in the next zone.
func (o offer) segments() []offer {
	midpoint := o.start.Add(o.end.Sub(o.start) / 2)
	o.segmented = false
	o.fee /= 2
	first, second := o, o
	first.end = midpoint
	second.start = midpoint
	second.zone = o.zone%zonesPerRegion + 1
	return []offer{first, second}
}

const (
	// blockChangeover is the time of day, in UTC, at which blocks end and regular ones start.
	blockChangeover = 11*time.Hour + 30*time.Minute
	shortestNotice  = 30 * time.Minute
	longestNotice   = 56 * day
	offerLife       = time.Hour
)

// search is a request for offers. Its shape is an offer with no zone, dates or fee.
type search struct {
	shape                    offer
	length                   time.Duration
	earliestStart, latestEnd time.Time
}

func readSearch(c *call) (search, error) {
	q := search{
		length:        c.blockLength("CapacityDurationHours"),
		earliestStart: c.time("StartDateRange"),
		latestEnd:     c.time("EndDateRange"),
		shape: offer{
			account: c.Account, expires: c.now.Add(offerLife), ultraServer: c.form.Get("UltraserverType"),
		},
	}
	var offered bool
	if q.shape.ultraServer == "" {
		c.required("InstanceCount")
		q.shape.count = c.number("InstanceCount", 1, 64)
		q.shape.instanceType = c.form.Get("InstanceType")
		offered = blockFamilies.MatchString(q.shape.instanceType)
	} else {
		var server ultraServer
		server, offered = findUltraServer(q.shape.ultraServer)
		q.shape.servers = c.count("UltraserverCount")
		q.shape.count = q.shape.servers * server.instances
		q.shape.instanceType = server.instanceType
	}
	if c.malformed != nil {
		return q, c.malformed
	}
	if !offered {
		asked := cmp.Or(q.shape.ultraServer, q.shape.instanceType)
		return q, badValue("Capacity Blocks are not offered for %s.", asked)
	}
	return q, nil
}

func (q search) offer(start, end time.Time, z zone, priceFactor float64) offer {
	o := q.shape
	o.start = start
	o.end = end
	o.zone = z
	o.fee = fee(o.instanceType, o.count, end.Sub(start), priceFactor)
	return o
}

func (s *Sandbox) canOffer(c *call, q search, o offer) bool {
	startsTooSoon := o.start.Before(q.earliestStart)
	endsTooLate := !q.latestEnd.IsZero() && o.end.After(q.latestEnd)
	return !startsTooSoon && !endsTooLate && s.checkBlockRoom(c, o) == nil
}

// regularOffers start on the first three days that fit, each in another zone. The second is the cheapest.
func (s *Sandbox) regularOffers(c *call, q search) []offer {
	priceFactors := []float64{1.1, 1, 1.05}
	notice := max(shortestNotice, time.Duration(s.behavior.FirstOfferDays)*day)
	today := c.now.Truncate(day).Add(blockChangeover)
	var offers []offer
	for start := today; start.Sub(c.now) <= longestNotice && len(offers) < len(priceFactors); start = start.Add(day) {
		o := q.offer(start, start.Add(q.length), zone(len(offers)+1), priceFactors[len(offers)])
		if start.Sub(c.now) < notice || !s.canOffer(c, q, o) {
			continue
		}
		o.segmented = s.behavior.SegmentedOffers && len(offers) == 1 && o.servers == 0
		offers = append(offers, o)
	}
	return offers
}

// sameDayOffers start as soon as can be, and end at the changeovers on either side of the length that was asked for.
func (s *Sandbox) sameDayOffers(c *call, q search) []offer {
	start := c.now.Add(shortestNotice + time.Minute - time.Second).Truncate(time.Minute)
	if start.Sub(start.Truncate(day)) == blockChangeover {
		// That would be a regular offer, of just the length asked for.
		start = start.Add(time.Minute)
	}
	earlierEnd := start.Add(q.length - blockChangeover).Truncate(day).Add(blockChangeover)
	var offers []offer
	for _, end := range []time.Time{earlierEnd, earlierEnd.Add(day)} {
		o := q.offer(start, end, 1, 1)
		o.expires = start
		if s.canOffer(c, q, o) {
			offers = append(offers, o)
		}
	}
	return offers
}

func describeBlockOfferings(s *Sandbox, c *call) error {
	q, err := readSearch(c)
	if err != nil {
		return err
	}
	if err := s.takeSearch(c); err != nil {
		return err
	}
	offers := s.regularOffers(c, q)
	if s.behavior.SameDayOffers {
		offers = append(offers, s.sameDayOffers(c, q)...)
	}
	var listed []offerXML
	for _, o := range offers {
		id := s.newID("cbr")
		s.offers[id] = o
		listed = append(listed, o.render(c, id))
	}
	return replyXML(c, struct {
		Offers []offerXML `xml:"capacityBlockOfferingSet>item"`
	}{listed})
}
