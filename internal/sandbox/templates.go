package sandbox

import (
	"regexp"
)

var templateKind = &kind{
	resourceType: "launch-template", idPrefix: "lt", idField: "LaunchTemplateId", nameField: "LaunchTemplateName",
	list:      "launchTemplates",
	unknownID: "InvalidLaunchTemplateId.NotFound", unknownName: "InvalidLaunchTemplateName.NotFoundException",
	filters: map[string]string{"launch-template-name": "LaunchTemplateName", "create-time": "CreateTime"},
}

var templateName = regexp.MustCompile(`^[\w().\-/]{3,128}$`)

func callerARN(c *call) string { return "arn:aws:iam::" + c.Account + ":user/sandbox" }

// addTemplate takes the fields of the first version.
func (s *Sandbox) addTemplate(c *call, name string, first params, tags map[string]string) *object {
	t := s.addObject(c, templateKind, params{
		"LaunchTemplateName": name, "CreateTime": stamp(c.now), "CreatedBy": callerARN(c), "DefaultVersionNumber": "1",
	}, tags)
	s.addVersion(c, t, first)
	return t
}

func createLaunchTemplate(s *Sandbox, c *call) (answer, error) {
	name := c.required("LaunchTemplateName")
	tags := c.tagSpecifications("TagSpecification")
	first := c.params().only("LaunchTemplateData", "VersionDescription")
	switch {
	case c.malformed != nil:
		return nil, c.malformed
	case !templateName.MatchString(name):
		return nil, invalid("InvalidLaunchTemplateName.MalformedException",
			"A launch template's name has 3 to 128 letters, digits and ( ) . - / _.")
	case len(s.objectsWith(c, templateKind, "LaunchTemplateName", name)) > 0:
		return nil, invalid("InvalidLaunchTemplateName.AlreadyExistsException", "Launch template name already in use.")
	}
	if err := checkTemplateData(first.under("LaunchTemplateData")); err != nil {
		return nil, err
	}
	t := s.addTemplate(c, name, first, tags)
	return func(c *call) error { return replyObject(c, "LaunchTemplate", t) }, nil
}

// checkTemplateData checks little, since AWS too finds most faults only at a launch.
func checkTemplateData(data params) error {
	target := data.under("CapacityReservationSpecification.CapacityReservationTarget")
	if target["CapacityReservationId"] != "" && target["CapacityReservationResourceGroupArn"] != "" {
		return badCombination("Target a Capacity Reservation or a group of them, not both.")
	}
	return nil
}

func modifyLaunchTemplate(s *Sandbox, c *call, t *object) error {
	if c.form.Has("SetDefaultVersion") {
		version, err := s.findVersion(c, t, c.form.Get("SetDefaultVersion"))
		if err != nil {
			return err
		}
		t.fields["DefaultVersionNumber"] = version.fields["VersionNumber"]
	}
	return replyObject(c, "LaunchTemplate", t)
}

func deleteLaunchTemplate(s *Sandbox, c *call, t *object) error {
	s.removeObject(t)
	return replyObject(c, "LaunchTemplate", t)
}
