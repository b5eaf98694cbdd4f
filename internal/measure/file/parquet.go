package file

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math/big"
	"os"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// MaxParquetRows bounds what a small file can claim to hold.
const MaxParquetRows = 2_000_000_000

func isParquet(head []byte) bool { return bytes.HasPrefix(head, []byte("PAR1")) }

// parquetTable has the file's plain columns. Maps and lists, such as a bill's tags, are left out.
func parquetTable(from *os.File) (t table, err error) {
	defer damaged(&err)
	info, err := from.Stat()
	if err != nil {
		return t, err
	}
	file, err := parquet.OpenFile(from, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return t, fmt.Errorf("the Parquet file is damaged, cut short or gzipped: %w", err)
	}
	if file.NumRows() > MaxParquetRows {
		return t, fmt.Errorf("the file has %d rows, and the limit is %d: use the athena source", file.NumRows(), MaxParquetRows)
	}
	type column struct {
		place int
		text  func(parquet.Value) string
	}
	columns := map[int]column{}
	for _, c := range file.Root().Columns() {
		if c.Leaf() && !c.Repeated() {
			columns[c.Index()], t.header = column{len(t.header), parquetText(c.Type())}, append(t.header, c.Name())
		}
	}
	reader, batch, read, width := parquet.NewReader(file), make([]parquet.Row, 1), 0, len(t.header)
	t.placeName, t.headerLine, t.next = "row", 1, func() (row []string, _ int, err error) {
		defer damaged(&err)
		if n, err := reader.ReadRows(batch); n == 0 {
			return nil, 0, cmp.Or(err, io.ErrNoProgress)
		}
		row = make([]string, width)
		for _, value := range batch[0] {
			if c, plain := columns[value.Column()]; plain && !value.IsNull() {
				row[c.place] = c.text(value)
			}
		}
		read++
		return row, read, nil
	}
	return t.sampled()
}

// damaged turns the library's panics on corrupt input into errors.
func damaged(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the Parquet file is damaged: %v", cause)
	}
}

const julianDayOfEpoch = 2_440_588

func parquetText(of parquet.Type) func(parquet.Value) string {
	stamp := func(at time.Time) string { return at.UTC().Format(time.DateTime) }
	switch logical := cmp.Or(of.LogicalType(), &format.LogicalType{}).Value.(type) {
	case *format.TimestampType:
		perSecond, suffix := int64(time.Second/logical.Unit.Value.Duration()), map[bool]string{true: "Z"}[logical.IsAdjustedToUTC]
		return func(v parquet.Value) string { return stamp(time.Unix(v.Int64()/perSecond, 0)) + suffix }
	case *format.DateType:
		return func(v parquet.Value) string { return time.Unix(int64(v.Int32())*86400, 0).UTC().Format(time.DateOnly) }
	case *format.DecimalType:
		return func(v parquet.Value) string { return fmt.Sprintf("%se-%d", unscaled(v), logical.Scale) }
	}
	switch of.Kind() {
	case parquet.Int96:
		return func(v parquet.Value) string {
			parts := v.Int96()
			return stamp(time.Unix((int64(parts[2])-julianDayOfEpoch)*86400, int64(parts[1])<<32|int64(parts[0]))) + "Z"
		}
	case parquet.Double:
		return func(v parquet.Value) string { return strconv.FormatFloat(v.Double(), 'f', -1, 64) }
	}
	return parquet.Value.String
}

func unscaled(v parquet.Value) *big.Int {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return big.NewInt(v.Int64())
	}
	digits := v.ByteArray()
	number := new(big.Int).SetBytes(digits)
	if len(digits) > 0 && digits[0] >= 0x80 {
		number.Sub(number, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
	}
	return number
}
