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
	tresName       = regexp.MustCompile(`^alloctres$`)
)

func sacctTable(content text) (table, error) {
	line := 0
	readLine := func() (string, error) {
		for {
			text, err := content.ReadString('\n')
			if line++; strings.TrimSpace(text) != "" && (err == nil || errors.Is(err, io.EOF)) {
				return strings.TrimRight(text, "\r\n"), nil
			}
			if err != nil {
				return "", err
			}
		}
	}
	header, err := readLine()
	if err != nil {
		return table{}, err
	}
	delimiter := sacctDelimiter.FindString(header)
	width := strings.Count(header, delimiter) + 1
	t := table{separator: '|', header: withoutPadding(strings.Split(strings.TrimSpace(header), delimiter)), headerLine: line, placeName: "line"}
	t.next = func() ([]string, int, error) {
		record, err := readLine()
		first := line
		// A field such as SubmitLine can hold a line break.
		for err == nil && strings.Count(record, delimiter)+1 < width {
			var more string
			if more, err = readLine(); errors.Is(err, io.EOF) || len(record) > MaxLineBytes {
				err = fmt.Errorf("line %d: the record is cut short: export it again", first)
			}
			record += " " + more
		}
		row := strings.Split(record, delimiter)
		if err == nil && len(row) > width {
			err = fmt.Errorf("line %d: a field holds the delimiter %q: export fewer fields, or use sacct's --delimiter", first, delimiter)
		}
		return row, first, err
	}
	return t.sampled()
}

func tresFormula(column int, unit catalog.Unit) (formula, error) {
	if unit == catalog.Instance {
		return nil, errors.New("jobs can share a node, so Slurm's node counts would overstate the instances in use: count in the unit gpu or vcpu")
	}
	resource := "gres/gpu"
	if unit == catalog.VCPU {
		resource = "cpu"
	}
	return formula{{columns: []int{column}, scale: 1, resource: resource}}, nil
}

// tresAmount picks a resource out of a list. Typed entries, such as gres/gpu:a100, describe the same GPUs, so they count only without an untyped one.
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
