package sandbox_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const image = "ami-0123456789abcdef0"

type templateData = types.RequestLaunchTemplateData

func (a *account) tryTemplate(name string, data templateData) (*ec2.CreateLaunchTemplateOutput, error) {
	in := &ec2.CreateLaunchTemplateInput{LaunchTemplateName: &name, LaunchTemplateData: &data}
	return a.ec2.CreateLaunchTemplate(a.t.Context(), in)
}

func (a *account) template(name string, data templateData) string {
	a.t.Helper()
	out, err := a.tryTemplate(name, data)
	a.check(err)
	return *out.LaunchTemplate.LaunchTemplateId
}

func (a *account) tryVersions(id string, versions ...string) (*ec2.DescribeLaunchTemplateVersionsOutput, error) {
	in := &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: &id, Versions: versions}
	return a.ec2.DescribeLaunchTemplateVersions(a.t.Context(), in)
}

func (a *account) version(id, version string) types.LaunchTemplateVersion {
	a.t.Helper()
	out, err := a.tryVersions(id, version)
	a.check(err)
	return out.LaunchTemplateVersions[0]
}

// fillIn gives every field a value of its own. A list of texts has eleven, so that the tenth must follow the ninth.
func fillIn(v reflect.Value, serial *int) {
	*serial++
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fillIn(v.Elem(), serial)
	case reflect.Slice:
		length := 2
		if v.Type().Elem().Kind() == reflect.String {
			length = 11
		}
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		for i := range length {
			fillIn(v.Index(i), serial)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				fillIn(v.Field(i), serial)
			}
		}
	case reflect.String:
		v.SetString(fmt.Sprintf("<text & %d>", *serial))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int32, reflect.Int64:
		v.SetInt(int64(*serial))
	case reflect.Float64:
		v.SetFloat(float64(*serial))
	}
}

func TestATemplateKeepsEveryFieldThatTheSDKHas(t *testing.T) {
	a := plain(t)
	var sent templateData
	fillIn(reflect.ValueOf(&sent).Elem(), new(0))
	sent.CapacityReservationSpecification.CapacityReservationTarget.CapacityReservationId = nil

	// The reply's types have the same field names as the request's.
	reply, err := json.Marshal(a.version(a.template("whole", sent), "1").LaunchTemplateData)
	a.check(err)
	var got templateData
	a.check(json.Unmarshal(reply, &got))
	for _, field := range reflect.VisibleFields(reflect.TypeOf(sent)) {
		if !field.IsExported() {
			continue
		}
		want, _ := json.Marshal(reflect.ValueOf(sent).FieldByIndex(field.Index).Interface())
		have, _ := json.Marshal(reflect.ValueOf(got).FieldByIndex(field.Index).Interface())
		equal(t, field.Name, string(have), string(want))
	}
}

func TestTemplateVersions(t *testing.T) {
	a := plain(t)
	id := a.template("serving", templateData{
		ImageId: new(image), InstanceType: "g5.xlarge", SecurityGroupIds: []string{"sg-1", "sg-2"},
	})
	add := func(source *string) int64 {
		out, err := a.ec2.CreateLaunchTemplateVersion(t.Context(), &ec2.CreateLaunchTemplateVersionInput{
			LaunchTemplateName: new("serving"), SourceVersion: source,
			LaunchTemplateData: &templateData{InstanceType: "g6.xlarge", SecurityGroupIds: []string{"sg-3"}},
		})
		a.check(err)
		return *out.LaunchTemplateVersion.VersionNumber
	}
	add(new("1"))
	second := a.version(id, "$Latest").LaunchTemplateData
	equal(t, "the source's image", *second.ImageId, image)
	equal(t, "the new type", second.InstanceType, "g6.xlarge")
	equalLists(t, "a list is replaced whole", second.SecurityGroupIds, "sg-3")
	add(nil)
	equal(t, "an image with no source", a.version(id, "3").LaunchTemplateData.ImageId, nil)
	equal(t, "the default", *a.version(id, "$Default").VersionNumber, 1)

	modify := &ec2.ModifyLaunchTemplateInput{LaunchTemplateId: &id, DefaultVersion: new("2")}
	a.must(outcome(a.ec2.ModifyLaunchTemplate(t.Context(), modify)))
	equal(t, "the new default", *a.version(id, "2").DefaultVersion, true)
	deleted, err := a.ec2.DeleteLaunchTemplateVersions(t.Context(),
		&ec2.DeleteLaunchTemplateVersionsInput{LaunchTemplateId: &id, Versions: []string{"2", "3"}})
	a.check(err)
	equal(t, "the default is kept", *deleted.UnsuccessfullyDeletedLaunchTemplateVersions[0].VersionNumber, 2)
	equal(t, "the latest after a deletion", *a.version(id, "$Latest").VersionNumber, 2)
	equal(t, "a deleted version", outcome(a.tryVersions(id, "3")), "InvalidLaunchTemplateId.VersionNotFound")
	equal(t, "the next number", add(nil), 4)

	const unknown = "InvalidLaunchTemplateId.NotFound"
	twin := outcome(a.tryTemplate("serving", templateData{}))
	equal(t, "a twin", twin, "InvalidLaunchTemplateName.AlreadyExistsException")
	equal(t, "from another account", outcome(a.as(testenv.Staging).tryVersions(id)), unknown)
	a.must(outcome(a.ec2.DeleteLaunchTemplate(t.Context(), &ec2.DeleteLaunchTemplateInput{LaunchTemplateId: &id})))
	equal(t, "once deleted", outcome(a.tryVersions(id)), unknown)
}

func TestDeletingATemplatesTags(t *testing.T) {
	a := plain(t)
	id := a.template("serving", templateData{ImageId: new(image)})
	a.must(a.retag(id, tag("a", "1"), tag("b", "2"), tag("c", "3")))
	keysLeft := func(tags ...types.Tag) (keys []string) {
		a.must(outcome(a.ec2.DeleteTags(t.Context(), &ec2.DeleteTagsInput{Resources: []string{id}, Tags: tags})))
		out, err := a.ec2.DescribeLaunchTemplates(t.Context(), &ec2.DescribeLaunchTemplatesInput{})
		a.check(err)
		for _, each := range out.LaunchTemplates[0].Tags {
			keys = append(keys, *each.Key)
		}
		return keys
	}
	equalLists(t, "by key and value", keysLeft(tag("a", "1"), tag("b", "another")), "b", "c")
	equalLists(t, "with no keys", keysLeft())
}
