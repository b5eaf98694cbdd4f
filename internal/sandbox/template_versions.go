package sandbox

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
)

const (
	defaultVersion = "$Default"
	latestVersion  = "$Latest"
)

// A version's ID is the sandbox's own. AWS knows a version by its template and number.
var versionKind = &kind{
	resourceType: "launch-template-version", idPrefix: "ltv", idField: "Id", list: "launchTemplateVersionSet",
	filters: map[string]string{
		"is-default-version": "DefaultVersion", "create-time": "CreateTime",
		"image-id": "LaunchTemplateData.ImageId", "instance-type": "LaunchTemplateData.InstanceType",
	},
}

func (s *Sandbox) versionsOf(c *call, t *object) []*object {
	return s.objectsWith(c, versionKind, "LaunchTemplateId", t.id)
}

func (s *Sandbox) addVersion(c *call, t *object, fields params) *object {
	// The number of a deleted version is not used again.
	number := strconv.Itoa(t.fields.number("VersionsMade") + 1)
	t.fields["VersionsMade"], t.fields["LatestVersionNumber"] = number, number
	maps.Copy(fields, t.fields.only("LaunchTemplateId", "LaunchTemplateName", "CreatedBy"))
	fields["VersionNumber"], fields["CreateTime"] = number, stamp(c.now)
	version := s.addObject(c, versionKind, fields, nil)
	version.parent = t.id
	return version
}

// findVersion takes a number, $Latest or $Default. None is $Default.
func (s *Sandbox) findVersion(c *call, t *object, name string) (*object, error) {
	number := name
	switch cmp.Or(name, defaultVersion) {
	case defaultVersion:
		number = t.fields["DefaultVersionNumber"]
	case latestVersion:
		number = t.fields["LatestVersionNumber"]
	}
	for _, version := range s.versionsOf(c, t) {
		if version.fields["VersionNumber"] == number {
			return version, nil
		}
	}
	return nil, invalid("InvalidLaunchTemplateId.VersionNotFound",
		"Could not find launch template version %s for template %s.", name, t.id)
}

// specifiedVersion follows a launch's or a group's reference to a template.
func (s *Sandbox) specifiedVersion(c *call, specification params) (*object, error) {
	t, err := s.selected(c, templateKind, specification)
	if err != nil {
		return nil, err
	}
	return s.findVersion(c, t, specification["Version"])
}

func renderVersion(t, version *object) params {
	isDefault := version.fields["VersionNumber"] == t.fields["DefaultVersionNumber"]
	out := params{"DefaultVersion": strconv.FormatBool(isDefault), "LaunchTemplateData": ""}.over(version.fields)
	out.drop(versionKind.idField)
	return out
}

func createTemplateVersion(s *Sandbox, c *call) (answer, error) {
	t, err := s.selected(c, templateKind, c.params())
	if err != nil {
		return nil, err
	}
	fields := c.params().only("LaunchTemplateData", "VersionDescription")
	if c.form.Has("SourceVersion") {
		source, err := s.findVersion(c, t, c.form.Get("SourceVersion"))
		if err != nil {
			return nil, err
		}
		fields.put("LaunchTemplateData", overTemplate(fields.under("LaunchTemplateData"), source))
	}
	if err := checkTemplateData(fields.under("LaunchTemplateData")); err != nil {
		return nil, err
	}
	version := s.addVersion(c, t, fields)
	return func(c *call) error {
		out := params{}
		out.put("LaunchTemplateVersion", renderVersion(t, version))
		return replyEC2(c, out)
	}, nil
}

// overTemplate fills in what a request leaves out from a version. A request's own target replaces the version's.
func overTemplate(request params, version *object) params {
	const target = "CapacityReservationSpecification.CapacityReservationTarget"
	base := version.fields.under("LaunchTemplateData")
	preference := request["CapacityReservationSpecification.CapacityReservationPreference"]
	if request.has(target) || preference == open || preference == noReservation {
		base.drop(target)
	}
	return request.over(base)
}

func describeTemplateVersions(s *Sandbox, c *call, t *object) error {
	versions := s.versionsOf(c, t)
	slices.Reverse(versions)
	if names := c.list("LaunchTemplateVersion"); len(names) > 0 {
		versions = nil
		for _, name := range names {
			version, err := s.findVersion(c, t, name)
			if err != nil {
				return err
			}
			versions = append(versions, version)
		}
	}
	least, most := c.number("MinVersion", 1, maxTotal), cmp.Or(c.number("MaxVersion", 1, maxTotal), maxTotal)
	wanted := versionKind.readFilters(c)
	var listed []params
	for _, version := range versions {
		shown := renderVersion(t, version)
		number := shown.number("VersionNumber")
		if number >= least && number <= most && versionKind.passes(wanted, shown, nil) {
			listed = append(listed, shown)
		}
	}
	return replyEC2Page(s, c, versionKind.list, listed, maps.Clone[params])
}

// deleteTemplateVersions answers 200 even when it deletes none.
func deleteTemplateVersions(s *Sandbox, c *call, t *object) error {
	var deleted, kept []params
	for _, number := range c.list("LaunchTemplateVersion") {
		if !isIndex(number) {
			return badValue("A version is deleted by its number, not by '%s'.", number)
		}
	}
	for _, number := range c.list("LaunchTemplateVersion") {
		result := params{"VersionNumber": number}.over(t.fields.only("LaunchTemplateId", "LaunchTemplateName"))
		version, err := s.findVersion(c, t, number)
		switch {
		case err != nil:
			result.put("ResponseError", params{"Code": "launchTemplateVersionDoesNotExist", "Message": err.Error()})
			kept = append(kept, result)
		case number == t.fields["DefaultVersionNumber"]:
			result.put("ResponseError", params{"Code": "unexpectedError", "Message": "It is the default version."})
			kept = append(kept, result)
		default:
			s.removeObject(version)
			deleted = append(deleted, result)
		}
	}
	left := s.versionsOf(c, t)
	t.fields["LatestVersionNumber"] = left[len(left)-1].fields["VersionNumber"]
	out := params{}
	out.putItems("SuccessfullyDeletedLaunchTemplateVersion", deleted)
	out.putItems("UnsuccessfullyDeletedLaunchTemplateVersion", kept)
	return replyEC2(c, out)
}
