// Package adopt writes the configuration and import blocks for what an account holds. It only reads from AWS.
package adopt

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

// Spec says what to adopt.
type Spec struct {
	Account string
	Regions []string
	// Profile goes into the provider block, so that Terraform uses the same credentials.
	Profile string
	Filter  Filter

	// Take has the IDs of what to adopt although its tags say that something else manages it.
	Take []string
	// LostState adopts all that has this provider's own tags.
	LostState bool
	// Claims are what state files manage.
	Claims Claims
	// Into is the configuration that the output joins. It is nil for an empty folder.
	Into *Folder
	// Waived are the addresses that the waivers' file has for other reservations, and that are not used again.
	Waived Waived
	// Undeclared is what the folder's own state has, and its configuration has lost. It is written again.
	Undeclared Undeclared

	// Progress is told of each region that has been read. It may be nil.
	Progress func(done, total int, region string)
}

// Estate is what is adopted, and what is not.
type Estate struct {
	spec Spec
	// Resources are by region, with each after those that it refers to.
	Resources []Resource
	LeftOut   []LeftOut
	// Filtered counts what the filters passed over.
	Filtered int
	// Open are the adopted reservations that any matching instance can enter.
	Open []Open
	Gaps []Gap
}

// LeftOut is something that the account sees, and that is not adopted.
type LeftOut struct {
	ID, Region string
	// What describes it, as in "serving, 4 x p5.48xlarge".
	What   string
	Reason string
}

// Open is an adopted reservation or fill that the rule untargeted denies.
type Open struct {
	Address, ID, Region string
	// InstanceTypes has several only for a fill.
	InstanceTypes  []string
	Count, Running int
	// Start is zero once it has started, and End is zero if it has none.
	Start, End time.Time
}

// Gap is a part of a region that could not be read.
type Gap struct{ Region, What, Reason string }

// Find reads the regions and settles what to adopt. It fails if it could read none of them.
func Find(ctx context.Context, access awsconfig.Access, spec Spec) (*Estate, error) {
	spec.Regions = slices.Compact(slices.Sorted(slices.Values(spec.Regions)))
	regions, gaps := readRegions(ctx, access, spec)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if len(regions) == 0 && len(gaps) > 0 {
		return nil, fmt.Errorf("could not read any region. In %s: %s", gaps[0].Region, gaps[0].Reason)
	}
	// What is named may well be in a region that could not be read.
	if len(gaps) == 0 {
		err := checkNamedExist(spec, regions)
		if err != nil {
			return nil, err
		}
	}
	return settle(spec, regions, gaps), nil
}

// settle makes no call.
func settle(spec Spec, regions []*region, gaps []Gap) *Estate {
	estate := &Estate{spec: spec, Gaps: gaps}
	labels := chooseLabels(regions, spec)
	for _, read := range regions {
		a := adoption{Estate: estate, region: read, labels: labels, adopted: map[string]reference{}}
		a.adoptPurchases()
		a.adoptFills()
		a.adoptShares()
		a.adoptGroups()
	}
	return estate
}

// checkNamedExist refuses a mistyped ID, which would otherwise look like an account with nothing to adopt.
func checkNamedExist(spec Spec, regions []*region) error {
	for _, id := range slices.Concat(spec.Filter.IDs, spec.Take) {
		found := slices.ContainsFunc(regions, func(r *region) bool { return r.has(id) })
		if !found {
			return fmt.Errorf("account %s has no reservation, fill, share or group %q in the regions that were read: "+
				"check the ID, --region and --profile", spec.Account, id)
		}
	}
	return nil
}

// adoption is the work on one region.
type adoption struct {
	*Estate
	*region
	labels labels
	// adopted says how to refer to each reservation, slice and loan that is adopted so far, by ARN.
	// A fill's reservations lead to the fill, which has no arn of its own.
	adopted      map[string]reference
	adoptedFills []heldFill
}

func (a *adoption) add(resource Resource) {
	resource.Region = a.name
	a.Resources = append(a.Resources, resource)
}

func (a *adoption) leaveOut(id, what, reason string) {
	a.LeftOut = append(a.LeftOut, LeftOut{ID: id, Region: a.name, What: what, Reason: reason})
}
