package file

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var slurmAnswer = regexp.MustCompile(`"jobs"\s*:\s*\[`)

// slurmUnset and the number above it are how Slurm writes "no value" and "infinite" in 32 bits.
const slurmUnset = 0xfffffffe

// slurmFields are sacct's own names for what slurmJob.row gives, so that where reads the same for both forms.
var slurmFields = []string{
	"JobIDRaw", "Cluster", "Partition", "Account", "User", "QOS", "JobName", "NodeList",
	"State", "Start", "End", "Suspended", "AllocTRES",
}

type slurmJob struct {
	ID                                                  scalar `json:"job_id"`
	Cluster, Partition, Account, User, QOS, Name, Nodes scalar

	State struct{ Current slurmState }
	Time  *struct{ Start, End, Suspended slurmNumber }
	TRES  struct {
		Allocated []struct {
			Type, Name string
			Count      slurmNumber
		}
	}
}

// slurmNumber is a plain number up to Slurm 22, and may be {"set": true, "number": 8} after that. Unset is 0.
type slurmNumber float64

func (n *slurmNumber) UnmarshalJSONFrom(from *jsontext.Decoder) error {
	var wrapped struct{ Number float64 }
	var err error
	if from.PeekKind() == '{' {
		err = json.UnmarshalDecode(from, &wrapped)
	} else {
		err = json.UnmarshalDecode(from, &wrapped.Number)
	}
	if wrapped.Number < slurmUnset {
		*n = slurmNumber(wrapped.Number)
	}
	return err
}

// cell is empty for 0, which is the start of a job that never ran and the end of one that still does.
func (n slurmNumber) cell() string {
	if n == 0 {
		return ""
	}
	return strconv.FormatFloat(float64(n), 'f', -1, 64)
}

// slurmState is text in older versions, and in newer ones a list of the state and then its flags.
type slurmState string

func (s *slurmState) UnmarshalJSONFrom(from *jsontext.Decoder) error {
	if from.PeekKind() != '[' {
		return json.UnmarshalDecode(from, (*string)(s))
	}
	var states []string
	err := json.UnmarshalDecode(from, &states)
	if len(states) > 0 {
		*s = slurmState(states[0])
	}
	return err
}

func (j slurmJob) row() []string {
	var resources []string
	for _, resource := range j.TRES.Allocated {
		if resource.Count > 0 {
			name := strings.TrimSuffix(resource.Type+"/"+resource.Name, "/")
			resources = append(resources, name+"="+resource.Count.cell())
		}
	}
	return []string{
		string(j.ID), string(j.Cluster), string(j.Partition), string(j.Account), string(j.User), string(j.QOS),
		string(j.Name), string(j.Nodes), string(j.State.Current),
		j.Time.Start.cell(), j.Time.End.cell(), j.Time.Suspended.cell(), strings.Join(resources, ","),
	}
}

// slurmJSONSheet reads what sacct --json prints.
func (r *reading) slurmJSONSheet(from source) (*sheet, error) {
	t := table{header: slurmFields, headerLine: 1, placeName: "job"}
	t.scan = func(_ sieve, visit visitRow) error { return scanSlurmJSON(from, visit) }
	t, err := t.withPreview()
	if err != nil {
		return nil, err
	}
	if len(t.preview) == 0 {
		return nil, errors.New("the answer has no jobs: give sacct a period with -S and -E, and -a for all users")
	}
	return r.slurmSheet(t)
}

func scanSlurmJSON(from source, visit visitRow) error {
	var answer struct {
		Errors []struct{ Description, Error scalar }
		Jobs   items[slurmJob]
	}
	reader, jobs := &answerReader{from: from}, 0
	answer.Jobs = eachItem(reader, func(job slurmJob) error {
		jobs++
		if job.Time == nil {
			return fmt.Errorf("job %d has no \"time\", so these are not the records of sacct --json: "+
				"export those, or a CSV. squeue and scontrol show only the jobs of one moment", jobs)
		}
		return visit(job.row(), jobs)
	})
	err := decodeAnswer(reader, &answer)
	if err == nil && len(answer.Errors) > 0 {
		first := answer.Errors[0]
		return fmt.Errorf("sacct reported an error, so jobs may be missing (%s %s): export them again",
			first.Error, first.Description)
	}
	return err
}
