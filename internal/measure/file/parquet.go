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

const julianDayOfEpoch = 2_440_588

func isParquet(head []byte) bool { return bytes.HasPrefix(head, []byte("PAR1")) }

// parquetRows gives a file's rows as text.
type parquetRows struct {
	reader parquet.RowReader
	// columns are by their index in the file.
	columns map[int]parquetColumn
	batch   []parquet.Row
	given   int
}

type parquetColumn struct {
	// place is the column's index in the table.
	place int
	text  func(parquet.Value) string
}

// parquetTable has the file's plain columns. Maps and lists, such as a bill's tags, are left out.
func parquetTable(from *os.File) (_ table, err error) {
	defer recoverFromDamage(&err)
	info, err := from.Stat()
	if err != nil {
		return table{}, err
	}
	file, err := parquet.OpenFile(from, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return table{}, fmt.Errorf("the Parquet file is damaged, cut short or gzipped: %w", err)
	}
	if file.NumRows() > MaxParquetRows {
		return table{}, fmt.Errorf("the file has %d rows, and the limit is %d: use the athena source",
			file.NumRows(), MaxParquetRows)
	}
	var header []string
	columns := map[int]parquetColumn{}
	for _, column := range file.Root().Columns() {
		if column.Leaf() && !column.Repeated() {
			columns[column.Index()] = parquetColumn{place: len(header), text: parquetText(column.Type())}
			header = append(header, column.Name())
		}
	}
	rows := &parquetRows{reader: parquet.NewReader(file), columns: columns, batch: make([]parquet.Row, 1)}
	return table{header: header, headerLine: 1, placeName: "row", next: rows.next}.withPreview()
}

func (p *parquetRows) next() (row []string, place int, err error) {
	defer recoverFromDamage(&err)
	read, err := p.reader.ReadRows(p.batch)
	if read == 0 {
		return nil, 0, cmp.Or(err, io.ErrNoProgress)
	}
	row = make([]string, len(p.columns))
	for _, value := range p.batch[0] {
		column, isPlain := p.columns[value.Column()]
		if isPlain && !value.IsNull() {
			row[column.place] = column.text(value)
		}
	}
	p.given++
	return row, p.given, nil
}

// recoverFromDamage turns the library's panics on corrupt input into errors.
func recoverFromDamage(err *error) {
	cause := recover()
	if cause != nil {
		*err = fmt.Errorf("the Parquet file is damaged: %v", cause)
	}
}

// parquetText chooses how to write a type's values, so that they read as a CSV's would.
func parquetText(of parquet.Type) func(parquet.Value) string {
	switch logical := cmp.Or(of.LogicalType(), &format.LogicalType{}).Value.(type) {
	case *format.TimestampType:
		return timestampText(logical)
	case *format.DateType:
		return dateText
	case *format.DecimalType:
		return func(v parquet.Value) string { return fmt.Sprintf("%se-%d", unscaled(v), logical.Scale) }
	}
	switch of.Kind() {
	case parquet.Int96:
		return int96Text
	case parquet.Double:
		return func(v parquet.Value) string { return strconv.FormatFloat(v.Double(), 'f', -1, 64) }
	}
	return parquet.Value.String
}

func timestampText(of *format.TimestampType) func(parquet.Value) string {
	perSecond := int64(time.Second / of.Unit.Value.Duration())
	zone := ""
	if of.IsAdjustedToUTC {
		zone = "Z"
	}
	return func(v parquet.Value) string {
		return time.Unix(v.Int64()/perSecond, 0).UTC().Format(time.DateTime) + zone
	}
}

func dateText(v parquet.Value) string {
	return time.Unix(int64(v.Int32())*daySeconds, 0).UTC().Format(time.DateOnly)
}

// int96Text reads the timestamps of Hive and older Spark.
func int96Text(v parquet.Value) string {
	parts := v.Int96()
	nanoseconds := int64(parts[1])<<32 | int64(parts[0])
	days := int64(parts[2]) - julianDayOfEpoch
	return time.Unix(days*daySeconds, nanoseconds).UTC().Format(time.DateTime) + "Z"
}

// unscaled is a decimal's digits, which are an integer or big-endian bytes in two's complement.
func unscaled(v parquet.Value) *big.Int {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return big.NewInt(v.Int64())
	}
	digits := v.ByteArray()
	number := new(big.Int).SetBytes(digits)
	negative := len(digits) > 0 && digits[0] >= 0x80
	if negative {
		number.Sub(number, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
	}
	return number
}
