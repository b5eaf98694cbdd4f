package file

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// rowSum adds up the rows of one kind of file.
type rowSum interface {
	add(s *sheet, row []string) error
	series() (usage.Series, error)
}

// reading is one pass over the files of a Spec.
type reading struct {
	spec      Spec
	pool      usage.Pool
	paths     []string
	selection selection

	samples *sampleRows
	jobs    *jobRows
	bills   *billRows
	// used are those of the three that a file was added to.
	used []rowSum
	// notes counts the lines of totals and remarks.
	notes int
}

func newReading(spec Spec, pool usage.Pool, paths []string, newSum func() sampleSum) *reading {
	return &reading{
		spec:      spec,
		pool:      pool,
		paths:     paths,
		selection: selection{},
		samples:   newSampleRows(newSum, spec.StampedAtEnd),
		jobs:      newJobRows(),
		bills:     newBillRows(pool),
	}
}

func (r *reading) run(ctx context.Context) (usage.Series, error) {
	var doneBytes, totalBytes int64
	for _, path := range r.paths {
		totalBytes += sizeOf(path)
	}
	progress := func(readOfThisFile int64) {
		if r.spec.Progress != nil {
			r.spec.Progress(doneBytes+readOfThisFile, totalBytes)
		}
	}
	for _, path := range r.paths {
		err := r.readFile(ctx, path, progress)
		if err != nil {
			return usage.Series{}, fmt.Errorf("%s: %w", path, err)
		}
		doneBytes += sizeOf(path)
	}
	series, err := r.result()
	if err != nil {
		return usage.Series{}, fmt.Errorf("%s: %w", r.spec.Path, err)
	}
	return series, nil
}

// sizeOf is 0 for a file that cannot be read, which open then explains.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

func (r *reading) readFile(ctx context.Context, path string, progress func(int64)) error {
	s, err := r.openSheet(ctx, path, progress)
	if err != nil {
		return err
	}
	defer s.close()
	err = r.settleDateOrder(ctx, s)
	if err != nil {
		return err
	}
	sum, err := r.sumFor(s)
	if err != nil {
		return err
	}
	if !slices.Contains(r.used, sum) {
		r.used = append(r.used, sum)
	}

	timeColumn := s.timeColumns()[0]
	cellsNeeded := s.cellsNeeded()
	return s.eachRow(func(row []string, cells int) error {
		var err error
		if cells < cellsNeeded {
			err = fmt.Errorf("the row has %d of %d cells: complete it or remove it", cells, len(s.header))
		} else {
			err = sum.add(s, row)
		}
		if err != nil && isNote(row, timeColumn) {
			r.notes++
			return nil
		}
		return err
	})
}

func (r *reading) sumFor(s *sheet) (rowSum, error) {
	switch {
	case s.bill != nil:
		return r.bills, nil
	case s.holdsJobs():
		return r.jobs, nil
	}
	return r.samples, r.samples.matchLabels(s)
}

// isNote is true of a line of totals, and of a remark that stands alone on its line.
func isNote(row []string, timeColumn int) bool {
	if looksLikeTime(row[timeColumn]) || looksLikeNumber(row[timeColumn]) {
		return false
	}
	isRemark := countKinds(row) == cellKinds{names: 1} && !startsWithDigit(row[0])
	return isRemark || isTotal(row[timeColumn]) || isTotal(row[0])
}

func (r *reading) result() (usage.Series, error) {
	caveats, err := r.selection.review()
	if err != nil {
		return usage.Series{}, err
	}
	if len(r.used) > 1 {
		return usage.Series{}, errors.New("the files mix job records, time series or bills: measure one kind at a time")
	}
	series, err := r.used[0].series()
	if err != nil {
		return usage.Series{}, err
	}
	if r.notes > 0 {
		caveats = append(caveats,
			fmt.Sprintf("Passed over %s of totals or remarks with no time.", words.Count(r.notes, "row")))
	}
	series.Caveats = append(caveats, series.Caveats...)
	return series, nil
}
