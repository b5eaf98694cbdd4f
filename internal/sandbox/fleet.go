package sandbox

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"
)

// The accounts and regions of the fleet scenario, a made-up company.
const (
	platformAccount  = scenarioAccount
	servingAccount   = "222222222222"
	researchAccount  = "333333333333"
	analyticsAccount = "444444444444"

	east = "us-east-1"
	west = "us-west-2"
)

// site is an account in a region, for a scenario to fill.
type site struct {
	box *Sandbox
	*call
}

func (s *Sandbox) site(account, region string) site {
	return site{s, &call{Call: Call{Account: account, Region: region}, now: s.now()}}
}

// days is on the hour, as the dates that people choose are.
func (at site) days(n int) time.Time { return at.now.Truncate(time.Hour).AddDate(0, 0, n) }

// blockEnd is the time of day at which blocks start and end.
func (at site) blockEnd(days int) time.Time {
	return at.days(days).Truncate(day).Add(11*time.Hour + 30*time.Minute)
}

// hold makes a reservation. What f leaves out is that of an active, targeted one, made some months ago.
func (at site) hold(f facts, tags ...map[string]string) *reservation {
	f.platform, f.tenancy = "Linux/UNIX", "default"
	f.zone = max(1, f.zone)
	if f.state == "" {
		f.state = active
	}
	if f.match == "" {
		f.match = targeted
	}
	if f.start.IsZero() {
		f.start = at.days(-140)
	}
	all := map[string]string{}
	for _, layer := range tags {
		maps.Copy(all, layer)
	}
	if f.isBlock {
		all[reservationTypeTag] = "capacity-block"
	}
	if f.isBlock || f.futureDated() {
		all[requestedQuantityTag] = strconv.Itoa(f.wanted)
	}
	r := at.box.add(at.call, f, all)
	r.seen = true
	r.created = slices.MinFunc([]time.Time{f.start, at.days(-10)}, time.Time.Compare)
	return r
}

// run starts an account's instances in a reservation.
func (at site) run(r *reservation, account string, count int) {
	for range count {
		at.box.launch(account, r.region, r.instanceType, r.zone, r)
	}
}

// use is hold, with some of the owner's instances running.
func (at site) use(used int, f facts, tags ...map[string]string) *reservation {
	r := at.hold(f, tags...)
	at.run(r, at.Account, used)
	return r
}

func (at site) share(r *reservation, name, consumer string, tags map[string]string) {
	at.box.shares = append(at.box.shares, &share{
		arn: at.box.newRAMARN(at.call, "resource-share"), name: name, owner: at.Account, region: at.Region, tags: tags,
		links: []*link{
			{kind: resourceKind, entity: r.arn(), status: associated, made: r.created, accessible: r.created},
			{kind: personKind, entity: consumer, status: associated, made: r.created, accessible: r.created},
		},
	})
}

// slice is a slice as capacity_topology leaves it, shared with one account.
func (at site) slice(source *reservation, name string, total int, consumer string, own map[string]string) *reservation {
	tags := map[string]string{"capacity:source": source.id, "capacity:slice": name}
	maps.Copy(tags, own)
	r := at.hold(facts{instanceType: source.instanceType, zone: source.zone, total: total}, tags)
	at.share(r, "capacity-"+source.id+"-"+name, consumer, tags)
	return r
}

func (at site) lend(source *reservation, count int, tags map[string]string) *reservation {
	loan := at.hold(facts{
		instanceType: source.instanceType, zone: source.zone, total: count, start: at.days(-20),
		lender: source.id, zeroSize: cancelAtZero,
	}, tags)
	source.loanID, source.loanStatus, source.loanZeroSize = loan.id, active, cancelAtZero
	source.lent = count
	source.total -= count
	return loan
}

func named(name string) map[string]string { return map[string]string{"Name": name} }

// managed has the tags that this provider leaves on a reservation.
func managed(name string, count int) map[string]string {
	return map[string]string{"capacity:name": name, "capacity:count": fmt.Sprintf("%d %[1]d", count)}
}

