package reservation

import (
	"maps"
	"slices"

	"golang.org/x/text/unicode/norm"
)

// Terraform turns all text into Unicode's composed form (NFC), and AWS keeps the bytes that it was given.
// So tags are composed as they are read, and written back under the keys that AWS has.

// TagSpellings has AWS's keys for each composed key that it spells in another way. It is nil if there is none.
type TagSpellings map[string][]string

// ComposeTags gives tags as Terraform would hold them. Of two spellings of one key, the composed one gives the value.
func ComposeTags(stored map[string]string) (map[string]string, TagSpellings) {
	tags := make(map[string]string, len(stored))
	var decomposed []string
	for key, value := range stored {
		if norm.NFC.IsNormalString(key) {
			tags[key] = norm.NFC.String(value)
		} else {
			decomposed = append(decomposed, key)
		}
	}
	if len(decomposed) == 0 {
		return tags, nil
	}
	slices.Sort(decomposed)
	spellings := TagSpellings{}
	for _, key := range decomposed {
		composed := norm.NFC.String(key)
		_, taken := tags[composed]
		if !taken {
			tags[composed] = norm.NFC.String(stored[key])
		} else if spellings[composed] == nil {
			spellings[composed] = []string{composed}
		}
		spellings[composed] = append(spellings[composed], key)
	}
	return tags, spellings
}

// Stored gives tags under the keys that AWS has for them.
func (s TagSpellings) Stored(tags map[string]string) map[string]string {
	stored := maps.Clone(tags)
	for composed, keys := range s {
		value, has := tags[composed]
		if !has {
			continue
		}
		delete(stored, composed)
		for _, key := range keys {
			stored[key] = value
		}
	}
	return stored
}
