package reservation_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/sandbox"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

func newClient(cloud *testenv.Cloud) *reservation.Client {
	return reservation.New(cloud.Config(testenv.Production), testenv.Production, cloud.Clock())
}

func start(t *testing.T, behave func(*sandbox.Behavior)) (*testenv.Cloud, *reservation.Client) {
	cloud := testenv.NewCloud(t, 1)
	if behave != nil {
		cloud.Behave(behave)
	}
	return cloud, newClient(cloud)
}

func immediate(name string, count int) reservation.Request {
	return reservation.Request{
		Shape: reservation.Shape{InstanceType: "p5.48xlarge", Platform: "Linux/UNIX", Zone: "us-east-1a"},
		Terms: reservation.Terms{Name: name, Count: count, Match: "targeted"},
		Wait:  reservation.Wait{For: reservation.Active, Timeout: time.Minute},
	}
}

func future(cloud *testenv.Cloud, name string, leadDays int) reservation.Request {
	request := immediate(name, 4)
	request.InstanceType, request.Start, request.CommitmentDays, request.Wait.For = "g6.48xlarge", cloud.Now().AddDate(0, 0, leadDays), 14, ""
	return request
}

func block(name string) reservation.BlockOrder {
	return reservation.BlockOrder{
		Search: reservation.Search{InstanceType: "p5.48xlarge", Count: 2, Days: 7}, Name: name, Platform: "Linux/UNIX", MaxFee: 20_000,
		Wait: reservation.Wait{For: reservation.Scheduled, Timeout: time.Minute},
	}
}

func held(t *testing.T) func(reservation.Outcome, error) reservation.Outcome {
	return func(outcome reservation.Outcome, err error) reservation.Outcome {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return outcome
	}
}

// holding is a purchase as a refresh finds it, that was last applied with some terms.
func holding(ctx context.Context, c *reservation.Client, id string, terms reservation.Terms) (*reservation.Holding, error) {
	f, listing, err := c.Refresh(ctx, reservation.Ref{ID: id}, true)
	record := reservation.Imported(f, listing)
	record.Asked.Start = terms.Start
	terms.Count = record.Seen.Held
	if record.Seen.Undelivered() {
		terms.Count = record.Asked.Count
	}
	return &reservation.Holding{Terms: terms, Record: record}, err
}

// update refreshes, and then applies a change.
func update(ctx context.Context, c *reservation.Client, id string, from reservation.Terms, to reservation.Wanted) (reservation.Outcome, error) {
	have, err := holding(ctx, c, id, from)
	if err != nil {
		return reservation.Outcome{}, err
	}
	return c.Update(ctx, reservation.Question{Kind: have.Seen.Kind, Have: have, Want: &to})
}

// cancel refreshes, and then destroys.
func cancel(ctx context.Context, c *reservation.Client, id string, maxChargeHours int) error {
	have, err := holding(ctx, c, id, reservation.Terms{})
	if err != nil {
		return err
	}
	have.MaxChargeHours = maxChargeHours
	_, err = c.LetGo(ctx, reservation.Release{Question: reservation.Question{Kind: have.Seen.Kind, Have: have}})
	return err
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want an error with %q", err, want)
	}
}

func TestShortagesFailAtOnceAndSayWhich(t *testing.T) {
	for want, behave := range map[string]func(*sandbox.Behavior){
		"cannot supply 4 x p5.48xlarge in us-east-1a now": func(b *sandbox.Behavior) {
			b.Capacity = []sandbox.Capacity{{InstanceType: "p5.48xlarge", Instances: 3}}
		},
		"(768 vCPUs) would exceed a quota": func(b *sandbox.Behavior) { b.VCPUQuota = 700 },
		"then marked it failed":            func(b *sandbox.Behavior) { b.CreateFailsLater = true },
	} {
		cloud, client := start(t, behave)
		_, err := client.Reserve(t.Context(), immediate("a", 4))
		if wantError(t, err, want); len(cloud.Calls("CreateCapacityReservation")) != 1 || len(cloud.Live()) != 0 {
			t.Errorf("%s: calls %v, live %v", want, cloud.Calls(), cloud.Live())
		}
	}
}

func TestOneNameInOneProcessWhileReadsLag(t *testing.T) {
	cloud, client := start(t, func(b *sandbox.Behavior) { b.LagReads = 50 })
	var creates sync.WaitGroup
	for range 5 {
		creates.Go(func() { _, _ = client.BuyBlock(t.Context(), block("same")) })
	}
	if creates.Wait(); cloud.Purchases() != 1 {
		t.Errorf("bought %+v", cloud.Ledger())
	}
}

