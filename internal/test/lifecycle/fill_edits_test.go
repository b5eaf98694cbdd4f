package lifecycle_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// fillTerms are the arguments that only a fill has. An edit never changes a list in place, so a copy stays as it was.
type fillTerms struct {
	// types and zones are the most preferred first. The zones are IDs, and zonesByName writes them as names.
	types, zones []string
	zonesByName  bool
	minCount     int
	singleZone   bool
	keepTrying   time.Duration
	fixed        fixedTerms
}

// fixedTerms are the arguments whose change needs a replacement.
type fixedTerms struct{ platform, tenancy, placementGroup string }

// places are in the order of preference: the first type in every zone, and then the second.
func (t fillTerms) places() []place {
	var all []place
	for _, instanceType := range t.types {
		for _, zone := range t.zones {
			all = append(all, place{instanceType, zone})
		}
	}
	return all
}

// zoneNames are those of the account that the sequences use.
var zoneNames = strings.NewReplacer("use1-az1", "us-east-1a", "use1-az2", "us-east-1b", "use1-az3", "us-east-1c")

func (t fillTerms) fillArguments() map[string]string {
	list := func(items []string) string { return `["` + strings.Join(items, `", "`) + `"]` }
	all := map[string]string{"instance_types": list(t.types)}
	if t.zonesByName {
		all["availability_zones"] = zoneNames.Replace(list(t.zones))
	} else {
		all["availability_zone_ids"] = list(t.zones)
	}
	if t.minCount > 0 {
		all["min_count"] = strconv.Itoa(t.minCount)
	}
	if t.singleZone {
		all["single_zone"] = "true"
	}
	if t.keepTrying > 0 {
		all["keep_trying_for"] = strconv.Quote(t.keepTrying.String())
	}
	for name, value := range map[string]string{
		"instance_platform": t.fixed.platform, "tenancy": t.fixed.tenancy, "placement_group_arn": t.fixed.placementGroup,
	} {
		if value != "" {
			all[name] = strconv.Quote(value)
		}
	}
	return all
}

func newFill(w *world, s step) *resource {
	if len(w.config.of(fill)) > 0 {
		return nil
	}
	random := s.random()
	r := &resource{typeName: fill}
	// One that is added again has the name of the one before.
	r.name = "pool"
	r.count = 3 + random.IntN(14)
	r.types = fillTypes[:1+random.IntN(2)]
	r.zones = fillZones[:pick([]int{1, 2, 2, 3, 3}, random.Int())]
	r.zonesByName = random.IntN(4) == 0
	r.singleZone = random.IntN(5) == 0
	if random.IntN(3) == 0 {
		r.minCount = 1 + random.IntN(r.count)
	}
	if random.IntN(4) == 0 {
		r.end = w.inDays(10)
	}
	return r
}

// fillCompanions are the other resources of a configuration.
var fillCompanions = []action{
	{"add a group", 4, adding(holderOfFill(group))},
	{"add a share", 3, adding(holderOfFill(share))},
	{"add a reservation with the fill's name", 2, adding(newRival)},
}

func holderOfFill(typeName string) func(*world, step) *resource {
	return func(w *world, _ step) *resource {
		members := w.config.of(fill)
		if len(members) == 0 || len(w.config.of(typeName)) > 0 {
			return nil
		}
		// AWS shares only default tenancy.
		if typeName == share && members[0].fixed.tenancy != "" {
			return nil
		}
		return &resource{typeName: typeName, members: members, terms: terms{principal: testenv.Staging}}
	}
}

// newRival is of a type whose stock has no limit, so only the name can stop it.
func newRival(w *world, _ step) *resource {
	wanted := pick(w.config.of(fill), 0)
	if wanted == nil || len(w.config.of(reservation)) > 0 {
		return nil
	}
	rival := terms{name: wanted.name, instanceType: "m5.large", zone: "us-east-1a", count: 2}
	return &resource{typeName: reservation, terms: rival}
}

// fillSettings are the edits that also come before the first apply.
var fillSettings = []action{
	{"edit min_count", 7, editing(editMinCount, fill)},
	{"edit single_zone", 3, editing(editSingleZone, fill)},
	{"edit keep_trying_for", 3, editing(editKeepTrying, fill)},
	{"edit the types", 4, editing(editTypes, fill)},
	{"edit the zones", 7, editing(editZones, fill)},
	{"edit match criteria", 2, editing(editMatch, fill)},
	{"edit tags", 2, editing(editTags, fill)},
	{"set allow_replace", 4, editing(setOptIn, fill)},
}