func team(name string) map[string]string {
	costCenters := map[string]string{"platform": "1000", "serving": "4100", "research": "5200", "analytics": "6300"}
	return map[string]string{"team": name, "cost-center": costCenters[name]}
}

func (st stage) fleet() {
	s := st.box
	company := []string{platformAccount, servingAccount, researchAccount, analyticsAccount}
	others := slices.DeleteFunc(slices.Clone(s.behavior.Organization), func(account string) bool {
		return slices.Contains(company, account)
	})
	s.behavior.Organization = slices.Concat(company, others)
	s.behavior.AccountNames = map[string]string{
		platformAccount: "platform", servingAccount: "serving",
		researchAccount: "research", analyticsAccount: "analytics",
	}

	s.site(platformAccount, east).madeByHand()
	s.site(platformAccount, east).sharedOut()
	s.site(platformAccount, east).dated()
	s.site(platformAccount, west).secondRegion()
	s.memberAccounts()
	s.site(platformAccount, east).discounts()
	s.demands = fleetDemands(s.instances)
}

// madeByHand adds what people made in the console, and one reservation from CloudFormation.
func (at site) madeByHand() {
	at.use(3, facts{instanceType: "p5.48xlarge", total: 4}, named("LLM serving (prod)"), team("serving"))
	at.use(0, facts{instanceType: "g5.12xlarge", total: 2, zone: 2}, named(`Research's "big" box`))
	at.use(3, facts{instanceType: "g6.4xlarge", total: 3}, named("推論 – café"), team("serving"))
	at.use(4, facts{instanceType: "g5.xlarge", total: 4}, named("batch"), team("analytics"))
	at.use(1, facts{instanceType: "g5.xlarge", total: 2, zone: 2}, named("batch"), team("analytics"))
	at.use(2, facts{instanceType: "g6.4xlarge", total: 2, zone: 4, match: open})

	stack := arnOf("cloudformation", at.Region, at.Account, "stack/render-farm/"+at.box.newUUID())
	at.use(1, facts{instanceType: "g5.12xlarge", total: 1}, team("platform"), map[string]string{
		"aws:cloudformation:stack-name": "render-farm",
		"aws:cloudformation:stack-id":   stack,
		"aws:cloudformation:logical-id": "RenderCapacity",
	})
}

// sharedOut adds a topology that a Terraform state manages, and a whole reservation whose consumer pays when it idles.
func (at site) sharedOut() {
	topology := map[string]string{"capacity:topology": at.box.newUUID() + " 2 " + at.box.newUUID()}
	training := at.use(2, facts{instanceType: "p4d.24xlarge", total: 3},
		managed("training", 8), topology, team("platform"))
	at.run(at.slice(training, "research", 3, researchAccount, team("research")), researchAccount, 2)
	at.run(at.slice(training, "analytics", 2, analyticsAccount, team("analytics")), analyticsAccount, 2)

	inference := at.use(1, facts{instanceType: "g6e.12xlarge", total: 6, zone: 2},
		named("shared inference"), team("serving"))
	at.share(inference, "shared inference", servingAccount, map[string]string{})
	at.run(inference, servingAccount, 3)
	at.box.requestBilling(inference, servingAccount, at.days(-60))
	at.box.setBillingStatus(inference, accepted, at.days(-60))
}

// dated adds what starts or ends.
func (at site) dated() {
	at.hold(facts{
		instanceType: "g6.4xlarge", state: scheduled, wanted: 4, start: at.days(21), originalStart: at.days(21),
		commitment: 28 * day, commitmentEnd: at.days(21 + 28),
	}, named("Product launch"), team("serving"))
	at.hold(facts{
		instanceType: "g6.12xlarge", state: cancelling, wanted: 2, start: at.days(-30), originalStart: at.days(-30),
		commitment: 56 * day, commitmentEnd: at.days(11), ended: at.days(-4),
	}, named("pilot (called off)"), team("research"))
	at.use(2, facts{
		instanceType: "p5en.48xlarge", isBlock: true, total: 2, wanted: 2, start: at.blockEnd(-11), end: at.blockEnd(3),
	}, named("fine-tune run 7"), team("research"))
	at.hold(facts{
		instanceType: "g5.12xlarge", state: expired, total: 2, start: at.days(-36), end: at.days(-6), ended: at.days(-6),
	}, named("load test"), team("platform"))
}

