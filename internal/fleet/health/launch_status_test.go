package health_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/health"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/survey"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// ultraServer is made up, in the shape that the SDK reads. The sandbox gives no launch status.
const ultraServer = `<DescribeCapacityReservationsResponse xmlns="http://ec2.amazonaws.com/doc/2016-11-15/">
<capacityReservationSet><item>
  <capacityReservationId>cr-0123456789abcdef0</capacityReservationId><ownerId>111111111111</ownerId>
  <instanceType>p6e-gb200.36xlarge</instanceType><availabilityZone>us-east-1a</availabilityZone>
  <instancePlatform>Linux/UNIX</instancePlatform><tenancy>default</tenancy>
  <totalInstanceCount>9</totalInstanceCount><availableInstanceCount>9</availableInstanceCount>
  <reservationType>capacity-block</reservationType><state>%s</state><launchStatus>%s</launchStatus>
</item></capacityReservationSet></DescribeCapacityReservationsResponse>`

func TestAnActiveReservationThatIsUnlaunchable(t *testing.T) {
	for _, test := range []struct{ state, status, want string }{
		{"active", "unlaunchable", "idle unlaunchable"},
		{"active", "launchable", "idle"},
		{"scheduled", "unlaunchable", ""},
	} {
		cloud := testenv.NewCloud(t, 1)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if bytes.Contains(body, []byte("Action=DescribeCapacityReservations&")) {
				fmt.Fprintf(w, ultraServer, test.state, test.status)
				return
			}
			r.Body = io.NopCloser(bytes.NewReader(body))
			cloud.ServeHTTP(w, r)
		}))
		t.Cleanup(server.Close)
		cloud.URL = server.URL

		region := survey.Open(t.Context(), cloud.Access(), testenv.Production, "us-east-1")
		var found []string
		for _, finding := range health.Check(t.Context(), region, health.Spec{}).Findings {
			found = append(found, finding.Kind)
			if strings.Contains(finding.Remedy, "Launch into it") != (test.status == "launchable") {
				t.Errorf("%v has the remedy %q", test, finding.Remedy)
			}
		}
		if strings.Join(found, " ") != test.want {
			t.Errorf("%v gave %q", test, found)
		}
	}
}
