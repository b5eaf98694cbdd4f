package gate_test

import (
	"regexp"
	"testing"

	"github.com/xeipuuv/gojsonschema"
	"sigs.k8s.io/yaml"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/gate"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestTheSchemaAndTheGateTakeTheSameSettings(t *testing.T) {
	t.Parallel()
	schema, err := gate.SettingsSchema(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	cases := map[string]bool{
		"capacity: {severity: {unconsumed: off}}": true, "capacity: {floor: []}": false, "capacity: {max_term_months: -1}": false,
		"capacity: {severity: {no_such_rule: warn}}": false, "capacity: {waivers: [{rule: untargeted}]}": false, "other: {}": false,
	}
	guide := testenv.Contents(t, testenv.Root(), "templates", "guides", "settings.md.tmpl")
	for _, found := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(guide, -1) {
		cases[found[1]] = true
	}
	for settings, valid := range cases {
		asJSON, _ := yaml.YAMLToJSON([]byte(settings))
		verdict, err := gojsonschema.Validate(gojsonschema.NewGoLoader(schema), gojsonschema.NewBytesLoader(asJSON))
		result := gate.Check(t.Context(), gate.Request{Plans: given(bucketPlan), Settings: given(settings)})
		if err != nil || verdict.Valid() != valid || result.Readable() != valid {
			t.Errorf("%s: the schema says %v %v, and the gate %+v", settings, verdict, err, result.Findings)
		}
	}
}
