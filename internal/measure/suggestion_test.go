package measure_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/file"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestOutagesInRealTraces(t *testing.T) {
	const helios, philly, snowflake = "helios-earth-gpus-minutely.csv.gz", "philly-jobs.csv.gz", "snowflake-vm-demand-hourly.csv.gz"
	cloud := testenv.NewCloud(t, 1)
	for name, test := range map[string]struct {
		spec file.Spec
		days int
		end  string
		// want is empty for no suggestion.
		want string
	}{
		"two stoppages":        {file.Spec{Path: helios, ValueColumn: "all"}, 31, "2020-06-01", "May 9 23h to May 11 09h, May 12 14h to May 12 17h, 385"},
		"after the stoppages":  {file.Spec{Path: helios, ValueColumn: "all"}, 19, "2020-06-01", ""},
		"a slow fall and rise": {file.Spec{Path: philly}, 70, "2017-12-10", "Nov 24 04h to Nov 25 21h, 65"},
		"three deep dips": {file.Spec{Path: philly}, 90, "2017-12-22",
			"Nov 24 12h to Nov 25 06h, Dec 13 03h to Dec 15 11h, Dec 16 02h to Dec 19 03h, 19"},
		"weekly lows": {file.Spec{Path: snowflake, Where: map[string][]string{"REGION_NUM": {"1"}}}, 90, "2024-02-01", ""},
	} {
		test.spec.Path = testenv.Shared(t, "traces", test.spec.Path)
		end, _ := time.Parse(time.DateOnly, test.end)
		window := usage.Window{Days: test.days, End: end}
		m, err := measure.Floor(t.Context(), cloud.Access(), measure.Choice{File: &test.spec}, usage.Pool{}, window)
		got := ""
		if m.SuggestedExclusion != nil {
			for _, period := range m.SuggestedExclusion.Periods {
				got += period.Start.Format("Jan 2 15h") + " to " + period.End.Format("Jan 2 15h") + ", "
			}
			got += fmt.Sprint(m.SuggestedExclusion.Floor)
		}
		if err != nil || got != test.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, test.want)
		}
	}
}
