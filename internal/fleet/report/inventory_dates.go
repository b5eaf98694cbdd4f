package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/fleet/inventory"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
)

const oneDay = 24 * time.Hour

// event is a start or an end that is still to come.
type event struct {
	at      time.Time
	what    string
	holding inventory.Holding
}

// events is in order of time. It has an end that has passed, since AWS may take an hour to end a reservation.
func (r inventoryReport) events() []event {
	var events []event
	for _, h := range r.Holdings {
		if r.startsLater(h) {
			events = append(events, event{at: *h.Start, what: "starts", holding: h})
		}
		if r.isAhead(h.CommitmentEnd) && !endsWithCommitment(h) {
			events = append(events, event{at: *h.CommitmentEnd, what: "commitment ends", holding: h})
		}
		if h.End != nil {
			events = append(events, event{at: *h.End, what: "ends", holding: h})
		}
	}
	slices.SortStableFunc(events, func(a, b event) int { return a.at.Compare(b.at) })
	return events
}

func (r inventoryReport) dateTable() table {
	t := table{Title: "What starts and ends", Columns: []column{
		textColumn("When (UTC)"), numberColumn("In"), textColumn("What"), textColumn("Size"), textColumn("Holding"),
	}}
	holdingsNamed := map[string]int{}
	for _, h := range r.Holdings {
		holdingsNamed[h.Name]++
	}
	for _, e := range r.events() {
		when := e.at.UTC().Format("2006-01-02 15:04")
		t.add(when, timeLeft(e.at.Sub(r.MeasuredAt)), e.what, size(e.holding), label(e.holding, holdingsNamed))
	}
	if len(t.Rows) == 0 {
		t.Notes = []string{noneFound(r.overall().holdings.isPartial)}
	}
	return t
}

// timeLeft rounds down, so that nobody counts on time that is not there.
func timeLeft(left time.Duration) string {
	switch {
	case left < time.Hour:
		return "now"
	case left < 2*oneDay:
		return words.Count(int(left/time.Hour), "hour")
	}
	return words.Count(int(left/oneDay), "day")
}

// label has an ID only where the name does not tell the holding apart. It is first, since a terminal cuts the end.
func label(h inventory.Holding, holdingsNamed map[string]int) string {
	if h.Name != "" && holdingsNamed[h.Name] == 1 {
		return h.Name
	}
	if isDiscount(h) {
		return cmp.Or(h.Plan, h.ID)
	}
	return strings.TrimSpace(h.ID + " " + h.Name)
}

func size(h inventory.Holding) string {
	switch h.Kind {
	case inventory.SavingsPlan:
		return "Savings Plan"
	case inventory.ReservedInstance:
		return fmt.Sprintf("%d x %s RI", h.Count, h.InstanceType)
	}
	return fmt.Sprintf("%d x %s", h.Count, h.InstanceType)
}
