package recorded_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/group"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/reservation"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

const groupARN = "arn:aws:resource-groups:us-east-1:111111111111:group/gpus"

var placeholders = strings.NewReplacer(
	"<partition>", "aws", "<region>", "us-east-1", "<name:1>", "gpus", "<resource:1>", "one", "<resource:2>", "two")

// snapshot returns the replies of one of LocalStack's tests, by their names there.
func snapshot(t *testing.T, test string) map[string]object {
	type recorded struct {
		Replies map[string]object `json:"recorded-content"`
	}
	text := placeholders.Replace(recording(t, "localstack", "test_resource_groups.snapshot.json"))
	const prefix = "tests/aws/services/resource_groups/test_resource_groups.py::TestResourceGroups::"
	return decode[map[string]recorded](t, text)[prefix+test].Replies
}

func groups(t *testing.T, recorded replies) *group.Client {
	cloud := replay(t, recorded)
	cfg := cloud.Config(testenv.Production)
	return group.New(cfg, reservation.New(cfg, testenv.Production, cloud.Clock()), cloud.Clock())
}

func TestAGroupIsMadeReadAndDeleted(t *testing.T) {
	recorded := snapshot(t, "test_create_group")
	// The snapshot has unpacked the query, which AWS sends as text.
	query := recorded["create-group"]["ResourceQuery"].(object)
	query["Query"] = string(must(json.Marshal(query["Query"]))(t))
	client := groups(t, replies{
		"/groups ":    asJSON(recorded["create-group"]),
		"/get-group ": asJSON(recorded["get-group"]),
		// GetTags was not recorded, and gives the same field.
		"/tags ":        asJSON(object{"Tags": recorded["create-group"]["Tags"]}),
		"/delete-group": asJSON(recorded["delete-group"]),
	})
	equal(t, "ARN", must(client.Create(t.Context(), group.Group{Name: "gpus"}))(t), groupARN)
	equal(t, "group", must(client.Get(t.Context(), "gpus"))(t), group.Group{
		ARN: groupARN, Name: "gpus", Description: "description",
		Tags: map[string]string{"resource_group_tag_key": "resource_group_tag_value"},
	})
	equal(t, "error of the delete", client.Delete(t.Context(), "gpus"), nil)
}

func TestAGroupsMembers(t *testing.T) {
	recorded := snapshot(t, "test_resource_groups_tag_query")
	const bucket, queue = "arn:aws:s3:::one", "arn:aws:sqs:us-east-1:111111111111:two"
	for name, want := range map[string][]string{
		"list-group-resources-empty":               nil,
		"list-group-resources":                     {bucket},
		"list-group-resources-after-queue-removal": {bucket, queue},
	} {
		client := groups(t, replies{"/list-group-resources": asJSON(recorded[name])})
		got := must(client.Compare(t.Context(), "gpus", []string{bucket, queue}))(t)
		// No group of reservations was recorded. A member that EC2 does not list counts as ended.
		equal(t, name, got.Ended, want)
	}
}

func TestAGroupIsRefused(t *testing.T) {
	refusal := snapshot(t, "test_cloudformation_query")["create-group-with-delete-stack"]
	client := groups(t, replies{"/groups ": func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Amzn-Errortype", refusal["Error"].(object)["Code"].(string))
		w.WriteHeader(http.StatusBadRequest)
		asJSON(object{"Message": refusal["Message"]})(w, r)
	}})
	_, err := client.Create(t.Context(), group.Group{Name: "gpus"})
	if err == nil || !strings.Contains(err.Error(), "CreateGroup answered BadRequestException: Query not valid") {
		t.Errorf("got %v", err)
	}
}
