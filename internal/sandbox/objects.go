package sandbox

import (
	"maps"
	"slices"
)

// object is an EC2 resource that is little more than its fields, such as a subnet.
type object struct {
	kind              *kind
	id, owner, region string
	fields            params
	tags              map[string]string
	// parent is the ID of the object with which this one is deleted.
	parent string
}

// kind says how EC2 names and lists one type of object.
type kind struct {
	resourceType, idPrefix string
	// idField and nameField are both the fields of a reply and the parameters that select an object.
	idField, nameField string
	// list is the element of a listing.
	list string
	// unknownID and unknownName are error codes.
	unknownID, unknownName string
	// filters gives the field that each filter reads.
	filters map[string]string
}

func (s *Sandbox) addObject(c *call, k *kind, fields params, tags map[string]string) *object {
	o := &object{kind: k, id: s.newID(k.idPrefix), owner: c.Account, region: c.Region, fields: fields, tags: tags}
	if o.tags == nil {
		o.tags = map[string]string{}
	}
	fields[k.idField] = o.id
	estate := s.estateOf(c.Account, c.Region)
	estate.objects = append(estate.objects, o)
	return o
}

// removeObject also removes the objects that belong to it.
func (s *Sandbox) removeObject(gone *object) {
	estate := s.estateOf(gone.owner, gone.region)
	estate.objects = slices.DeleteFunc(estate.objects, func(o *object) bool { return o == gone })
	for _, o := range slices.Clone(estate.objects) {
		if o.parent == gone.id {
			s.removeObject(o)
		}
	}
}

// objects returns the caller's objects of one kind, oldest first.
func (s *Sandbox) objects(c *call, k *kind) []*object {
	if k == vpcKind || k == subnetKind || k == securityGroupKind {
		s.makeDefaultVPC(c)
	}
	var found []*object
	for _, o := range s.estateOf(c.Account, c.Region).objects {
		if o.kind == k {
			found = append(found, o)
		}
	}
	return found
}

func (s *Sandbox) objectsWith(c *call, k *kind, field, value string) []*object {
	return slices.DeleteFunc(s.objects(c, k), func(o *object) bool { return o.fields[field] != value })
}

func (s *Sandbox) findObject(c *call, k *kind, id string) (*object, error) {
	found := s.objectsWith(c, k, k.idField, id)
	if len(found) == 0 {
		return nil, invalid(k.unknownID, "The %s ID '%s' does not exist.", k.resourceType, id)
	}
	return found[0], nil
}

func (s *Sandbox) findNamed(c *call, k *kind, name string) (*object, error) {
	found := s.objectsWith(c, k, k.nameField, name)
	if len(found) == 0 {
		return nil, invalid(k.unknownName, "The %s '%s' does not exist.", k.resourceType, name)
	}
	return found[0], nil
}

// selected returns the object that a request names, by its ID or else by its name.
func (s *Sandbox) selected(c *call, k *kind, request params) (*object, error) {
	if c.malformed != nil {
		return nil, c.malformed
	}
	id, name := request[k.idField], request[k.nameField]
	switch {
	case id != "":
		return s.findObject(c, k, id)
	case name != "":
		return s.findNamed(c, k, name)
	}
	return nil, invalid("MissingParameter", "The request must contain the parameter %s.", k.idField)
}

// onObject adapts an action on the one object that the call names.
func onObject(k *kind, handle func(*Sandbox, *call, *object) error) action {
	return func(s *Sandbox, c *call) error {
		o, err := s.selected(c, k, c.params())
		if err != nil {
			return err
		}
		return handle(s, c, o)
	}
}

func (o *object) render() params { return o.fields.withTags(o.tags) }

func replyObject(c *call, name string, o *object) error {
	out := params{}
	out.put(name, o.render())
	return replyEC2(c, out)
}

func (k *kind) passes(wanted filters, fields params, tags map[string]string) bool {
	values := map[string]string{}
	for filter := range wanted {
		values[filter] = fields[k.filters[filter]]
	}
	return wanted.match(values, tags)
}

func (k *kind) readFilters(c *call) filters {
	return c.filters(slices.Collect(maps.Keys(k.filters))...)
}

// listObjects applies a listing's IDs, names and filters. An unknown ID or name fails it.
func (s *Sandbox) listObjects(c *call, k *kind) ([]*object, error) {
	ids, names := c.list(k.idField), c.list(k.nameField)
	for _, id := range ids {
		if _, err := s.findObject(c, k, id); err != nil {
			return nil, err
		}
	}
	for _, name := range names {
		if _, err := s.findNamed(c, k, name); err != nil {
			return nil, err
		}
	}
	wanted := k.readFilters(c)
	return slices.DeleteFunc(s.objects(c, k), func(o *object) bool {
		return !allows(ids, o.id) || !allows(names, o.fields[k.nameField]) || !k.passes(wanted, o.fields, o.tags)
	}), nil
}

func describeObjects(k *kind) action {
	return func(s *Sandbox, c *call) error {
		listed, err := s.listObjects(c, k)
		if err != nil {
			return err
		}
		return replyEC2Page(s, c, k.list, listed, (*object).render)
	}
}

// describeNone answers a read of what the sandbox never has, and hashicorp/aws looks for.
func describeNone(list string) action {
	return func(_ *Sandbox, c *call) error { return replyEC2(c, params{list: ""}) }
}

func hasDependents(o *object) error {
	return invalid("DependencyViolation",
		"The %s '%s' has dependencies and cannot be deleted.", o.kind.resourceType, o.id)
}
