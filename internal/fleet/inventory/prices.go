package inventory

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/price"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/accounts"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// parallelPriceCalls is low because every lookup counts against the caller's one account.
const parallelPriceCalls = 4

// addPrices looks each product up once for all accounts. It gives a gap for each region that a failed call left short.
func addPrices(ctx context.Context, fleet *accounts.Fleet, rows []row) []Gap {
	onDemand := map[string][]*row{}
	for i := range rows {
		r := &rows[i]
		switch {
		case r.billed == 0:
			r.Holding = r.costing(0, 0)
		case r.Kind == Block:
			r.priceBlock()
		default:
			onDemand[r.Region] = append(onDemand[r.Region], r)
		}
	}

	// After one failed call the others would fail too, each after its time limit.
	asking, stopAsking := context.WithCancelCause(ctx)
	defer stopAsking(nil)
	var gaps []Gap
	var adding sync.Mutex
	var running errgroup.Group
	running.SetLimit(parallelPriceCalls)
	for region, ofRegion := range onDemand {
		running.Go(func() error {
			book := price.NewBook(fleet.Access, region)
			for _, r := range ofRegion {
				r.priceOnDemand(asking, book)
			}
			if book.Failure() != nil {
				stopAsking(book.Failure())
				adding.Lock()
				defer adding.Unlock()
				gaps = append(gaps, priceGap(context.Cause(asking), fleet.Caller, region))
			}
			return nil
		})
	}
	_ = running.Wait()
	return gaps
}

func priceGap(err error, caller, region string) Gap {
	return newGap("", region, Prices, accounts.Explain(err, getProducts+" in account "+caller))
}

func (r *row) priceOnDemand(ctx context.Context, book *price.Book) {
	if r.seen.Outpost != "" {
		r.Holding = r.unpriced("capacity on an Outpost is paid for with the Outpost")
		return
	}
	each, err := book.Instance(ctx, r.InstanceType, r.Platform, r.Tenancy)
	if err != nil {
		r.Holding = r.unpriced(err.Error())
		return
	}
	r.Holding = r.costing(each*float64(r.billed), each*float64(r.Idle))
}

// priceBlock spreads the fee over the term. AWS lists no fee, so only the tags of this provider's purchase have it.
func (r *row) priceBlock() {
	fee, hasFee := r.seen.Fee()
	days, err := strconv.Atoi(r.Tags[reservation.TagDays])
	term := r.seen.End.Sub(r.seen.Start)
	if !hasFee || err != nil || term <= 0 || !r.seen.isOwners() {
		r.Holding = r.unpriced("a block is paid for upfront, at a price that AWS does not list")
		return
	}
	// A block that starts at once gets the rest of that day as well, and an extension adds whole days.
	extended := term >= time.Duration(days+1)*24*time.Hour
	if extended {
		r.Holding = r.unpriced(fmt.Sprintf("a block was extended, and %s has only its first fee", reservation.TagFee))
		return
	}
	monthly := fee / term.Hours() * catalog.HoursPerMonth
	r.Holding = r.costing(monthly, monthly*float64(r.Idle)/float64(r.Count))
}

func (h Holding) costing(monthly, idle float64) Holding {
	h.MonthlyCost = new(toCents(monthly))
	h.IdleMonthlyCost = new(toCents(idle))
	return h
}

func (h Holding) unpriced(why string) Holding {
	h.Unpriced = why
	return h
}

// toCents rounds each holding and each sum, so that the figures add up as they are shown.
func toCents(dollars float64) float64 { return math.Round(dollars*100) / 100 }
