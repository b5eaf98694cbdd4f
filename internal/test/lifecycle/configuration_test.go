package lifecycle_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const (
	reservation = "capacity_reservation"
	future      = "capacity_future_reservation"
	block       = "capacity_block"
	topology    = "capacity_topology"
	loan        = "capacity_loan"
	share       = "capacity_share"
	accepter    = "capacity_share_accepter"
	group       = "capacity_group"
	fill        = "capacity_fill"
)

var (
	resizableTypes = []string{reservation, future}
	purchaseTypes  = []string{reservation, future, block}
	namedTypes     = []string{reservation, future, block, share, group}
	taggedTypes    = []string{reservation, future, block, topology, loan, share, group}
	allTypes       = []string{reservation, future, block, topology, loan, share, group, accepter}
)

// configuration is what the user has written.
type configuration struct {
	endpoint   string
	defaultTag string
	protect    bool
	abandonIDs []string

	resources []*resource
	// moves and forgotten are the moved and removed blocks that have yet to be applied.
	moves     []move
	forgotten []string
	serial    int
}

type move struct{ from, to string }

// resource is one resource block. Each type uses the fields that it has arguments for.
type resource struct {
	typeName, label string
	terms
	// source is what a topology divides, a loan lends from, or an accepter accepts.
	source  *resource
	members []*resource
	slices  map[string]slice

	// options are the optional arguments that the model only passes on, as HCL.
	options     map[string]string
	createFirst bool
	// unknown is an argument that is not known until the next apply.
	unknown  string
	importID string
	// formerAddress is where it was before a rename without a moved block.
	formerAddress string
	// leaving marks one that was put back only to apply an opt-in.
	leaving bool
}

// terms are the arguments that the model reasons about.
type terms struct {
	name, instanceType, zone string
	count                    int
	start, end               time.Time
	// days is a request's commitment or a block's duration.
	days, extensionDays int
	principal           string
	fillTerms
}

// sameShape reports whether the fixed arguments are the same.
func (t terms) sameShape(other terms, typeName string) bool {
	sameCount := typeName != block || t.count == other.count
	return t.instanceType == other.instanceType && t.zone == other.zone && t.days == other.days && sameCount
}

type slice struct {
	count     int
	principal string
	// team is its own tag of that name, if it has one.
	team string
}

func (r *resource) address() string { return r.typeName + "." + r.label }

func (r *resource) is(typeNames ...string) bool { return slices.Contains(typeNames, r.typeName) }

// arguments gives each argument as HCL.
func (r *resource) arguments() map[string]string {
	all := maps.Clone(r.options)
	setText := func(name, value string) {
		if value != "" {
			all[name] = strconv.Quote(value)
		}
	}
	setNumber := func(name string, value int) {
		if value != 0 {
			all[name] = strconv.Itoa(value)
		}
	}
	setText("name", r.name)
	setText("instance_type", r.instanceType)
	setText("availability_zone", r.zone)
	setText("end_date", stamp(r.end))
	setNumber("instance_count", r.count)
	switch r.typeName {
	case future:
		setText("start_date", stamp(r.start))
		setNumber("commitment_days", r.days)
	case block:
		setText("earliest_start", stamp(r.start))
		setNumber("duration_days", r.days)
		setNumber("extension_days", r.extensionDays)
	case fill:
		maps.Copy(all, r.fillArguments())
	case topology:
		all["source_id"] = r.source.address() + ".id"
		all["slices"] = r.slicesText()
	case loan:
		all["source_id"] = r.source.address() + ".id"
	case share:
		all["reservation_arns"] = r.memberARNs()
		all["principals"] = fmt.Sprintf("[%q]", r.principal)
	case group:
		all["reservation_arns"] = r.memberARNs()
	case accepter:
		all["provider"] = "capacity.partner"
		all["share_arn"] = r.source.address() + ".arn"
	}
	if all[r.unknown] != "" {
		all[r.unknown] = "later(" + all[r.unknown] + ")"
	}
	return all
}