func TestTheYoungerTwinIsWithdrawn(t *testing.T) {
	for seed := uint64(1); ; seed++ {
		cloud := testenv.NewCloud(t, seed)
		cloud.Behave(func(b *sandbox.Behavior) { b.LagReads = 6 })
		hasty := immediate("same", 4)
		hasty.Wait = reservation.Wait{}
		first := held(t)(newClient(cloud).Reserve(t.Context(), hasty))
		_, err := newClient(cloud).Reserve(t.Context(), immediate("same", 4))
		if duplicate, ok := errors.AsType[*reservation.DuplicateError](err); ok && duplicate.Withdrawn != "" {
			if live := cloud.Live(); len(live) != 1 || live[0].ID != first.ID {
				t.Fatalf("left %+v", live)
			}
			return
		}
		if seed == 50 {
			t.Fatal("no run withdrew a twin")
		}
	}
}

func TestBlockChoice(t *testing.T) {
	cloud, client := start(t, func(b *sandbox.Behavior) { b.SegmentedOffers = true })
	order := block("a")
	offers, err := client.Offers(t.Context(), order.Search)
	if err != nil || len(offers) != 3 || offers[0].Segments != 2 {
		t.Fatal(offers, err)
	}
	order.MaxFee = offers[1].Fee - 0.01
	_, err = client.BuyBlock(t.Context(), order)
	wantError(t, err, fmt.Sprintf("costs $%.2f upfront", offers[1].Fee))

	order.MaxFee = offers[1].Fee
	cloud.Inject(sandbox.Fault{Action: "PurchaseCapacityBlock", Kind: sandbox.Fail, Code: "InvalidCapacityBlockOfferingId.Expired"})
	bought := held(t)(client.BuyBlock(t.Context(), order))
	if paid := cloud.Ledger(sandbox.Block); len(paid) != 1 || paid[0].Amount != offers[1].Fee || bought.State != reservation.Scheduled || bought.Size() != 2 {
		t.Errorf("paid %+v for %+v", paid, bought)
	}
}

func TestBlockRefusals(t *testing.T) {
	for want, prepare := range map[string]func(*testenv.Cloud, *reservation.BlockOrder){
		"No block is on offer": func(c *testenv.Cloud, _ *reservation.BlockOrder) {
			c.Behave(func(b *sandbox.Behavior) { b.Capacity = []sandbox.Capacity{{InstanceType: "p5.48xlarge"}} })
		},
		"a block quota of 0": func(c *testenv.Cloud, _ *reservation.BlockOrder) {
			c.Inject(sandbox.Fault{Action: "DescribeCapacityBlockOfferings", Kind: sandbox.Fail, Code: "CapacityBlockDescribeLimitExceeded", Times: -1})
		},
		"The payment failed": func(c *testenv.Cloud, _ *reservation.BlockOrder) {
			c.Behave(func(b *sandbox.Behavior) { b.FailPayment = true })
		},
		"outcome is not known": func(c *testenv.Cloud, _ *reservation.BlockOrder) {
			c.Inject(sandbox.Fault{Action: "PurchaseCapacityBlock", Kind: sandbox.Fail})
		},
		"up to 56 days ahead":   func(c *testenv.Cloud, o *reservation.BlockOrder) { o.EarliestStart = c.Now().AddDate(0, 0, 57) },
		"The window has passed": func(c *testenv.Cloud, o *reservation.BlockOrder) { o.LatestEnd = c.Now().AddDate(0, 0, 6) },
		"at most 64 instances":  func(_ *testenv.Cloud, o *reservation.BlockOrder) { o.Count = 65 },
		"not 15 days":           func(_ *testenv.Cloud, o *reservation.BlockOrder) { o.Days = 15 },
		"sold for P and Trn":    func(_ *testenv.Cloud, o *reservation.BlockOrder) { o.InstanceType = "g6.xlarge" },
		"answered InvalidParame": func(_ *testenv.Cloud, o *reservation.BlockOrder) {
			o.Days, o.Ignored = 15, reservation.Ignored{reservation.Duration}
		},
	} {
		cloud, client := start(t, nil)
		order := block("a")
		prepare(cloud, &order)
		_, err := client.BuyBlock(t.Context(), order)
		if wantError(t, err, want); len(cloud.Live()) != 0 || len(cloud.Calls("PurchaseCapacityBlock")) > 1 {
			t.Errorf("%s: calls %v", want, cloud.Calls())
		}
	}
}

func TestSearchesKeepWithinAWSsLimit(t *testing.T) {
	cloud, client := start(t, nil)
	for range 25 {
		if _, err := client.Offers(t.Context(), block("").Search); err != nil {
			t.Fatal(err)
		}
	}
	if calls := len(cloud.Calls()); calls != 25 {
		t.Errorf("25 searches took %d calls", calls)
	}
}

func TestRequestLimits(t *testing.T) {
	for want, change := range map[string]func(*reservation.Request){
		"Book it with capacity_block": func(r *reservation.Request) { r.InstanceType = "trn1.32xlarge" },
		"only for the C, G":           func(r *reservation.Request) { r.InstanceType = "inf2.48xlarge" },
		"is 84 days, not 14":          func(r *reservation.Request) { r.InstanceType = "x2idn.32xlarge" },
		"is 16 vCPUs":                 func(r *reservation.Request) { r.InstanceType = "g6.xlarge" },
		"must be targeted":            func(r *reservation.Request) { r.Match = "open" },
		"inside the commitment":       func(r *reservation.Request) { r.End = r.Start.AddDate(0, 0, 13) },
		`add "lead_time"`:             func(r *reservation.Request) { r.Start = r.Start.AddDate(0, 0, 61) },
	} {
		cloud, client := start(t, nil)
		request := future(cloud, "a", 60)
		change(&request)
		_, err := client.Reserve(t.Context(), request)
		if wantError(t, err, want); len(cloud.Calls("CreateCapacityReservation")) > 0 {
			t.Errorf("%s: AWS was asked", want)
		}
	}
}

