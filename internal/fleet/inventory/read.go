package inventory

import (
	"context"
	"sync"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/accounts"
)

// reading is what one account showed.
type reading struct {
	account accounts.Account

	// mu guards the rest, which is in no order.
	mu        sync.Mutex
	views     []view
	discounts []Holding
	gaps      []Gap
}

// readAccount asks for everything at once, so that calls which hang run out of time together and not in turn.
func readAccount(ctx context.Context, fleet *accounts.Fleet, account accounts.Account) *reading {
	read := &reading{account: account}
	if account.Gap != nil {
		read.gaps = []Gap{newGap(account.ID, "", Everything, *account.Gap)}
		return read
	}
	var running sync.WaitGroup
	running.Go(func() {
		plans, err := listSavingsPlans(ctx, fleet, account)
		read.gapOnError(err, "", SavingsPlans, describePlans)
		read.add(nil, plans)
	})
	for _, region := range account.Regions {
		running.Go(func() {
			bought, err := listReservedInstances(ctx, fleet, account, region)
			read.gapOnError(err, region, ReservedInstances, describeReservedInstances)
			read.add(nil, bought)
		})
		running.Go(func() {
			views, err := listReservations(ctx, account, region)
			read.gapOnError(err, region, Reservations, describeReservations)
			read.gapOnError(addUsers(ctx, account, region, views), region, Use, getUsage)
			read.add(views, nil)
		})
	}
	running.Wait()
	return read
}

func (r *reading) add(views []view, discounts []Holding) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.views = append(r.views, views...)
	r.discounts = append(r.discounts, discounts...)
}

func (r *reading) gapOnError(err error, region string, subject Subject, permission string) {
	if err == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.gaps = append(r.gaps, newGap(r.account.ID, region, subject, accounts.Explain(err, permission)))
}
