package sandbox

import (
	"cmp"
	"encoding/xml"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// element is a node of a reply.
type element struct {
	XMLName  xml.Name
	Text     string `xml:",chardata"`
	Children []element
}

// naming gives the element of a field, and the element of each item if the field is a list.
type naming func(parent, field string, isList bool) (name, item string)

// ec2Naming turns BlockDeviceMapping.1 into blockDeviceMappingSet>item. A field in lower case is already EC2's name.
func ec2Naming(parent, field string, isList bool) (name, item string) {
	switch {
	case unicode.IsLower(rune(field[0])):
		return field, "item"
	case parent == "NetworkInterface" && field == "SecurityGroupId":
		return "groupSet", "groupId"
	case parent == "SecondaryInterface" && field == "PrivateIpAddress" && isList:
		return "privateIpAddressesSet", "item"
	case field == "LicenseSpecification":
		return "licenseSet", "item"
	}
	name = strings.ToLower(field[:1]) + field[1:]
	if isList {
		name += "Set"
	}
	return name, "item"
}

// elements nests the values again.
func (p params) elements(parent string, names naming) []element {
	fields := map[string]params{}
	for name, value := range p {
		field, rest, _ := strings.Cut(name, ".")
		if fields[field] == nil {
			fields[field] = params{}
		}
		fields[field][rest] = value
	}
	var elements []element
	for _, field := range slices.SortedFunc(maps.Keys(fields), shortestFirst) {
		inside := fields[field]
		text := inside[""]
		delete(inside, "")
		next := element{Text: text}
		if isIndex(field) {
			_, next.XMLName.Local = names("", "List", true)
			next.Children = inside.elements(parent, names)
			elements = append(elements, next)
			continue
		}
		isList := inside.has("1")
		name, item := names(parent, field, isList)
		next.XMLName.Local = name
		next.Children = inside.elements(field, names)
		if isList {
			for index := range next.Children {
				next.Children[index].XMLName.Local = item
			}
		}
		// Auto Scaling's lists are Name.member.1, and each member is a child of Name itself.
		if isList && field == item {
			elements = append(elements, next.Children...)
		} else {
			elements = append(elements, next)
		}
	}
	return elements
}

// shortestFirst puts the indexes of a list in order.
func shortestFirst(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }

func isIndex(field string) bool {
	_, err := strconv.Atoi(field)
	return err == nil
}

func (p params) ec2Elements() []element { return p.elements("", ec2Naming) }

func replyEC2(c *call, out params) error {
	return replyXML(c, struct{ Fields []element }{out.ec2Elements()})
}

// replyEC2Page answers with one page of a listing. Only that page is rendered.
func replyEC2Page[T any](s *Sandbox, c *call, list string, all []T, render func(T) params) error {
	listed, next, err := queryPage(s, c, all)
	if err != nil {
		return err
	}
	set := element{XMLName: xml.Name{Local: list}}
	for _, each := range listed {
		set.Children = append(set.Children, element{XMLName: xml.Name{Local: "item"}, Children: render(each).ec2Elements()})
	}
	return replyXML(c, struct {
		Set  element
		Next string `xml:"nextToken,omitempty"`
	}{set, next})
}

// replyResult answers as Auto Scaling does, whose replies have the names of its requests.
func replyResult(c *call, out params) error {
	sameNames := func(_, field string, _ bool) (name, item string) { return field, "member" }
	result := element{XMLName: xml.Name{Local: c.Action + "Result"}, Children: out.elements("", sameNames)}
	return replyXML(c, struct{ Result element }{result})
}

// replyResultPage answers with one page of an Auto Scaling listing.
func replyResultPage[T any](s *Sandbox, c *call, list string, all []T, render func(T) params) error {
	size := cmp.Or(c.number("MaxRecords", 1, 100), 100)
	if c.malformed != nil {
		return c.malformed
	}
	listed, next, err := page(s, all, c.form.Get("NextToken"), size)
	if err != nil {
		return err
	}
	var items []params
	for _, each := range listed {
		items = append(items, render(each))
	}
	out := params{list: ""}
	out.putItems(list+".member", items)
	if next != "" {
		out["NextToken"] = next
	}
	return replyResult(c, out)
}
