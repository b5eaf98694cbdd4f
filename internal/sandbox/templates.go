package sandbox

import (
	"cmp"
	"slices"
)

// launchTemplate has one version, and keeps only what decides where an instance goes.
type launchTemplate struct {
	target
	id, name, owner, region string
}

type templateXML struct {
	ID      string `xml:"launchTemplateId"`
	Name    string `xml:"launchTemplateName"`
	Default int    `xml:"defaultVersionNumber"`
	Latest  int    `xml:"latestVersionNumber"`
}

func (t *launchTemplate) render() templateXML { return templateXML{t.id, t.name, 1, 1} }

func (s *Sandbox) findTemplate(c *call, id, name string) *launchTemplate {
	for _, t := range s.templates {
		if t.owner == c.Account && t.region == c.Region && (t.id == id || t.name == name) {
			return t
		}
	}
	return nil
}

func (s *Sandbox) namedTemplate(c *call) (*launchTemplate, error) {
	get := func(name string) string { return cmp.Or(c.form.Get(name), c.form.Get(name+".1")) }
	if t := s.findTemplate(c, get("LaunchTemplateId"), get("LaunchTemplateName")); t != nil {
		return t, nil
	}
	return nil, invalid("InvalidLaunchTemplateId.NotFound", "The launch template does not exist.")
}

func replyTemplate(c *call, t *launchTemplate) error {
	return replyXML(c, struct {
		Template templateXML `xml:"launchTemplate"`
	}{t.render()})
}

func createLaunchTemplate(s *Sandbox, c *call) error {
	t := &launchTemplate{target: c.target("LaunchTemplateData."), id: s.newID("lt"), name: c.required("LaunchTemplateName"), owner: c.Account, region: c.Region}
	if c.malformed != nil {
		return c.malformed
	}
	s.templates = append(s.templates, t)
	return replyTemplate(c, t)
}

func describeLaunchTemplates(s *Sandbox, c *call) error {
	t, err := s.namedTemplate(c)
	if err != nil {
		return err
	}
	return replyXML(c, struct {
		Template templateXML `xml:"launchTemplates>item"`
	}{t.render()})
}

func describeLaunchTemplateVersions(s *Sandbox, c *call) error {
	t, err := s.namedTemplate(c)
	if err != nil {
		return err
	}
	type aimXML struct {
		Preference  string `xml:"capacityReservationPreference,omitempty"`
		Reservation string `xml:"capacityReservationTarget>capacityReservationId,omitempty"`
		Group       string `xml:"capacityReservationTarget>capacityReservationResourceGroupArn,omitempty"`
	}
	type versionXML struct {
		ID           string  `xml:"launchTemplateId"`
		Version      int     `xml:"versionNumber"`
		InstanceType string  `xml:"launchTemplateData>instanceType,omitempty"`
		Aim          *aimXML `xml:"launchTemplateData>capacityReservationSpecification"`
	}
	version := versionXML{ID: t.id, Version: 1, InstanceType: t.instanceType}
	if aim := (aimXML{t.preference, t.reservation, t.group}); aim != (aimXML{}) {
		version.Aim = &aim
	}
	return replyXML(c, struct {
		Version versionXML `xml:"launchTemplateVersionSet>item"`
	}{version})
}

func deleteLaunchTemplate(s *Sandbox, c *call) error {
	t, err := s.namedTemplate(c)
	if err != nil {
		return err
	}
	s.templates = slices.DeleteFunc(s.templates, func(other *launchTemplate) bool { return other == t })
	return replyTemplate(c, t)
}
