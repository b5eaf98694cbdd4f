package file

import (
	"context"
	"fmt"
	"regexp"
	"slices"
)

// yearLastPrefix captures the two numbers before the year.
var yearLastPrefix = regexp.MustCompile(`^(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?\d\d`)

// dateOrderOf is empty unless the cell puts the year last, and has a day above 12.
func dateOrderOf(cell string) string {
	match := yearLastPrefix.FindStringSubmatch(cell)
	switch {
	case match == nil:
		return ""
	case atoi(match[1]) > 12:
		return DayFirst
	case atoi(match[2]) > 12:
		return MonthFirst
	}
	return ""
}

// settleDateOrder reads ahead through all the files, when a sheet's dates put the year last and no order is set.
func (r *reading) settleDateOrder(ctx context.Context, s *sheet) error {
	dates := s.cells(s.timeColumns()[0])
	example := slices.IndexFunc(dates, yearLastPrefix.MatchString)
	if example < 0 || r.learnt.dateOrder != "" {
		return nil
	}
	for _, path := range r.paths {
		order, err := r.findDateOrder(ctx, path)
		if err != nil {
			return err
		}
		if order != "" {
			r.learnt.dateOrder = order
			s.times.dateOrder = order
			return nil
		}
	}
	return fmt.Errorf(
		"%q can be read day first or month first, and no date in the data settles it: set date_order to dmy or mdy",
		dates[example])
}

func (r *reading) findDateOrder(ctx context.Context, path string) (string, error) {
	s, err := r.identify(source{ctx: ctx, path: path})
	if err != nil {
		return "", err
	}
	order, columns := "", s.timeColumns()
	err = s.eachRow(sieve{columns: columns}, func(row []string, _ int) error {
		for _, column := range columns {
			order = dateOrderOf(row[column])
			if order != "" {
				return errStop
			}
		}
		return nil
	})
	return order, err
}
