package file

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/terraformprovidercapacity/terraform-provider-capacity/internal/catalog"
)

var (
	// sacct quotes nothing, and its delimiter is a bar with perhaps more signs after it.
	sacctHeader    = regexp.MustCompile(`(?i)\A\s*([a-z]+\|[^\w\s|]*)*(AllocTRES\||JobID(Raw)?\|.*AllocTRES)`)
	sacctDelimiter = regexp.MustCompile(`\|[^\w\s|]*`)
	// TRES is Slurm's word for the resources that it tracks.
	tresName = regexp.MustCompile(`^alloctres$`)
)

// sacctRows gives the records of Slurm's sacct --parsable.
type sacctRows struct {
	content   text
	line      int
	delimiter string
	fields    int
}

func sacctTable(content text) (table, error) {
	rows := &sacctRows{content: content}
	header, err := rows.readLine()
	if err != nil {
		return table{}, err
	}
	rows.delimiter = sacctDelimiter.FindString(header)
	rows.fields = rows.fieldsIn(header)
	return table{
		separator:  '|',
		header:     withoutPadding(strings.Split(strings.TrimSpace(header), rows.delimiter)),
		headerLine: rows.line,
		placeName:  "line",
		next:       rows.next,
	}.withPreview()
}

func (s *sacctRows) fieldsIn(record string) int { return strings.Count(record, s.delimiter) + 1 }

// readLine passes over blank lines.
func (s *sacctRows) readLine() (string, error) {
	for {
		line, err := s.content.ReadString('\n')
		s.line++
		if err != nil && !errors.Is(err, io.EOF) {
			return "", err
		}
		if strings.TrimSpace(line) != "" {
			return strings.TrimRight(line, "\r\n"), nil
		}
		if err != nil {
			return "", err
		}
	}
}

func (s *sacctRows) next() ([]string, int, error) {
	record, err := s.readLine()
	if err != nil {
		return nil, 0, err
	}
	firstLine := s.line
	// A field such as SubmitLine can hold a line break.
	for s.fieldsIn(record) < s.fields {
		more, err := s.readLine()
		if errors.Is(err, io.EOF) || len(record) > MaxLineBytes {
			return nil, 0, fmt.Errorf("line %d: the record is cut short: export it again", firstLine)
		}
		if err != nil {
			return nil, 0, err
		}
		record += " " + more
	}
	row := strings.Split(record, s.delimiter)
	if len(row) > s.fields {
		return nil, 0, fmt.Errorf(
			"line %d: a field holds the delimiter %q: export fewer fields, or use sacct's --delimiter",
			firstLine, s.delimiter)
	}
	return row, firstLine, nil
}

func tresFormula(column int, unit catalog.Unit) (formula, error) {
	resource := "gres/gpu"
	switch unit {
	case catalog.Instance:
		return nil, errors.New("jobs can share a node, so Slurm's node counts would overstate the instances in use: " +
			"count in the unit gpu or vcpu")
	case catalog.VCPU:
		resource = "cpu"
	}
	return formula{{columns: []int{column}, scale: 1, resource: resource}}, nil
}

// tresAmount picks a resource out of a list such as cpu=8,gres/gpu=2. It is empty if the list has none.
// Typed entries, such as gres/gpu:a100, describe the same GPUs, so they count only without an untyped one.
func tresAmount(list, resource string) string {
	typed := 0
	for entry := range strings.SplitSeq(list, ",") {
		name, amount, _ := strings.Cut(strings.ToLower(strings.TrimSpace(entry)), "=")
		if name == resource {
			return amount
		}
		if strings.HasPrefix(name, resource+":") {
			count, err := strconv.Atoi(amount)
			if err != nil || count < 0 {
				// The caller says what is wrong with it.
				return amount
			}
			typed += count
		}
	}
	if typed == 0 {
		return ""
	}
	return strconv.Itoa(typed)
}
