package sandbox

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// The Query protocol of EC2 and STS: forms in, XML out.

func parseForm(c *call) (err error) {
	c.form, err = url.ParseQuery(cmp.Or(string(c.body), c.request.URL.RawQuery))
	c.Action = c.form.Get("Action")
	return err
}

func (c *call) reject(name, reason string) {
	if c.malformed == nil {
		c.malformed = badValue("Value (%s) for parameter %s is invalid: %s.", c.form.Get(name), name, reason)
	}
}

func (c *call) required(name string) string {
	if !c.form.Has(name) && c.malformed == nil {
		c.malformed = invalid("MissingParameter", "The request must contain the parameter %s.", name)
	}
	return c.form.Get(name)
}

// number is 0 when the parameter is absent.
func (c *call) number(name string, least, most int) int {
	if !c.form.Has(name) {
		return 0
	}
	value, err := strconv.Atoi(c.form.Get(name))
	if err != nil || value < least || value > most {
		c.reject(name, fmt.Sprintf("it must be from %d to %d", least, most))
	}
	return value
}

func (c *call) count(name string) int {
	c.required(name)
	return c.number(name, 1, maxCount)
}

func (c *call) time(name string) time.Time {
	if !c.form.Has(name) {
		return time.Time{}
	}
	value, err := time.Parse(time.RFC3339, c.form.Get(name))
	if err != nil {
		c.reject(name, "it must be a time in ISO 8601")
	}
	return value.UTC().Truncate(time.Second)
}

// choice defaults to the first value.
func (c *call) choice(name string, allowed ...string) string {
	value := cmp.Or(c.form.Get(name), allowed[0])
	if !slices.Contains(allowed, value) {
		c.reject(name, "it must be one of "+strings.Join(allowed, ", "))
	}
	return value
}

// indexes gives name.1, name.2 and so on, for as long as they have the field.
func (c *call) indexes(name, field string) []string {
	var found []string
	for i := 1; c.form.Has(fmt.Sprintf("%s.%d%s", name, i, field)); i++ {
		found = append(found, fmt.Sprintf("%s.%d", name, i))
	}
	return found
}

func (c *call) list(name string) []string {
	var values []string
	for _, key := range c.indexes(name, "") {
		values = append(values, c.form.Get(key))
	}
	return values
}

func (c *call) tags(name string) map[string]string {
	tags := map[string]string{}
	for _, tag := range c.indexes(name, ".Key") {
		key, value := c.form.Get(tag+".Key"), c.form.Get(tag+".Value")
		tooLong := utf8.RuneCountInString(key) > 128 || utf8.RuneCountInString(value) > 256
		if tooLong || strings.HasPrefix(key, "aws:") {
			c.reject(tag+".Key", "tags have keys of at most 128 characters, values of 256, and no aws: prefix")
		}
		tags[key] = value
	}
	return tags
}

func (c *call) tagSpecifications(name string) map[string]string {
	tags := map[string]string{}
	for _, specification := range c.indexes(name, ".ResourceType") {
		maps.Copy(tags, c.tags(specification+".Tag"))
	}
	if overTagLimit(tags) && c.malformed == nil {
		c.malformed = errTagLimit
	}
	return tags
}

func queryPage[T any](s *Sandbox, c *call, items []T) ([]T, string, error) {
	size := cmp.Or(c.number("MaxResults", 1, 1000), 1000)
	if c.malformed != nil {
		return nil, "", c.malformed
	}
	return page(s, items, c.form.Get("NextToken"), size)
}

func replyXML[T any](c *call, out T) error { return encodeXML(c, c.Action+"Response", out) }

// encodeXML makes the reply from the fields of out, and adds the request ID as the last child of the root.
func encodeXML[T any](c *call, root string, out T) error {
	body := bytes.NewBufferString(xml.Header)
	err := xml.NewEncoder(body).EncodeElement(out, xml.StartElement{Name: xml.Name{Local: root}})
	if err != nil {
		return err
	}
	closing := "</" + root + ">"
	body.Truncate(body.Len() - len(closing))
	body.WriteString(requestIDXML(c) + closing)
	c.header.Set("Content-Type", "text/xml;charset=UTF-8")
	c.reply = body.Bytes()
	return nil
}

// requestIDXML has four spellings: EC2 differs from the other Query services, and an error from a success.
func requestIDXML(c *call) string {
	isError := c.Error != ""
	switch {
	case c.Service == "ec2" && isError:
		return "<RequestID>" + c.RequestID + "</RequestID>"
	case c.Service == "ec2":
		return "<requestId>" + c.RequestID + "</requestId>"
	case isError:
		return "<RequestId>" + c.RequestID + "</RequestId>"
	}
	return "<ResponseMetadata><RequestId>" + c.RequestID + "</RequestId></ResponseMetadata>"
}

func replyTrue(c *call) error {
	return replyXML(c, struct {
		Return bool `xml:"return"`
	}{true})
}

// stamp is empty for the zero time, so that the element is left out.
func stamp(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format("2006-01-02T15:04:05.000Z")
}

type tagXML struct {
	Key   string `xml:"key"`
	Value string `xml:"value"`
}

func tagsXML(tags map[string]string) []tagXML {
	var list []tagXML
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		list = append(list, tagXML{key, tags[key]})
	}
	return list
}
