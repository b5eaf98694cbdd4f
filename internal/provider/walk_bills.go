package provider

import "github.com/terraformprovidercapacity/terraform-provider-capacity/internal/reserve/sharing"

// A reservation has one billing request, so under create_before_destroy the new assignment takes over the old one's.
// An apply remembers that, or the destroy that follows would revoke what the new one stands for.

func (w *walk) noteAssigned(bill sharing.Bill) {
	defer w.lock()()
	w.assigned[bill.ReservationID] = bill.Consumer
}

// wasAssigned reports whether this apply has assigned the same bill to the same consumer.
func (w *walk) wasAssigned(bill sharing.Bill) bool {
	defer w.lock()()
	consumer, found := w.assigned[bill.ReservationID]
	return found && consumer == bill.Consumer
}
