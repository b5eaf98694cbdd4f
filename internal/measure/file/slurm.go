package file

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

const sacctCommand = "sacct -a -X -D -T -P -S FROM -E TO -o JobIDRaw,Start,End,State,Partition,Suspended,AllocTRES"

var (
	slurmOnlyName = regexp.MustCompile(`^((alloc|req)(tres|gres|cpus)|jobidraw)$`)
	// TRES and GRES are Slurm's words for lists of resources.
	resourceListName = regexp.MustCompile(`^(alloc|req)(tres|gres)$`)
)

func isSlurm(t table) bool {
	printedBySacct := t.separator == '|' || t.cutsCellsShort
	return len(t.named(slurmOnlyName)) > 0 || printedBySacct && slices.Contains(t.header, "JobID")
}

// slurmSheet reads the job records of sacct, however they were saved.
func (r *reading) slurmSheet(t table) (*sheet, error) {
	s, err := r.newSheet(t, "Slurm jobs")
	if err != nil {
		return nil, err
	}
	s.fromSlurm = true
	lacksTimes := !t.headerSaysJobs() && len(t.named(timeName)) == 0
	if lacksTimes && r.spec.TimeColumn == "" && !r.spec.namesJobColumns() {
		return nil, fmt.Errorf("this Slurm export does not say when each job ran, since it has only %s: "+
			"export Start and End, as in %s", t.list(t.allColumns()), sacctCommand)
	}
	err = s.findTimes(r.spec)
	if err != nil {
		return nil, err
	}
	s.amount, err = r.slurmAmount(s)
	if err != nil {
		return nil, err
	}
	if t.cutsCellsShort {
		s.refuseCutCells()
	}
	suspended := t.firstCalled("suspended")
	if suspended != none {
		s.suspended = s.durationIn(suspended, "seconds", r.spec.DecimalSeparator)
	}
	elapsed := t.firstCalled("elapsed", "elapsedraw")
	// A spreadsheet may have turned Elapsed into a number of days.
	if elapsed != none && (t.bareName(elapsed) == "elapsedraw" || !t.mostly(elapsed, looksLikeNumber)) {
		s.elapsed = s.durationIn(elapsed, "seconds", r.spec.DecimalSeparator)
	}
	if s.holdsJobs() && s.id == none {
		s.isStep = s.stepsWithNoID()
		s.caveats = append(s.caveats,
			"With no JobID, a step may be taken for a job and count twice, unless sacct was run with -X.")
	}
	return s, r.findLabels(s)
}

// slurmAmount takes what was allocated, then a column that someone has added, and last what was requested.
func (r *reading) slurmAmount(s *sheet) (amount, error) {
	unit := r.pool.Unit
	if r.spec.ValueColumn != "" {
		if !resourceListName.MatchString(bareName(r.spec.ValueColumn)) {
			return r.namedAmount(s.table)
		}
		column, err := s.column("value_column", r.spec.ValueColumn)
		if err != nil {
			return amount{}, err
		}
		return r.resourcesAmount(s.table, []int{column})
	}
	allocated := s.resourceLists("alloc", unit)
	if len(allocated) > 0 {
		return r.resourcesAmount(s.table, allocated)
	}
	counts := s.countsOf(unit)
	if len(counts) > 0 {
		column, err := s.columnOrOnly("value_column", "", counts)
		if err != nil {
			return amount{}, err
		}
		return r.columnAmount(s.table, column), nil
	}
	requested := s.resourceLists("req", unit)
	if len(requested) > 0 {
		s.caveats = append(s.caveats, "The export has only what jobs requested. They may have been given more.")
		return r.resourcesAmount(s.table, requested)
	}
	if unit == catalog.Instance {
		return amount{}, errSharedNodes
	}
	return amount{}, fmt.Errorf("no column of this Slurm export counts %s, since it has only %s: "+
		"export it with AllocTRES among the fields, as in %s", pluralOf(unit), s.list(s.allColumns()), sacctCommand)
}

var errSharedNodes = errors.New("jobs can share a node, so Slurm's node counts would overstate the instances in use: " +
	"count in the unit gpu or vcpu")

// resourceLists are the TRES column and then the GRES column, which older versions have and which has no CPUs.
func (t table) resourceLists(prefix string, unit catalog.Unit) []int {
	lists := []int{t.firstCalled(prefix + "tres")}
	if countsGPUs(unit) {
		lists = append(lists, t.firstCalled(prefix+"gres"))
	}
	return except(lists, []int{none})
}

// countsOf are the columns whose names say that they count the unit. Slurm has too many numbers to believe others.
func (s *sheet) countsOf(unit catalog.Unit) []int {
	allocatedCPUs := s.firstCalled("alloccpus", "ncpus")
	if unit == catalog.VCPU && allocatedCPUs != none {
		return []int{allocatedCPUs}
	}
	counts := those(s.freeColumns(), func(column int) bool {
		name := s.bareName(column)
		namesUnit := unitOf(name) != "" && unitOf(name) != catalog.Instance && !hoursName.MatchString(name)
		namesAmount := namesUnit || amountName.MatchString(name)
		return namesAmount && objectionToName(s.header[column], unit) == "" && s.mostly(column, looksLikeNumber)
	})
	gpus := those(counts, func(column int) bool { return unitOf(s.bareName(column)) == catalog.GPU })
	if len(gpus) > 0 {
		return gpus
	}
	return counts
}

// refuseCutCells stops at a cell that sacct has cut to its column's width. gres/gpu=1+ may be 16, and 42_1+ a step.
func (s *sheet) refuseCutCells() {
	mustBeWhole := except(append(slices.Clone(s.amount.columns), s.id), []int{none})
	whole := s.amount.in
	s.amount.in = func(row []string) (float64, bool, error) {
		for _, column := range mustBeWhole {
			cell := row[column]
			if cell != "" && cell[len(cell)-1] == '+' {
				return 0, false, fmt.Errorf("sacct has cut %q short, to %q: export with -P, or with -o %s%%200",
					s.header[column], cell, s.header[column])
			}
		}
		return whole(row)
	}
}

// stepsWithNoID goes by the names of the steps that Slurm adds, and by the fields that only a job has.
func (t table) stepsWithNoID() func(row []string) bool {
	name, onlyJobsHave := t.firstCalled("jobname"), t.firstCalled("partition", "user")
	return func(row []string) bool {
		isAddedStep := slices.Contains(addedSteps, cellIn(row, name))
		return isAddedStep || onlyJobsHave != none && row[onlyJobsHave] == ""
	}
}
