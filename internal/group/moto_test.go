package group_test

import (
	"errors"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/group"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

// moto has groups, but no members, and updates a description only by a deprecated field.
func TestAgainstMoto(t *testing.T) {
	client := group.New(testenv.Moto(t), nil, poll.Real(time.Now))
	have := group.Group{Name: "gpus", Description: "first", Tags: map[string]string{"old": "x"}}
	var err error
	if have.ARN, err = client.Create(t.Context(), have); err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(client.CheckKind(t.Context(), have.Name), client.Update(t.Context(), have, group.Group{Description: "first", Tags: map[string]string{"new": "y"}})); err != nil {
		t.Fatal(err)
	}
	if got, err := client.Get(t.Context(), have.Name); err != nil || got.ARN != have.ARN || got.Description != "first" || got.Tags["new"] != "y" || got.Tags["old"] != "" {
		t.Fatalf("got %+v, %v", got, err)
	}
	if err := client.Delete(t.Context(), have.Name); err != nil {
		t.Fatal(err)
	}
	if _, err := client.Get(t.Context(), have.Name); !errors.Is(err, group.ErrNotFound) {
		t.Errorf("after the delete: %v", err)
	}
}
