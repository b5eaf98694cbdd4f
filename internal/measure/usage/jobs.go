package usage

import (
	"fmt"
	"hash/maphash"
	"math"
	"slices"
)

// MaxJobs is how many different job records can be held. They take 400 MB.
const MaxJobs = 10_000_000

const (
	// StillRunning is the End of a job that had not ended when it was exported.
	StillRunning = math.MaxInt64
	// NoStart is the Start of a job that has only an end.
	NoStart = math.MinInt64
)

// Job holds Value units over [Start, End), in Unix seconds.
type Job struct {
	// ID is empty where the source has none. Record is then equal for rows that are equal.
	ID         string
	Record     uint64
	Start, End int64
	Value      float64
	// Suspended is the seconds for which it was stopped, at times that are not known.
	Suspended int64
}

// JobSum finds the concurrency of jobs. The zero value is empty.
type JobSum struct {
	runs []jobRun
	// first and last are the source's earliest and latest times, once covered is set.
	first, last int64
	covered     bool
}

// jobRun is a Job in few bytes, with its repeats.
type jobRun struct {
	// key is a hash of the ID, or else the Record. It is odd for an ID.
	key        uint64
	start, end int64
	value      float64
	copies     uint32
	suspended  uint32
}

func (r jobRun) hasID() bool { return r.key%2 == 1 }

var idSeed = maphash.MakeSeed()

// Cover notes that the source has a job with this start or end, selected or not.
func (s *JobSum) Cover(at int64) {
	if at == StillRunning || at == NoStart {
		return
	}
	if !s.covered {
		s.first, s.last, s.covered = at, at, true
	}
	s.first = min(s.first, at)
	s.last = max(s.last, at)
}

// CoverAs notes every time that another sum has covered, so that one pool's hours are those of the whole source.
func (s *JobSum) CoverAs(whole *JobSum) {
	if whole.covered {
		s.Cover(whole.first)
		s.Cover(whole.last)
	}
}

// Bytes is about how much memory the sum holds.
func (s *JobSum) Bytes() int {
	const bytesInRun = 40
	return cap(s.runs) * bytesInRun
}

// Add takes one job. The end of a job with no start does not stretch the data, since it may never have run.
func (s *JobSum) Add(job Job) error {
	if job.Start != NoStart {
		s.Cover(job.Start)
		s.Cover(job.End)
	}
	if len(s.runs) == cap(s.runs) {
		err := s.makeRoom()
		if err != nil {
			return err
		}
	}
	key := job.Record &^ 1
	if job.ID != "" {
		key = maphash.String(idSeed, job.ID) | 1
	}
	s.runs = append(s.runs, jobRun{
		key:       key,
		start:     job.Start,
		end:       job.End,
		value:     job.Value,
		copies:    1,
		suspended: uint32(min(job.Suspended, math.MaxUint32)),
	})
	return nil
}

// makeRoom merges the repeats, and takes more memory if that frees too little.
func (s *JobSum) makeRoom() error {
	// The spare room keeps a file that is just under the limit from being sorted again for every row.
	const mostRoom = MaxJobs + MaxJobs/10
	// The first room is small, since each of a source's pools has a sum. Its last step is from a third of mostRoom.
	const leastRoom = 456
	s.mergeRepeats()
	if len(s.runs) > MaxJobs {
		return fmt.Errorf("the limit is %d jobs: export a shorter period, or select fewer with where", MaxJobs)
	}
	if len(s.runs) >= cap(s.runs)/2 && cap(s.runs) < mostRoom {
		room := min(max(leastRoom, 6*cap(s.runs)), mostRoom)
		s.runs = append(make([]jobRun, 0, room), s.runs...)
	}
	return nil
}

func (s *JobSum) mergeRepeats() {
	slices.SortFunc(s.runs, compareRuns)
	merged := s.runs[:0]
	for _, next := range s.runs {
		last := len(merged) - 1
		if last >= 0 && compareRuns(merged[last], next) == 0 {
			merged[last].copies += next.copies
			merged[last].suspended = max(merged[last].suspended, next.suspended)
		} else {
			merged = append(merged, next)
		}
	}
	s.runs = merged
}
