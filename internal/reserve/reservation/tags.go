package reservation

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
)

// The provider's tags. They are stored in users' accounts, so neither keys nor formats may change.
const (
	// TagName is unique among an account's live purchases in a region.
	TagName = "capacity:name"
	// TagAttempt is new for each create, and finds a purchase whose reply was lost.
	TagAttempt = "capacity:attempt"
	// TagDays and TagFee keep what was asked for and paid, which AWS does not show, for import.
	TagDays = "capacity:days"
	TagFee  = "capacity:fee"
	// TagSource and TagSlice are a slice's source ID and name.
	TagSource = "capacity:source"
	TagSlice  = "capacity:slice"
	// TagReshaped is a marker of the total that a split or move conserves. It has 0 once that is done, and for a loan.
	TagReshaped = "capacity:reshaped"
	// TagExtending is a marker of the days that an extension is about to reach.
	TagExtending = "capacity:extending"
	// TagCount is the count that was last asked for, and the one that was held for it.
	TagCount = "capacity:count"
	// TagTopology says which topology divides a source, and into how many slices.
	TagTopology = "capacity:topology"
	// TagFill is the ID of the fill that a reservation is part of.
	TagFill = "capacity:fill"
	// TagWanted is a fill's count, types and zones as they were last applied, for import.
	TagWanted = "capacity:wanted"

	tagRequested = "aws:ec2capacityreservation:incrementalRequestedQuantity"
)

// MaxTags is how many tags AWS allows on a reservation, its own aside.
const MaxTags = 50

// IsReservedTag reports the keys that belong to AWS or to this provider.
func IsReservedTag(key string) bool {
	key = strings.ToLower(key)
	return strings.HasPrefix(key, "aws:") || strings.HasPrefix(key, "capacity:")
}

// spareTags give way to a user's tags, the least needed first.
var spareTags = []string{TagAttempt, TagWanted, TagReshaped, TagCount, TagTopology}

// counts is the value of TagCount.
type counts struct{ asked, held int }

func (c counts) String() string { return fmt.Sprintf("%d %d", c.asked, c.held) }

func parseCounts(text string) (parsed counts, ok bool) {
	_, err := fmt.Sscan(text, &parsed.asked, &parsed.held)
	return parsed, err == nil && parsed.asked > 0
}

// marker is a number and a time, written before a change so that a later run can tell lag from truth.
func marker(value int, at time.Time) string { return fmt.Sprintf("%d %s", value, stamp(at)) }

// recentMarker reads a marker that is young enough for listings still to lag behind its change.
func recentMarker(text string, now time.Time) (value int, recent bool) {
	var when string
	if _, err := fmt.Sscan(text, &value, &when); err != nil {
		return 0, false
	}
	at, err := time.Parse(time.RFC3339, when)
	return value, err == nil && now.Sub(at) < unsettledFor
}

func tagList(tags map[string]string) []types.Tag {
	var list []types.Tag
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		list = append(list, types.Tag{Key: &key, Value: new(tags[key])})
	}
	return list
}

func tagsAtCreation(layers ...map[string]string) []types.TagSpecification {
	all := map[string]string{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	// A create needs its attempt tag to find a purchase whose reply was lost.
	for _, spare := range []string{TagWanted, TagCount} {
		if len(all) > MaxTags {
			delete(all, spare)
		}
	}
	if len(all) == 0 {
		return nil
	}
	return []types.TagSpecification{{ResourceType: types.ResourceTypeCapacityReservation, Tags: tagList(all)}}
}

// TagChanges gives the tags to set, and the keys to remove, to get from one set to another.
func TagChanges(from, to map[string]string) (set map[string]string, remove []string) {
	set = maps.Clone(to)
	maps.DeleteFunc(set, func(key, value string) bool { old, had := from[key]; return had && old == value })
	return set, slices.DeleteFunc(slices.Sorted(maps.Keys(from)), func(key string) bool { _, kept := to[key]; return kept })
}

// Retag takes a reservation from one set of tags to another, and leaves all other keys alone.
func (c *Client) Retag(ctx context.Context, id string, from, to map[string]string) error {
	defer c.forget()
	changed, gone := TagChanges(from, to)
	var removed []types.Tag
	for _, key := range gone {
		removed = append(removed, types.Tag{Key: &key})
	}
	// With no keys, DeleteTags would delete them all.
	if len(removed) > 0 {
		if _, err := c.ec2.DeleteTags(ctx, &ec2.DeleteTagsInput{Resources: []string{id}, Tags: removed}); err != nil {
			return awsconfig.Brief(err)
		}
	}
	if len(changed) == 0 {
		return nil
	}
	_, err := c.ec2.CreateTags(ctx, &ec2.CreateTagsInput{Resources: []string{id}, Tags: tagList(changed)})
	return awsconfig.Brief(err)
}

// edit changes some of a reservation's tags, making room among the spare ones. It returns the tags that it then has.
func (c *Client) edit(ctx context.Context, r Reservation, set map[string]string, remove ...string) (map[string]string, error) {
	tags := map[string]string{}
	maps.Copy(tags, r.Tags)
	for _, key := range remove {
		delete(tags, key)
	}
	maps.Copy(tags, set)
	tags = withinTagLimit(tags)
	// The listing may lag, so what was asked for is sent whether it shows or not.
	from := map[string]string{}
	maps.Copy(from, r.Tags)
	for _, key := range remove {
		from[key] = ""
	}
	for key := range set {
		if _, kept := tags[key]; kept {
			delete(from, key)
		}
	}
	return tags, c.Retag(ctx, r.ID, r.TagSpellings.Stored(from), r.TagSpellings.Stored(tags))
}

// withinTagLimit drops spare tags until AWS would take the rest.
func withinTagLimit(tags map[string]string) map[string]string {
	count := 0
	for key := range tags {
		if !strings.HasPrefix(key, "aws:") {
			count++
		}
	}
	for _, key := range spareTags {
		_, present := tags[key]
		if present && count > MaxTags {
			delete(tags, key)
			count--
		}
	}
	return tags
}