var fillEdits = slices.Concat(fillSettings, []action{
	{"edit a count", 20, editing(editTarget, fill)},
	{"shrink a fill in use", 8, onFills(shrinkInUse)},
	{"raise min_count above what is held", 4, onFills(outgrowHoldings)},
	{"edit an end date", 4, editing(editEnd, fill)},
	{"edit a name", 3, editing(editName, fill)},
	{"write the zones the other way", 1, editing(respellZones, fill)},
	{"write the region", 1, editing(writeRegion, fill)},
	{"edit a fixed argument", 4, editing(editFixedOfFill, fill)},
	{"set protect_in_use", 2, editing(setProtection, fill)},
	{"set create_before_destroy", 1, editing(setCreateFirst, fill)},
	{"make an argument unknown", 3, editing(makeUnknownInFill, fill)},
	{"rename with moved", 1, onResource(renameWithMoved, fill)},
	{"rename without moved", 1, onResource(renameWithoutMoved, fill)},
	{"-replace", 3, onResource(askToReplace, fill)},
	{"taint", 1, onResource(taint, fill)},
	{"lose the state", 4, onResource(loseState, fill)},
	{"lose the state and import", 4, onResource(loseFillAndImport, fill)},
	{"remove", 2, onResource(remove, fill, group, share, reservation)},
	{"edit default_tags", 1, editDefaultTags},
	{"set the provider's protect_in_use", 1, setProviderProtection},
})

func editTarget(w *world, r *resource, size int) {
	editCount(w, r, size)
	r.minCount = min(r.minCount, r.count)
}

// shrinkInUse runs instances in some of the reservations, and sets a target below what is held.
func shrinkInUse(f *fillWorld, s step) string {
	r, record := f.configured()
	if record == nil || record.held(f.cloud.Holdings()) < 2 {
		return ""
	}
	random, holdings := s.random(), f.cloud.Holdings()
	for _, h := range record.live(holdings) {
		used := pick([]int{0, 1, h.Total / 2, h.Total}, random.Int())
		if h.State == "active" && used != h.Used {
			f.cloud.Occupy(h.ID, used)
			f.tell("outside: %d instances run in %s", used, h.ID)
		}
	}
	f.disturb()
	f.noteEndings(holdings)
	return r.describe(func() {
		r.count = 1 + random.IntN(record.held(holdings)-1)
		r.minCount = min(r.minCount, r.count)
	})
}

func outgrowHoldings(f *fillWorld, s step) string {
	r, record := f.configured()
	if record == nil {
		return ""
	}
	return r.describe(func() {
		r.minCount = record.held(f.cloud.Holdings()) + 1 + s.size
		r.count = max(r.count, r.minCount)
	})
}

func editMinCount(_ *world, r *resource, size int) { r.minCount = r.count * size / 7 }

func editSingleZone(_ *world, r *resource, _ int) { r.singleZone = !r.singleZone }

func editKeepTrying(_ *world, r *resource, size int) {
	r.keepTrying = pick([]time.Duration{45 * time.Second, 3 * time.Minute, 0}, size)
}

func editTypes(_ *world, r *resource, size int) { r.types = editedList(r.types, fillTypes, size) }

// editZones leaves a placement group in its one zone.
func editZones(_ *world, r *resource, size int) {
	if r.fixed.placementGroup == "" {
		r.zones = editedList(r.zones, fillZones, size)
	}
}

// editedList reorders a list, or adds one of the choices, or drops it if the list has it already.
func editedList(list, choices []string, size int) []string {
	chosen := pick(choices, size)
	switch {
	case size >= 6:
		return slices.Concat(list[1:], list[:1])
	case !slices.Contains(list, chosen) && size < 3:
		return slices.Concat(list, []string{chosen})
	case !slices.Contains(list, chosen):
		return slices.Concat([]string{chosen}, list)
	case len(list) == 1:
		return list
	}
	return those(list, func(each string) bool { return each != chosen })
}

func respellZones(_ *world, r *resource, _ int) { r.zonesByName = !r.zonesByName }

func writeRegion(_ *world, r *resource, _ int) { r.toggle("region", `"us-east-1"`) }

func editFixedOfFill(w *world, r *resource, size int) {
	toggle := func(argument *string, value string) {
		if *argument == value {
			value = ""
		}
		*argument = value
	}
	switch {
	case size%3 == 0 && len(r.zones) == 1:
		toggle(&r.fixed.placementGroup, "arn:aws:ec2:us-east-1:"+testenv.Production+":placement-group/cluster")
	case size%3 == 1 && len(w.config.of(share)) == 0:
		toggle(&r.fixed.tenancy, "dedicated")
	default:
		toggle(&r.fixed.platform, "Ubuntu Pro")
	}
	if size >= 3 {
		r.options["allow_replace"] = "true"
	}
	if size >= 6 {
		r.name, r.createFirst = w.config.newWord("name-"), true
	}
}

func makeUnknownInFill(_ *world, r *resource, size int) {
	arguments := r.arguments()
	r.unknown = pick(those([]string{
		"instance_count", "availability_zone_ids", "availability_zones", "instance_types", "name",
		"min_count", "single_zone", "end_date", "tags", "instance_platform",
	}, func(name string) bool { return arguments[name] != "" }), size)
}

// loseFillAndImport imports by the fill's ID, its name, or the ID of one of its reservations.
func loseFillAndImport(w *world, r *resource, size int) string {
	object := w.stored(r)
	if !object.Exists() {
		return ""
	}
	ids := append([]string{text(object.Value, "id"), text(object.Value, "name")}, listedIDs(object.Value)...)
	r.importID = pick(ids, size)
	return fmt.Sprintf("%s, and add an import block for %s", loseState(w, r, size), r.importID)
}
