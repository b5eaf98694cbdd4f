package file

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/aws/awsconfig"
	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/measure/usage"
)

// Limits on input. They are far above real use.
const (
	MaxFiles     = 10_000
	MaxFileBytes = 64 << 30
	MaxLineBytes = 1 << 20
	MaxColumns   = 20_000
	// MaxJSONItemBytes is for one series or one job of a saved answer, which is read whole.
	MaxJSONItemBytes = 32 << 20
	// MaxInflation is how many times its own size a gzipped file may unpack to. Real exports stay under 100.
	MaxInflation = 500
)

// Spec says where the usage is. Columns may be left out where the header leaves no doubt.
type Spec struct {
	// Path is a file, or a glob.
	Path string `json:"path"`

	TimeColumn  string `json:"time_column"`
	StartColumn string `json:"start_column"`
	EndColumn   string `json:"end_column"`
	// DurationColumn stands in for a job's start or its end. DurationUnit is needed where its name gives none.
	DurationColumn string `json:"duration_column"`
	DurationUnit   string `json:"duration_unit"`
	// MissingStart says what became of a job that has an end and no start.
	MissingStart string `json:"missing_start"`
	// ValueColumn is a column, or arithmetic on columns such as "num_gpu * gpu_milli / 1000".
	ValueColumn string `json:"value_column"`
	IDColumn    string `json:"id_column"`
	// LabelColumns tell series apart. When nil they are inferred.
	LabelColumns []string            `json:"label_columns"`
	Where        map[string][]string `json:"where"`
	// GPUTypes are the types that count, as the file names them. By default they are the pool's.
	GPUTypes []string `json:"gpu_types"`

	TimeZone string `json:"time_zone"`
	// TimeOrigin makes times count seconds from it.
	TimeOrigin       time.Time `json:"time_origin"`
	DateOrder        string    `json:"date_order"`
	DecimalSeparator string    `json:"decimal_separator"`

	// StampedAtEnd says that a sample describes the time before its stamp, as with Prometheus's _over_time functions.
	StampedAtEnd bool `json:"stamped_at_end"`

	// Progress, if set, is told how many bytes of how many have been read.
	Progress func(done, total int64) `json:"-"`
}

// The values of Spec.DateOrder.
const (
	DayFirst   = "dmy"
	MonthFirst = "mdy"
)

// The values of Spec.MissingStart.
const (
	MissingStartSkip    = "skip"
	MissingStartRunning = "running"
)

// Kind names the source in results.
func (Spec) Kind() string { return "file" }

// Name is the path as the user gave it.
func (s Spec) Name() string { return s.Path }

// NeedsRegion is false, since most files hold one pool.
func (Spec) NeedsRegion() bool { return false }

// Read returns the pool's demand over all the hours that the files cover.
func (s Spec) Read(
	ctx context.Context, _ awsconfig.Access, pool usage.Pool, window usage.Window,
) (usage.Series, error) {
	err := s.validate()
	if err != nil {
		return usage.Series{}, err
	}
	paths, err := s.paths()
	if err != nil {
		return usage.Series{}, err
	}
	release := boundMemory()
	defer release()
	learnt := &lessons{dateOrder: s.DateOrder}
	for {
		series, err := newReading(s, pool, window, paths, learnt).run(ctx)
		if !errors.Is(err, errReadAgain) {
			return series, err
		}
	}
}

func (s Spec) validate() error {
	switch {
	case s.TimeColumn != "" && s.namesJobColumns():
		return errors.New("set time_column for a time series, or start_column and end_column for job records, not both")
	case !slices.Contains([]string{"", DayFirst, MonthFirst}, s.DateOrder):
		return fmt.Errorf("date_order is %q: set it to dmy or mdy", s.DateOrder)
	case !slices.Contains([]string{"", ".", ","}, s.DecimalSeparator):
		return fmt.Errorf(`decimal_separator is %q: set it to "." or ","`, s.DecimalSeparator)
	case !slices.Contains([]string{"", MissingStartSkip, MissingStartRunning}, s.MissingStart):
		return fmt.Errorf("missing_start is %q: set it to skip or running", s.MissingStart)
	case s.DurationUnit != "" && secondsIn[s.DurationUnit] == 0:
		return fmt.Errorf("duration_unit is %q: use one of %s", s.DurationUnit, strings.Join(DurationUnits(), ", "))
	case s.StartColumn != "" && s.EndColumn != "" && s.DurationColumn != "":
		return errors.New("set two of start_column, end_column and duration_column, not all three")
	}
	return nil
}

func (s Spec) namesJobColumns() bool {
	return s.StartColumn != "" || s.EndColumn != "" || s.DurationColumn != ""
}

func (s Spec) valueHasArithmetic() bool { return strings.ContainsAny(s.ValueColumn, "+*/") }

func (s Spec) paths() ([]string, error) {
	_, statErr := os.Stat(s.Path)
	isGlob := statErr != nil && strings.ContainsAny(s.Path, "*?[")
	if !isGlob {
		return []string{s.Path}, nil
	}
	paths, err := filepath.Glob(s.Path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", s.Path, err)
	case len(paths) == 0:
		return nil, fmt.Errorf("no file matches %s", s.Path)
	case len(paths) > MaxFiles:
		return nil, fmt.Errorf("%s matches %d files, and the limit is %d", s.Path, len(paths), MaxFiles)
	}
	return paths, nil
}
