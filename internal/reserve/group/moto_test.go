package group_test

import (
	"errors"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/resourcegroups"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/group"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

// moto has groups, but no members, and gets or updates one only by a deprecated field.
func TestAgainstMoto(t *testing.T) {
	cfg := testenv.Moto(t)
	client := group.New(cfg, nil, poll.Real(time.Now))
	have := group.Group{Name: "gpus", Description: "first", Tags: map[string]string{"old": "x"}}
	var err error
	if have.ARN, err = client.Create(t.Context(), have); err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(client.CheckKind(t.Context(), have.Name), client.Update(t.Context(), have, group.Group{Description: "first", Tags: map[string]string{"new": "y"}})); err != nil {
		t.Fatal(err)
	}
	if got, err := resourcegroups.NewFromConfig(cfg).GetTags(t.Context(), &resourcegroups.GetTagsInput{Arn: &have.ARN}); err != nil || got.Tags["new"] != "y" || got.Tags["old"] != "" {
		t.Fatalf("got %+v, %v", got, err)
	}
	if err := client.Delete(t.Context(), have.Name); err != nil {
		t.Fatal(err)
	}
	if left, err := resourcegroups.NewFromConfig(cfg).ListGroups(t.Context(), nil); err != nil || len(left.GroupIdentifiers) > 0 {
		t.Errorf("after the delete: %+v, %v", left, err)
	}
}
