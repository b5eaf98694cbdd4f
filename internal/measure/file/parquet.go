package file

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"sync/atomic"

	"github.com/parquet-go/parquet-go"
)

func isParquet(head []byte) bool { return bytes.HasPrefix(head, []byte("PAR1")) }

// parquetFile is an open file and its plain columns. Maps and lists, such as a bill's tags, are left out.
type parquetFile struct {
	*parquet.File
	columns []*parquet.Column
}

// parquetTable has no preview, which would decode every column. A reader that needs one asks for it.
func parquetTable(from source) (table, error) {
	t := table{headerLine: 1, placeName: "row"}
	t.scan = func(needed sieve, visit visitRow) error {
		return from.withParquet(func(file parquetFile) error { return file.scan(from, needed, visit) })
	}
	err := from.withParquet(func(file parquetFile) error {
		for _, column := range file.columns {
			t.header = append(t.header, column.Name())
		}
		return nil
	})
	return t, err
}

func (s source) withParquet(use func(parquetFile) error) error {
	return s.withFile(func(onDisk *os.File) error {
		file, err := openParquet(onDisk)
		if err != nil {
			return err
		}
		return use(file)
	})
}

func openParquet(onDisk *os.File) (_ parquetFile, err error) {
	defer recoverFromDamage(&err)
	info, err := onDisk.Stat()
	if err != nil {
		return parquetFile{}, err
	}
	err = checkFooterSize(onDisk, info.Size())
	if err != nil {
		return parquetFile{}, err
	}
	opened, err := parquet.OpenFile(onDisk, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return parquetFile{}, fmt.Errorf("the Parquet file is damaged, cut short or gzipped: %w", err)
	}
	if opened.NumRows() > MaxParquetRows {
		return parquetFile{}, fmt.Errorf("the file has %d rows, and the limit is %d: use the athena source",
			opened.NumRows(), MaxParquetRows)
	}
	file := parquetFile{File: opened}
	for _, column := range opened.Root().Columns() {
		if column.Leaf() && !column.Repeated() {
			file.columns = append(file.columns, column)
		}
	}
	return file, nil
}

// scan decodes the row groups on all cores, and only the columns that are needed.
func (f parquetFile) scan(from source, needed sieve, visit visitRow) error {
	if needed.columns == nil {
		for column := range f.columns {
			needed.columns = append(needed.columns, column)
		}
	}
	ahead, err := f.groupsThatFitAhead(needed.columns)
	if err != nil {
		return err
	}
	var spansSeen []atomic.Uint64
	if len(needed.tests) > 0 {
		spansSeen = make([]atomic.Uint64, spanSlots)
	}
	tasks := func(yield func(task) bool) {
		rowsAbove := int64(0)
		for _, group := range f.RowGroups() {
			if from.progress != nil {
				from.progress(int64(float64(f.Size()) * float64(rowsAbove) / float64(max(1, f.NumRows()))))
			}
			scan := &groupScan{file: f, group: group, rowsAbove: int(rowsAbove), sieve: needed, spansSeen: spansSeen}
			if !yield(scan.run) {
				return
			}
			rowsAbove += group.NumRows()
		}
	}
	// A batch holds only the needed cells, and each goes to its place in a row as wide as the header.
	row := make([]string, len(f.columns))
	return runInOrder(from.ctx, tasks, ahead, func(cells []string, place int) error {
		if !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
			return nil
		}
		for i, column := range needed.columns {
			row[column] = cells[i]
		}
		return visit(row, place)
	})
}

// recoverFromDamage turns the library's panics on corrupt input into errors.
func recoverFromDamage(err *error) {
	cause := recover()
	if cause != nil {
		*err = fmt.Errorf("the Parquet file is damaged: %v", cause)
	}
}
