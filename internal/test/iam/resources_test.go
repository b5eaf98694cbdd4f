package iam_test

import (
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/test/testenv"
)

// A change from one of these to the other adds a tag and removes one.
const (
	oldTags = `tags = { old = "1" }`
	newTags = `tags = { new = "1" }`
)

const (
	inZone       = `availability_zone = "us-east-1a"`
	itsARN       = `reservation_arns = [capacity_reservation.it.arn]`
	fromItsSlots = `source_id = capacity_reservation.it.id`
)

func count(instances int) string { return fmt.Sprint("instance_count = ", instances) }

func reservation(arguments ...string) string {
	arguments = append(arguments, `name = "it"`, `instance_type = "p5.48xlarge"`, inZone)
	return resource("capacity_reservation", arguments...)
}

var source = reservation(count(8))

func listReservations(s *session) {
	s.must(s.Stage("fleet"))
	s.read("capacity_reservations", `{}`)
}

func smallestReservation(s *session) {
	s.apply(reservation(count(1), oldTags))
	s.apply(reservation(count(2), newTags))
	s.apply()
}

func reserveAndFill(s *session) {
	s.apply(reservation(count(4), oldTags))
	changed := reservation(count(2), newTags, fmt.Sprintf("end_date = %q", s.InDays(30)))
	s.apply(changed)
	s.planImport("capacity_reservation.it", changed)

	fill := func(arguments ...string) string {
		return resource("capacity_fill", append(arguments, `name = "fill"`, `instance_types = ["p5.48xlarge"]`,
			`availability_zone_ids = ["use1-az1", "use1-az2"]`)...)
	}
	s.apply(fill(count(4), oldTags))
	s.apply(fill(count(8), newTags))
	s.apply(fill(count(2), newTags))
	s.apply()
}

func requestPostponeAndCancel(s *session) {
	request := func(start string, arguments ...string) string {
		return resource("capacity_future_reservation", append(arguments,
			`name = "it"`, `instance_type = "g6e.48xlarge"`, inZone, count(8), "commitment_days = 28",
			fmt.Sprintf("start_date = %q", start), "max_cancellation_charge_hours = 1000")...)
	}
	start, later := s.InDays(40), s.InDays(45)
	s.apply(request(start, oldTags))
	s.Advance(6 * testenv.Day)
	s.apply(request(later, newTags))
	s.planImport("capacity_future_reservation.it", request(later, newTags))
	s.apply()
}

func buyAndExtendABlock(s *session) {
	block := func(arguments ...string) string {
		return resource("capacity_block", append(arguments,
			`name = "it"`, `instance_type = "p5.48xlarge"`, count(1), "duration_days = 2",
			"max_upfront_fee = 100000", "max_extension_fee = 100000", "abandon_on_destroy = true")...)
	}
	s.apply(block(oldTags))
	s.apply(block(newTags, "extension_days = 1"))
	s.planImport("capacity_block.it", block(newTags, "extension_days = 1"))
	s.apply()
}

func topology(slices string) string {
	return resource("capacity_topology", fromItsSlots, "slices = {\n"+slices+"\n}")
}

func splitAndMerge(s *session) {
	s.prepare(source)
	s.apply(source, topology("a = { instance_count = 2, "+oldTags+" }\nb = { instance_count = 2 }"))
	s.apply(source, topology("a = { instance_count = 3, "+newTags+" }"))

	// A slice can be merged only if it ends when its source does, so the provider undoes this first.
	_, err := ec2.NewFromConfig(s.Config(s.account)).ModifyCapacityReservation(s.t.Context(),
		&ec2.ModifyCapacityReservationInput{
			CapacityReservationId: &s.Live()[1].ID,
			EndDateType:           types.EndDateTypeLimited,
			EndDate:               new(s.Now().Add(30 * testenv.Day)),
		})
	s.must(err)
	s.Advance(time.Hour)
	s.apply(source)
}

func shareASlice(s *session) {
	s.prepare(source)
	s.apply(source, topology(`a = { instance_count = 2, share_with = ["222222222222"] }`))
	s.apply(source, topology(`a = { instance_count = 3, share_with = ["333333333333"] }`))
	s.apply(source)
}

func shareWith(account string, arguments ...string) string {
	principals := fmt.Sprintf("principals = [%q]", account)
	return resource("capacity_share", append(arguments, `name = "it"`, itsARN, principals)...)
}

var sharedOutside = shareWith(testenv.Outsider, newTags, "allow_external_principals = true")

func share(s *session) {
	s.prepare(source)
	s.apply(source, shareWith(testenv.Staging, oldTags))
	s.apply(source, sharedOutside)
	s.apply(source)
}

func acceptAShare(s *session) {
	s.prepare(source, sharedOutside)
	arn := s.attribute("capacity_share.it", "arn")
	accepter := resource("capacity_share_accepter", fmt.Sprintf("share_arn = %q", arn))
	s.become(testenv.Outsider)
	s.apply(accepter)
	s.planImport("capacity_share_accepter.it", accepter)
	s.apply()
}

func group(s *session) {
	s.prepare(source)
	s.apply(source, resource("capacity_group", `name = "it"`, itsARN, oldTags))
	emptied := resource("capacity_group", `name = "it"`, "reservation_arns = []", newTags, `description = "Empty"`)
	s.apply(source, emptied)
	s.planImport("capacity_group.it", emptied)
	s.apply(source)
}

func lend(s *session) {
	s.prepare(source)
	s.apply(source, resource("capacity_loan", fromItsSlots, count(1), oldTags))
	s.apply(source, resource("capacity_loan", fromItsSlots, count(2), newTags))
	s.apply(source)
}

var (
	sharedInside = shareWith(testenv.Staging)
	assignment   = resource("capacity_billing_assignment",
		"reservation_id = capacity_reservation.it.id", fmt.Sprintf("account_id = %q", testenv.Staging))
)

func assignABill(s *session) {
	s.prepare(source, sharedInside)
	s.apply(source, sharedInside, assignment)
	s.apply(source, sharedInside)
}

func acceptABill(s *session) {
	s.prepare(source, sharedInside)
	s.prepare(source, sharedInside, assignment)
	id := s.attribute("capacity_reservation.it", "id")
	accepter := resource("capacity_billing_accepter", fmt.Sprintf("reservation_id = %q", id))
	s.become(testenv.Staging)
	s.apply(accepter)
	s.planImport("capacity_billing_accepter.it", accepter)
	s.apply()
}
