package adopt

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"go.yaml.in/yaml/v3"
)

// waiversHeader marks a file as one that capacity adopt may add to.
const waiversHeader = "# Waivers from capacity adopt."

const emptyWaivers = waiversHeader + ` Give this file to capacity check with --settings, beside your others.
# Each lets one reservation stay open, at its present size. Remove it once that is targeted.
capacity:
  waivers: []
`

// WaiverTerms bound the waivers.
type WaiverTerms struct {
	// Expires is the last day on which they approve a plan.
	Expires time.Time
	// Plan holds them to one plan among several that are judged together. It may be empty.
	Plan string
}

// Waivers is a settings file with the waivers that the estate needs, after those of an earlier such file.
// A waiver that is there already is left as it is, so that running this again never renews one.
func (e *Estate) Waivers(earlier []byte, terms WaiverTerms) ([]byte, error) {
	document, waivers, err := parseWaivers(earlier)
	if err != nil {
		return nil, err
	}
	// The reason has the reservation's ID, which tells apart two accounts' reservations at one address.
	present := map[[2]string]bool{}
	identity := func(waiver *yaml.Node) [2]string {
		return [2]string{valueAt(waiver, "address").Value, valueAt(waiver, "reason").Value}
	}
	for _, waiver := range waivers.Content {
		present[identity(waiver)] = true
	}
	for _, each := range e.Open {
		waiver := each.waiver(terms)
		if !present[identity(waiver)] {
			waivers.Style = 0
			waivers.Content = append(waivers.Content, waiver)
		}
	}
	var written bytes.Buffer
	encoder := yaml.NewEncoder(&written)
	encoder.SetIndent(2)
	err = errors.Join(encoder.Encode(document), encoder.Close())
	return written.Bytes(), err
}

func parseWaivers(earlier []byte) (document, waivers *yaml.Node, err error) {
	// The YAML library would put a blank line after each comment that ends as on Windows.
	earlier = bytes.ReplaceAll(earlier, []byte("\r\n"), []byte("\n"))
	if len(bytes.TrimSpace(earlier)) == 0 {
		earlier = []byte(emptyWaivers)
	}
	if !bytes.Contains(earlier, []byte(waiversHeader)) {
		return nil, nil, errors.New("capacity adopt did not write it, so it is left alone. " +
			"Name a new file: capacity check merges all that it gets with --settings")
	}
	document = &yaml.Node{}
	err = yaml.Unmarshal(earlier, document)
	if err != nil {
		return nil, nil, fmt.Errorf("%w. Mend it, or name a new file", err)
	}
	waivers = &yaml.Node{}
	if len(document.Content) > 0 {
		waivers = valueAt(valueAt(document.Content[0], "capacity"), "waivers")
	}
	// Removing the last waiver leaves the key with no value.
	if waivers.Tag == "!!null" {
		*waivers = yaml.Node{Kind: yaml.SequenceNode}
	}
	if waivers.Kind != yaml.SequenceNode {
		return nil, nil, errors.New("it has no list at capacity.waivers. Mend it, or name a new file")
	}
	return document, waivers, nil
}

// valueAt is an empty node where a mapping lacks the key.
func valueAt(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if mapping.Kind == yaml.MappingNode && pair[0].Value == key {
			return pair[1]
		}
	}
	return &yaml.Node{}
}

func quotedList(values []string) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, value := range values {
		item := &yaml.Node{Kind: yaml.ScalarNode, Value: value, Style: yaml.DoubleQuotedStyle}
		list.Content = append(list.Content, item)
	}
	return list
}

// waiver has every key that narrows it, so it lapses if the reservation grows, moves or is held for longer.
func (o Open) waiver(terms WaiverTerms) *yaml.Node {
	waiver := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
	add := func(key, value string, style yaml.Style) {
		waiver.Content = append(waiver.Content,
			&yaml.Node{Kind: yaml.ScalarNode, Value: key},
			&yaml.Node{Kind: yaml.ScalarNode, Value: value, Style: style})
	}
	addText := func(key, value string) { add(key, value, yaml.DoubleQuotedStyle) }
	addDay := func(key string, at time.Time) { addText(key, at.UTC().Format(time.DateOnly)) }
	address := o.Address
	if terms.Plan != "" {
		address = terms.Plan + ":" + address
	}
	add("rule", "untargeted", 0)
	addText("address", address)
	add("up_to", strconv.Itoa(o.Count), 0)
	if len(o.InstanceTypes) == 1 {
		addText("instance_type", o.InstanceTypes[0])
	} else {
		waiver.Content = append(waiver.Content,
			&yaml.Node{Kind: yaml.ScalarNode, Value: "instance_types"}, quotedList(o.InstanceTypes))
	}
	addText("region", o.Region)
	if !o.Start.IsZero() {
		addDay("start", o.Start)
	}
	if !o.End.IsZero() {
		// An end at midnight belongs to the day before.
		addDay("held_until", o.End.Add(-time.Nanosecond))
	}
	addDay("expires", terms.Expires)
	addText("reason", o.ID+" was open when it was adopted")
	return waiver
}
