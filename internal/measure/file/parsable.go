package file

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	// sacct --parsable quotes nothing, and its delimiter is a bar with perhaps more signs after it.
	parsableHeader = regexp.MustCompile(`(?i)^\s*(\w+\|[^\w\s|]*)*` +
		`((Alloc|Req)(TRES|GRES|CPUS)\||\w+\|[^\w\s|]*(Alloc|Req)(TRES|GRES|CPUS)\s*$)`)
	parsableDelimiter = regexp.MustCompile(`\|[^\w\s|]*`)
)

// parsableLine is the number of the line that has the header of sacct --parsable, or 0.
func parsableLine(lines []string) int { return slices.IndexFunc(lines, parsableHeader.MatchString) + 1 }

// parsableTable reads what Slurm's sacct --parsable prints.
func parsableTable(from source, lines []string) (table, error) {
	headerLine := parsableLine(lines)
	header := lines[headerLine-1]
	delimiter := parsableDelimiter.FindString(header)
	names := strings.Split(header, delimiter)
	trim(names)
	t := table{separator: '|', header: withoutPadding(names), headerLine: headerLine, placeName: "line"}
	t.scan = func(_ sieve, visit visitRow) error {
		return t.scanParsable(from, delimiter, visit)
	}
	return t.withPreview()
}

func (t table) scanParsable(from source, delimiter string, visit visitRow) error {
	var record strings.Builder
	firstLine, fields := 0, 1
	errCutShort := func() error { return fmt.Errorf("line %d: the record is cut short: export it again", firstLine) }

	err := from.eachLine(t.headerLine, func(line string, number int) error {
		if record.Len() == 0 {
			firstLine = number
		} else {
			record.WriteByte(' ')
		}
		record.WriteString(line)
		fields += strings.Count(line, delimiter)
		// A field such as SubmitLine can hold a line break.
		if fields < len(t.header) {
			if record.Len() > MaxLineBytes {
				return errCutShort()
			}
			return nil
		}
		row := strings.Split(record.String(), delimiter)
		record.Reset()
		fields = 1
		if len(withoutPadding(row)) > len(t.header) {
			return fmt.Errorf(
				"line %d: a field holds the delimiter %q: export fewer fields, or use sacct's --delimiter '|#'",
				firstLine, delimiter)
		}
		return t.visitUnlessFiller(visit, row[:len(t.header)], firstLine)
	})
	// A last line with no delimiter at all is a remark, and no part of a record.
	if err == nil && fields > 1 {
		return errCutShort()
	}
	return err
}
