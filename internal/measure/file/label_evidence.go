package file

import (
	"fmt"
	"regexp"
	"slices"
)

var (
	// otherMeasureLabel is a label's value which says that its rows are not more of the same usage.
	otherMeasureLabel = regexp.MustCompile(`^(gpus? )?(` +
		`idle|free|available|unused|down|drain(ed)?|capacity|allocatable|quota|limit|` +
		`pending|queued|waiting|succeeded|failed|completed|` +
		`min(imum)?|max(imum)?|avg|average|mean|median|` +
		`stopped|finished|cpus?|memory|storage|block storage)( gpus?)?$`)
	eventLabel = regexp.MustCompile(`(?i)^(start|stop|submit|finish)$`)
	// unitColumn is in a bill or a like table, whose rows each have a unit of their own.
	unitColumn   = regexp.MustCompile(`^(usage|pricing|consumed)?(unit|units|unitofmeasure|uom)$|^usagetype$`)
	productName  = regexp.MustCompile(`(product|service|resource|metric)$`)
	workloadName = regexp.MustCompile(`(pod|container|job|workload|app|instance)(name)?$`)
)

// checkRowsAreAlike refuses to add up rows that a column says are different measures, such as idle and allocated.
func (s *sheet) checkRowsAreAlike() error {
	for _, column := range s.freeColumns() {
		name := s.bareName(column)
		// A job's state is weighed with its times, and a queue or a team may have any name.
		namesOwner := ownerName.MatchString(name) && name != "type" && !unitColumn.MatchString(name) ||
			workloadName.MatchString(name)
		tellsRowsApart := slices.Contains(s.labels, column) || s.holdsJobs() && describesProduct(name)
		if namesOwner || !tellsRowsApart {
			continue
		}
		values := distinctCells(s.cells(column))
		differ := unitColumn.MatchString(name) || slices.ContainsFunc(values, namesOtherMeasure)
		switch {
		case len(values) < 2:
		case slices.ContainsFunc(values, eventLabel.MatchString):
			return fmt.Errorf("by %q, the rows are events (%s) and no samples: export each job as one row, "+
				"with its start and its end", s.header[column], listSome(values))
		case differ:
			return fmt.Errorf("by %q, the rows are different things that must not be added up (%s): "+
				"name in where the values that count as usage", s.header[column], listSome(values))
		}
	}
	return nil
}

func describesProduct(name string) bool {
	return unitColumn.MatchString(name) || productName.MatchString(name)
}

func namesOtherMeasure(value string) bool {
	return len(value) <= longestName && otherMeasureLabel.MatchString(wordsOf(value))
}

// blankLabelCaveats is for a plain table, where SQL's ROLLUP leaves the label of a total blank.
func (s *sheet) blankLabelCaveats() []string {
	for _, column := range s.labels {
		filled := len(s.cells(column))
		isBlank := func(row []string) bool { return column < len(row) && isGap(row[column]) }
		if filled > 0 && slices.ContainsFunc(s.preview, isBlank) {
			return []string{fmt.Sprintf("Rows with no %q are added to the others. "+
				"If they are totals, the floor is too high: name the parts in where.", s.header[column])}
		}
	}
	return nil
}
