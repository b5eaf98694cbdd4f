package topology

import (
	"fmt"
	"maps"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
)

// A slice's tags come in layers, each over the one before: the provider's default_tags, its source's tags,
// the topology's, and its own.

// maxTags leaves room for the two tags that say what a slice is.
const maxTags = reservation.MaxTags - 2

// Tagging is how a topology tags its slices. The zero value gives them their source's tags.
type Tagging struct {
	// Own are the topology's tags, without the provider's defaults.
	Own map[string]string
	// SkipSource leaves the source's tags out.
	SkipSource bool
	// Ignored reports the keys that other tools manage. It may be nil.
	Ignored func(key string) bool
	// Unknown is set where any of this is not known until apply.
	Unknown bool
}

func (t Tagging) ignores(key string) bool { return t.Ignored != nil && t.Ignored(key) }

// usersTags leaves out the tags of AWS and of this provider. It is never nil.
func usersTags(tags map[string]string) map[string]string {
	users := map[string]string{}
	for key, value := range tags {
		if !reservation.IsReservedTag(key) {
			users[key] = value
		}
	}
	return users
}

// visible gives the user's tags on a reservation, but for those that are ignored.
func (t Tagging) visible(r reservation.Reservation) map[string]string {
	tags := usersTags(r.Tags)
	maps.DeleteFunc(tags, func(key, _ string) bool { return t.ignores(key) })
	return tags
}

// configuredTags are a slice's tags without its source's. Its share has these alone.
func (l Layout) configuredTags(name string) map[string]string {
	tags := map[string]string{}
	maps.Copy(tags, l.Tags)
	maps.Copy(tags, l.Slices[name].Tags)
	maps.DeleteFunc(tags, func(key, _ string) bool { return l.Tagging.ignores(key) })
	return tags
}

// allTags gives every layer, and the keys of the source's tags that there is no room for.
func (l Layout) allTags(name string, source map[string]string) (tags map[string]string, leftOut []string) {
	tags = l.configuredTags(name)
	if l.Tagging.SkipSource {
		return tags, nil
	}
	for _, key := range slices.Sorted(maps.Keys(source)) {
		_, setByTopology := l.Tagging.Own[key]
		_, setBySlice := l.Slices[name].Tags[key]
		_, replacesDefault := tags[key]
		switch {
		case setByTopology, setBySlice, l.Tagging.ignores(key):
		case replacesDefault, len(tags) < maxTags:
			tags[key] = source[key]
		default:
			leftOut = append(leftOut, key)
		}
	}
	return tags, leftOut
}

// managedKeys has the keys that the topology has put on a slice.
// A state that has no AllTags was written when a slice took only the topology's tags.
func (l Layout) managedKeys(name string) map[string]string {
	if all := l.Slices[name].AllTags; all != nil {
		return all
	}
	return l.Tags
}

// observedTags is what a slice shows of the tags that it was given.
func (l Layout) observedTags(name string, slice reservation.Reservation) map[string]string {
	return managedTags(l.Tagging.visible(slice), l.managedKeys(name), nil)
}

// Imported works out which tags would give the slices what they have, beyond the source's and the provider's.
// Those that every slice has are the topology's, and the rest are each slice's own.
func (r Reading) Imported(defaults map[string]string) Layout {
	given := map[string]string{}
	maps.Copy(given, defaults)
	maps.Copy(given, r.Family.Tags)

	layout := r.Layout
	layout.Slices = maps.Clone(layout.Slices)
	var common map[string]string
	for name, member := range layout.byName(r.Family) {
		slice := layout.Slices[name]
		slice.AllTags = layout.Tagging.visible(member)
		slice.Tags, _ = reservation.TagChanges(given, slice.AllTags)
		layout.Slices[name] = slice
		if common == nil {
			common = maps.Clone(slice.Tags)
		}
		maps.DeleteFunc(common, func(key, value string) bool {
			has, tagged := slice.Tags[key]
			return !tagged || has != value
		})
	}
	for name, slice := range layout.Slices {
		slice.Tags, _ = reservation.TagChanges(common, slice.Tags)
		layout.Slices[name] = slice
	}
	layout.Tagging.Own = common
	return layout
}