func (r *resource) slicesText() string {
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(r.slices)) {
		sharing := ""
		if r.slices[name].principal != "" {
			sharing = fmt.Sprintf(", share_with = [%q]", r.slices[name].principal)
		}
		tags := ""
		if r.slices[name].team != "" {
			tags = fmt.Sprintf(", tags = { team = %q }", r.slices[name].team)
		}
		count := r.slices[name].count
		entries = append(entries, fmt.Sprintf("%s = { instance_count = %d%s%s }", name, count, sharing, tags))
	}
	return "{ " + strings.Join(entries, ", ") + " }"
}

func (r *resource) memberARNs() string {
	if len(r.members) == 1 && r.members[0].is(fill) {
		return r.members[0].address() + ".reservation_arns"
	}
	var references []string
	for _, member := range r.members {
		references = append(references, member.address()+".arn")
	}
	return "[" + strings.Join(references, ", ") + "]"
}

func (r *resource) lines() []string {
	arguments := r.arguments()
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		lines = append(lines, name+" = "+arguments[name])
	}
	if r.createFirst {
		lines = append(lines, "lifecycle { create_before_destroy = true }")
	}
	return lines
}

func (r *resource) String() string { return r.address() + " { " + strings.Join(r.lines(), ", ") + " }" }

// text is the configuration as HCL.
func (c *configuration) text() string {
	var text strings.Builder
	write := func(header string, lines ...string) {
		fmt.Fprintf(&text, "%s {\n%s\n}\n", header, strings.Join(lines, "\n"))
	}
	write(`provider "capacity"`, c.providerLines()...)
	write(`provider "capacity"`, `alias = "partner"`, `region = "us-east-1"`, c.endpoints(),
		`assume_role { role_arn = "arn:aws:iam::`+testenv.Outsider+`:role/partner" }`)
	for _, r := range c.resources {
		write(fmt.Sprintf("resource %q %q", r.typeName, r.label), r.lines()...)
		if r.importID != "" {
			write("import", "to = "+r.address(), "id = "+strconv.Quote(r.importID))
		}
	}
	for _, each := range c.moves {
		write("moved", "from = "+each.from, "to = "+each.to)
	}
	for _, address := range c.forgotten {
		write("removed", "from = "+address, "lifecycle { destroy = false }")
	}
	return text.String()
}

func (c *configuration) providerLines() []string {
	lines := []string{`region = "us-east-1"`, c.endpoints()}
	if c.defaultTag != "" {
		lines = append(lines, fmt.Sprintf("default_tags { tags = { owner = %q } }", c.defaultTag))
	}
	if c.protect {
		lines = append(lines, "protect_in_use = true")
	}
	if len(c.abandonIDs) > 0 {
		lines = append(lines, `abandon_block_ids = ["`+strings.Join(c.abandonIDs, `", "`)+`"]`)
	}
	return lines
}

func (c *configuration) endpoints() string {
	return fmt.Sprintf("endpoints {\nec2 = %[1]q\nsts = %[1]q\nram = %[1]q\nresourcegroups = %[1]q\n}", c.endpoint)
}

func (c *configuration) of(typeNames ...string) []*resource {
	return those(c.resources, func(r *resource) bool { return r.is(typeNames...) })
}

// at returns nil for an address that is not in the configuration.
func (c *configuration) at(address string) *resource {
	return pick(those(c.resources, func(r *resource) bool { return r.address() == address }), 0)
}

// newWord gives a label or name that has not been used.
func (c *configuration) newWord(prefix string) string {
	c.serial++
	return prefix + strconv.Itoa(c.serial)
}

func (c *configuration) add(r *resource) string {
	r.label = c.newWord("r")
	if r.is(namedTypes...) && r.name == "" {
		r.name = "name-" + r.label
	}
	if r.options == nil {
		r.options = map[string]string{}
	}
	c.resources = append(c.resources, r)
	return "add " + r.String()
}

// remove takes a resource out, with whatever cannot stand without it. It returns all that went.
func (c *configuration) remove(gone *resource) []*resource {
	all := []*resource{gone}
	c.resources = those(c.resources, func(r *resource) bool { return r != gone })
	for _, r := range slices.Clone(c.resources) {
		wasLastMember := len(r.members) == 1 && r.members[0] == gone
		if r.source == gone || wasLastMember {
			all = append(all, c.remove(r)...)
			continue
		}
		r.members = those(r.members, func(member *resource) bool { return member != gone })
	}
	return all
}

func stamp(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.Format(time.RFC3339)
}
