package inventory

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/accounts"
)

// Actions are all the calls that are made in an account. The sessions of its role are narrowed to them.
var Actions = []string{describeReservations, describeRegions, describeReservedInstances, getUsage, describePlans}

const (
	describeRegions           = "ec2:DescribeRegions"
	describeReservations      = "ec2:DescribeCapacityReservations"
	describeReservedInstances = "ec2:DescribeReservedInstances"
	getUsage                  = "ec2:GetCapacityReservationUsage"
	describePlans             = "savingsplans:DescribeSavingsPlans"
	// getProducts is called with the caller's own credentials alone.
	getProducts = "pricing:GetProducts"
)

// Spec is how to take an inventory.
type Spec struct {
	Accounts accounts.Spec
	// GroupBy is as ParseGroupBy gives it. Empty means account.
	GroupBy string
	// Progress is called at the start and as each account is read, one call at a time. It may be nil.
	Progress func(total int, unread []accounts.Member)
}

// Take reads every account. It fails if it cannot learn which those are, or is interrupted. All else is a gap.
func Take(ctx context.Context, spec Spec) (Inventory, error) {
	began := spec.Accounts.Settings.Clock.Now().UTC().Truncate(time.Second)
	spec.Accounts.Actions = Actions
	fleet, err := accounts.Find(ctx, spec.Accounts)
	if err != nil {
		return Inventory{}, err
	}
	readings, err := readAll(ctx, fleet, spec.Progress)
	if err != nil {
		return Inventory{}, err
	}

	inv := newInventory(fleet, readings, began)
	var views []view
	for _, read := range readings {
		views = append(views, read.views...)
		inv.Holdings = append(inv.Holdings, read.discounts...)
	}
	reservations := reservationRows(views, began)
	inv.Gaps = append(inv.Gaps, addPrices(ctx, fleet, reservations)...)
	for _, row := range reservations {
		inv.Holdings = append(inv.Holdings, row.Holding)
	}

	inv.Holdings = inFamilyOrder(inv.Holdings)
	slices.SortFunc(inv.Gaps, byPlace)
	inv.addTotals(cmp.Or(spec.GroupBy, byAccount))
	inv.Caveats = caveats(inv, fleet, readings)
	return inv, ctx.Err()
}

func readAll(ctx context.Context, fleet *accounts.Fleet, tell func(int, []accounts.Member)) ([]*reading, error) {
	if tell == nil {
		tell = func(int, []accounts.Member) {}
	}
	readings := make([]*reading, len(fleet.Members))
	unread := slices.Clone(fleet.Members)
	tell(len(readings), unread)
	var telling sync.Mutex
	err := fleet.Each(ctx, func(index int, account accounts.Account) {
		readings[index] = readAccount(ctx, fleet, account)
		telling.Lock()
		defer telling.Unlock()
		unread = slices.DeleteFunc(unread, func(member accounts.Member) bool { return member == account.Member })
		tell(len(readings), unread)
	})
	return readings, err
}

// newInventory has what was asked for and the gaps, and no holdings yet.
func newInventory(fleet *accounts.Fleet, readings []*reading, began time.Time) Inventory {
	inv := Inventory{
		FormatVersion:    FormatVersion,
		MeasuredAt:       began,
		Accounts:         []string{},
		Regions:          append([]string{}, fleet.NamedRegions()...),
		AllRegions:       len(fleet.NamedRegions()) == 0,
		AccountNames:     map[string]string{},
		Gaps:             []Gap{},
		InactiveAccounts: []string{},
	}
	for _, read := range readings {
		inv.Accounts = append(inv.Accounts, read.account.ID)
		inv.Regions = append(inv.Regions, read.account.Regions...)
		inv.Gaps = append(inv.Gaps, read.gaps...)
		if read.account.Name != "" {
			inv.AccountNames[read.account.ID] = read.account.Name
		}
	}
	for _, member := range fleet.Inactive {
		inv.InactiveAccounts = append(inv.InactiveAccounts, member.ID)
		inv.AccountNames[member.ID] = member.Name
	}
	slices.Sort(inv.Regions)
	inv.Regions = slices.Compact(inv.Regions)
	return inv
}

func newGap(account, region string, subject Subject, why accounts.Gap) Gap {
	return Gap{
		Account: account, Region: region, Subject: subject, Cause: why.Cause, Reason: why.Reason, Remedy: why.Remedy,
	}
}

func byPlace(a, b Gap) int {
	return cmp.Or(cmp.Compare(a.Account, b.Account), cmp.Compare(a.Region, b.Region), cmp.Compare(a.Subject, b.Subject))
}
