package file

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/lib/words"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// mostWaysListed keeps ReadAs short for a glob whose files all differ.
const mostWaysListed = 3

// errReadAgain ends a pass that has learnt something which changes how the rows count.
var errReadAgain = errors.New("the files must be read again")

// lessons are what one pass leaves to the next. Most files need one pass, and learn nothing.
type lessons struct {
	dateOrder string
	typeRule  typeRule
	// onlyTotals is set where every row is labelled as a total.
	onlyTotals bool
	// copies are the numbers of the series that repeat another.
	copies map[int]bool
	// sorter is set where samples are repeated or out of order.
	sorter *usage.SampleSorter
}

// startOver drops what has been added up, since other rows will count in the next pass.
func (l *lessons) startOver() error {
	if l.sorter != nil {
		l.sorter = usage.NewSampleSorter()
	}
	return errReadAgain
}

// rowSum adds up the rows of one kind of file.
type rowSum interface {
	add(s *sheet, row []string) error
	series() (usage.Series, error)

	// These are for one of several pools, which is given only its own rows.
	coverAs(whole *reading)
	isEmpty() bool
	bytes() int
}

// reading is one pass over the files of a Spec.
type reading struct {
	spec      Spec
	pool      usage.Pool
	paths     []string
	learnt    *lessons
	selection selection
	// gpuTypes are those of the pool that the row is being counted for.
	gpuTypes *gpuTypes
	// pools is set when all pools are read. They then count the rows, and this reading only covers them.
	pools *allPools

	samples *sampleRows
	jobs    *jobRows
	bills   *billRows
	// used is the one of the three that the files are added to.
	used rowSum
	// notes counts the lines of totals and remarks.
	notes int
	// readAs and caveats are those of the sheets, each once.
	readAs, caveats []string
}

func newReading(spec Spec, pool usage.Pool, window usage.Window, paths []string, learnt *lessons) *reading {
	return &reading{
		spec:      spec,
		pool:      pool,
		paths:     paths,
		learnt:    learnt,
		selection: selection{},
		gpuTypes:  newGPUTypes(spec.GPUTypes, pool, learnt.typeRule),
		samples:   newSampleRows(learnt, spec.StampedAtEnd),
		jobs:      newJobRows(window, spec.MissingStart == MissingStartRunning),
		bills:     newBillRows(pool),
	}
}

func (r *reading) run(ctx context.Context) (usage.Series, error) {
	err := r.readFiles(ctx)
	if err != nil {
		return usage.Series{}, err
	}
	series, err := r.result()
	if err != nil {
		return usage.Series{}, fmt.Errorf("%s: %w", r.spec.Path, err)
	}
	return series, nil
}

func (r *reading) readFiles(ctx context.Context) error {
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
		err := r.readFile(source{ctx: ctx, path: path, progress: progress})
		if errors.Is(err, usage.ErrUnordered) && r.learnt.sorter == nil {
			r.learnt.sorter = usage.NewSampleSorter()
			return errReadAgain
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		doneBytes += sizeOf(path)
	}
	return nil
}

// sizeOf is 0 for a file that cannot be read, which checkFile then explains.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

func (r *reading) readFile(from source) error {
	s, err := r.identify(from)
	if err != nil {
		return err
	}
	if s.bill == nil {
		r.findExclusions(s)
		r.doubtPlaces(s)
	}
	err = r.settleDateOrder(from.ctx, s)
	if err != nil {
		return err
	}
	sum, err := r.sumFor(s)
	if err != nil {
		return err
	}
	r.used = sum
	r.readAs = appendNew(r.readAs, s.readAs())
	r.caveats = appendNew(r.caveats, s.caveats...)

	add := sum.add
	if r.pools != nil {
		add, err = r.pools.adderFor(s)
		if err != nil {
			return err
		}
	}
	timeColumn := s.timeColumns()[0]
	cellsNeeded := s.cellsNeeded()
	return s.eachRow(s.sieve(), func(row []string, cells int) error {
		var err error
		if cells < cellsNeeded {
			err = fmt.Errorf("the row has %d of %d cells: complete it or remove it", cells, len(s.header))
		} else {
			err = add(s, row)
		}
		if err != nil && isNote(row, timeColumn) {
			r.notes++
			return nil
		}
		return err
	})
}

func appendNew[T comparable](list []T, values ...T) []T {
	for _, value := range values {
		if !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}

func (r *reading) sumFor(s *sheet) (rowSum, error) {
	var sum rowSum = r.samples
	switch {
	case s.bill != nil:
		sum = r.bills
	case s.holdsJobs():
		sum = r.jobs
	}
	if r.used != nil && r.used != sum {
		return nil, errors.New("the files mix job records, time series or bills: measure one kind at a time")
	}
	if sum == rowSum(r.samples) {
		return sum, r.samples.matchLabels(s)
	}
	return sum, nil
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
	rule := r.gpuTypes.ruleForWhatItSaw()
	if rule != r.learnt.typeRule {
		r.learnt.typeRule = rule
		return usage.Series{}, r.learnt.startOver()
	}
	// A bill's filters see only the running instances of the pool's types, so to have none is the first cause.
	if r.used == rowSum(r.bills) && !r.bills.sawRunning() {
		return r.bills.series()
	}
	selectionCaveats, err := r.selection.review()
	if err != nil {
		return usage.Series{}, err
	}
	typeCaveats, err := r.gpuTypes.review()
	if err != nil {
		return usage.Series{}, err
	}
	series, err := r.used.series()
	if err != nil {
		return usage.Series{}, err
	}
	if r.notes > 0 {
		selectionCaveats = append(selectionCaveats,
			fmt.Sprintf("Passed over %s of totals or remarks with no time.", words.Count(r.notes, "row")))
	}
	series.Caveats = slices.Concat(r.caveats, selectionCaveats, typeCaveats, series.Caveats)
	series.ReadAs = strings.Join(r.readAs[:min(len(r.readAs), mostWaysListed)], "; and ")
	if len(r.readAs) > mostWaysListed {
		series.ReadAs += "; and in other ways"
	}
	return series, nil
}