func (at site) secondRegion() {
	embeddings := at.use(3, facts{instanceType: "g5.12xlarge", total: 6}, named("embeddings"), team("serving"))
	at.run(at.lend(embeddings, 2, named("embeddings, spare")), at.Account, 1)
	at.use(1, facts{instanceType: "g6.4xlarge", total: 2, zone: 2, end: at.days(45)}, named("2nd region / failover"))
	at.hold(facts{
		instanceType: "p5.48xlarge", isBlock: true, state: scheduled, wanted: 2,
		start: at.blockEnd(10), end: at.blockEnd(24),
	}, named("pre-training"), team("research"))
}

func (s *Sandbox) memberAccounts() {
	s.site(servingAccount, east).use(2, facts{instanceType: "p5.48xlarge", total: 2, zone: 2},
		managed("chat", 2), team("serving"))
	s.site(servingAccount, west).use(3, facts{instanceType: "g6e.12xlarge", total: 4},
		managed("chat", 4), team("serving"))

	research := s.site(researchAccount, west)
	research.use(0, facts{instanceType: "p4d.24xlarge", total: 2, end: research.days(12)},
		named("experiments"), team("research"))

	s.site(analyticsAccount, east).use(4, facts{instanceType: "m7i.4xlarge", total: 4})
}

// discounts adds the Savings Plans and the Reserved Instances.
func (at site) discounts() {
	at.box.addSavingsPlan(SavingsPlan{
		Account: platformAccount, Hourly: 120, Start: at.days(-400), Years: 3, Tags: team("platform"),
	})
	at.box.addSavingsPlan(SavingsPlan{
		Account: servingAccount, Family: "p5", Region: east, Hourly: 74.88, Start: at.days(-340), Tags: team("serving"),
	})
	at.box.addReservedInstances(ReservedInstances{
		Account: servingAccount, Region: east, InstanceType: "g5.xlarge", Zone: 1, Count: 2,
		Hourly: 0.76, Start: at.days(-200), Tags: team("serving"),
	})
	at.box.addReservedInstances(ReservedInstances{
		Account: analyticsAccount, Region: east, InstanceType: "m7i.4xlarge", Count: 4,
		Hourly: 1.5, Upfront: 13_140, Start: at.days(-100), Tags: team("analytics"),
	})
	for range 2 {
		at.box.launch(servingAccount, east, "g5.xlarge", 1, nil)
	}
}

// Fill makes an organization of that many accounts, each with that many reservations in every one of the regions.
// It returns the accounts. The first is 111111111111, the management account.
// Each reservation has 4 slots, of which the first has none in use, the second one, and so on round.
func (s *Sandbox) Fill(accounts int, regions []string, reservations int) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	const slots = 4
	types := []string{"p5.48xlarge", "g6.4xlarge", "g5.12xlarge", "p4d.24xlarge"}
	teams := []string{"platform", "serving", "research", "analytics"}
	var ids []string
	for n := range accounts {
		account := strconv.FormatInt(111_111_111_111+int64(n), 10)
		ids = append(ids, account)
		for _, region := range regions {
			at := s.site(account, region)
			for i := range reservations {
				f := facts{instanceType: types[i%len(types)], total: slots}
				at.use(i%(slots+1), f, named(fmt.Sprint("pool-", i)), team(teams[n%len(teams)]))
			}
		}
	}
	s.behavior.Organization = slices.Clone(ids)
	s.behavior.Regions = slices.Clone(regions)
	s.commit()
	return ids
}