func (d *Decision) checkTagCount(want Layout) {
	const advice = "AWS allows %d tags, and each slice needs 2 of them. With default_tags %s has %d. Remove %d."
	if len(want.Tags) > maxTags {
		d.Refuse("tags", "Too many tags", advice, reservation.MaxTags, "this", len(want.Tags), len(want.Tags)-maxTags)
		return
	}
	for _, name := range slices.Sorted(maps.Keys(want.Slices)) {
		count := len(want.configuredTags(name))
		if count > maxTags {
			subject := fmt.Sprintf("and the topology's tags, the slice %q", name)
			d.Refuse("slices", "Too many tags", advice, reservation.MaxTags, subject, count, count-maxTags)
		}
	}
}

// sourceTags are those that the source has once this plan has changed it.
func (q Question) sourceTags() (tags map[string]string, known bool) {
	// A plan with no refresh has only SourceTags to tell it of the change.
	for _, change := range []*TagChange{q.SourceTags, q.Record.SourceChange.Tags} {
		if change != nil && q.Record.SourceState.Live() {
			return change.To, !change.Unknown
		}
	}
	return q.Record.SourceTags, q.Record.SourceTags != nil
}

// planTags settles the tags of each slice, where they can be known.
func (d *Decision) planTags(q Question) {
	d.Tags = map[string]map[string]string{}
	source, sourceKnown := q.sourceTags()
	dependsOnUnknown := !sourceKnown && !q.Want.Tagging.SkipSource
	sourceRetagged := q.SourceTags != nil || q.Record.SourceChange.Tags != nil

	for _, name := range slices.Sorted(maps.Keys(q.Want.Slices)) {
		_, live := q.Record.Slices[name]
		if dependsOnUnknown || q.Want.Tagging.Unknown || q.Want.Slices[name].TagsUnknown {
			d.Needed = d.Needed || (live && dependsOnUnknown && sourceRetagged)
			continue
		}
		tags, leftOut := q.Want.allTags(name, source)
		d.Tags[name] = tags
		if live && !maps.Equal(tags, q.Have.managedKeys(name)) {
			d.Needed = true
		}
		if len(leftOut) > 0 {
			d.Warnings = append(d.Warnings, noRoomForTags(name, leftOut))
		}
		d.warnOfOverwrites(q, name)
	}
}

// warnOfOverwrites names the tags that were put on a slice outside, and lose to its source's. No diff shows them.
func (d *Decision) warnOfOverwrites(q Question, name string) {
	outside := q.Record.Slices[name].Tags
	for _, key := range slices.Sorted(maps.Keys(outside)) {
		value, wanted := d.Tags[name][key]
		_, managed := q.Have.managedKeys(name)[key]
		_, configured := q.Want.configuredTags(name)[key]
		if wanted && !managed && !configured && value != outside[key] {
			d.Warn("slices", fmt.Sprintf("The slice %q takes its source's tag %q", name, key),
				"That replaces a value that was set outside Terraform. To keep it, put it in the slice's tags.")
		}
	}
}

func noRoomForTags(name string, keys []string) *reservation.Problem {
	return reservation.Problemf("slices", fmt.Sprintf("The slice %q has no room for all of its source's tags", name),
		"AWS allows %d tags, and each slice needs 2 of them, so it goes without %q. "+
			"Remove some tags, or set inherit_tags = false.", reservation.MaxTags, keys)
}

// tagsFor gives a slice the tags that the plan showed. Where it could show none, the source's are read now.
func (w *work) tagsFor(name string) (tags map[string]string, leftOut []string) {
	if planned := w.want.Slices[name].AllTags; planned != nil {
		return planned, nil
	}
	return w.want.allTags(name, sourceTags(w.family, w.record))
}

// sourceTags falls back on the last record, which may be nil, once AWS no longer lists the source.
func sourceTags(f reservation.Family, last *Record) map[string]string {
	if f.State == reservation.Missing && last != nil {
		return usersTags(last.SourceTags)
	}
	return usersTags(f.Tags)
}

// managedTags leaves out the tags that someone else has added.
func managedTags(has, before, after map[string]string) map[string]string {
	managed := maps.Clone(has)
	maps.DeleteFunc(managed, func(key, _ string) bool {
		_, was := before[key]
		_, is := after[key]
		return !was && !is
	})
	return managed
}
