package sharing_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/poll"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/sharing"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.RunSeeded(m) }

// moto has no reservations, invitations, tags or later associations, so this shares a subnet and renames the share.
func TestAgainstMoto(t *testing.T) {
	client := sharing.New(testenv.Moto(t), poll.Real(time.Now))
	want := sharing.Share{Name: "gpus", Reservations: []string{"arn:aws:ec2:us-east-1:123456789012:subnet/subnet-1"}, Principals: []string{testenv.Staging}}
	made, err := client.Apply(t.Context(), sharing.Share{}, want)
	if err != nil || !slices.Equal(made.Reservations, want.Reservations) || !slices.Equal(made.Principals, want.Principals) || made.AllowExternal {
		t.Fatalf("made %+v, %v", made, err)
	}
	want.Name = "renamed"
	if renamed, err := client.Apply(t.Context(), made, want); err != nil || renamed.Name != want.Name || renamed.ARN != made.ARN {
		t.Fatalf("renamed to %+v, %v", renamed, err)
	}
	if err := client.Delete(t.Context(), made.ARN); err != nil {
		t.Fatal(err)
	}
	if _, err := client.Get(t.Context(), made.ARN); !errors.Is(err, sharing.ErrNotFound) {
		t.Errorf("after the delete: %v", err)
	}
}