func TestFreeCancellationsNeedNoOptIn(t *testing.T) {
	for name, test := range map[string]struct {
		lead, wait int
		behavior   sandbox.Behavior
	}{
		"assessing":                        {10, 1, sandbox.Behavior{}},
		"far ahead":                        {90, 6, sandbox.Behavior{}},
		"far ahead, no quote":              {90, 6, sandbox.Behavior{Otherwise: []sandbox.Doubt{sandbox.FreeQuoteIsAnError}}},
		"far ahead, with quote":            {90, 6, sandbox.Behavior{Otherwise: []sandbox.Doubt{sandbox.FreeCancelNeedsQuote}}},
		"far ahead, a quote with no terms": {90, 6, sandbox.Behavior{Otherwise: []sandbox.Doubt{sandbox.FreeCancelNeedsQuote, sandbox.FreeQuoteHasNoTerms}}},
		"delayed":                          {10, 11, sandbox.Behavior{DelayDelivery: true}},
		"after the commitment":             {10, 25, sandbox.Behavior{}},
	} {
		cloud, client := start(t, func(b *sandbox.Behavior) { *b = test.behavior })
		id := held(t)(client.Reserve(t.Context(), future(cloud, "a", test.lead))).ID
		cloud.Advance(time.Duration(test.wait) * testenv.Day)
		if err := cancel(t.Context(), client, id, 0); err != nil || len(cloud.Live()) > 0 || len(cloud.Ledger(sandbox.Charge)) > 0 {
			t.Errorf("%s: %v, %+v", name, err, cloud.Ledger())
		}
	}
}

func TestChangesThatAreRefused(t *testing.T) {
	cloud, client := start(t, nil)
	from := immediate("a", 4).Terms
	id := held(t)(client.Reserve(t.Context(), immediate("a", 4))).ID
	held(t)(client.Reserve(t.Context(), immediate("taken", 1)))
	cloud.Occupy(id, 3)
	for want, change := range map[string]func(*reservation.Holding, *reservation.Terms){
		"push running ones out": func(_ *reservation.Holding, to *reservation.Terms) { to.Count = 2 },
		"is in use":             func(_ *reservation.Holding, to *reservation.Terms) { to.Match = "open" },
		"already has the name":  func(_ *reservation.Holding, to *reservation.Terms) { to.Name = "taken" },
		"changed since the plan": func(have *reservation.Holding, to *reservation.Terms) {
			have.Terms.Count, have.Seen.Held, have.Expected, to.Count = 2, 2, 2, 6
		},
	} {
		have, err := holding(t.Context(), client, id, from)
		if err != nil {
			t.Fatal(err)
		}
		to := reservation.Wanted{Terms: from}
		change(have, &to.Terms)
		_, err = client.Update(t.Context(), reservation.Question{Kind: reservation.Immediate, Have: have, Want: &to})
		wantError(t, err, want)
	}
	if calls := cloud.Calls("ModifyCapacityReservation", "CreateTags"); len(calls) > 0 {
		t.Errorf("AWS was asked: %v", calls)
	}
}

func TestADeclinedPostponement(t *testing.T) {
	cloud, client := start(t, func(b *sandbox.Behavior) { b.RejectDateChanges = true })
	request := future(cloud, "a", 60)
	id := held(t)(client.Reserve(t.Context(), request)).ID
	later := reservation.Wanted{Terms: request.Terms}
	later.Start = request.Start.AddDate(0, 0, 3)
	_, err := update(t.Context(), client, id, request.Terms, later)
	wantError(t, err, "still being assessed")
	cloud.Advance(6 * testenv.Day)
	_, err = update(t.Context(), client, id, request.Terms, later)
	wantError(t, err, "AWS declined the postponement")
}

func TestARefreshSharesOneListing(t *testing.T) {
	cloud, client := start(t, nil)
	var ids []string
	for i := range 20 {
		ids = append(ids, held(t)(client.Reserve(t.Context(), immediate(fmt.Sprint("r", i), 1))).ID)
	}
	cloud.Behave(func(b *sandbox.Behavior) { b.MaxPageSize = 7 })
	before := len(cloud.Calls())
	for _, id := range ids {
		if f, _, err := client.Refresh(t.Context(), reservation.Ref{ID: id}, true); err != nil || f.State != reservation.Active {
			t.Fatal(f, err)
		}
	}
	if calls := len(cloud.Calls()) - before; calls != 3 {
		t.Errorf("made %d calls for three pages", calls)
	}
}
