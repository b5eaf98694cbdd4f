package file

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// A small Parquet file can unpack to any size, so its claims are checked before they are believed.
const (
	MaxParquetRows = 2_000_000_000
	// MaxParquetFooterBytes is for the list of row groups and columns, which is read whole.
	MaxParquetFooterBytes = 24 << 20
	// MaxParquetPageBytes is for the pages that are decoded at one time, one of each column.
	MaxParquetPageBytes = 512 << 20
	// usualPageBytes is how much is spent on decoding further row groups ahead.
	usualPageBytes = 96 << 20
)

func checkFooterSize(file io.ReaderAt, size int64) error {
	var tail [8]byte
	_, err := file.ReadAt(tail[:], size-int64(len(tail)))
	footerBytes := binary.LittleEndian.Uint32(tail[:4])
	// The library says what is wrong with a file that has no footer.
	hasFooter := err == nil && isParquet(tail[4:])
	if hasFooter && footerBytes > MaxParquetFooterBytes {
		return fmt.Errorf("the Parquet file's footer is over the limit of %d MiB: "+
			"write it with larger row groups or fewer columns, or as several files", MaxParquetFooterBytes>>20)
	}
	return nil
}

// groupsThatFitAhead is how many row groups can be decoded beside the one whose rows are being added up.
func (f parquetFile) groupsThatFitAhead(columns []int) (_ int, err error) {
	defer recoverFromDamage(&err)
	largest := int64(1)
	headers := bufio.NewReaderSize(nil, 512)
	for _, group := range f.Metadata().RowGroups {
		needed := int64(0)
		for _, column := range columns {
			bytes, err := f.bytesToDecode(&group.Columns[f.columns[column].Index()].MetaData, headers)
			if err != nil {
				return 0, fmt.Errorf("the Parquet file is damaged: %w", err)
			}
			needed += bytes
		}
		largest = max(largest, needed)
	}
	if largest > MaxParquetPageBytes {
		return 0, fmt.Errorf("one page of each column takes %d MiB to decode, and the limit is %d: "+
			"write the file with row groups of a million rows or fewer", largest>>20, MaxParquetPageBytes>>20)
	}
	return min(tasksAhead(), max(0, int(usualPageBytes/largest)-1)), nil
}

// bytesToDecode reads only the headers of a column's pages. It is the memory for its dictionary and its largest page.
func (f parquetFile) bytesToDecode(chunk *format.ColumnMetaData, headers *bufio.Reader) (int64, error) {
	var protocol thrift.CompactProtocol
	var dictionary, largest int64
	start := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
	pages := io.NewSectionReader(f, start, chunk.TotalCompressedSize)
	for next := int64(0); next < pages.Size(); {
		_, err := pages.Seek(next, io.SeekStart)
		headers.Reset(pages)
		var header format.PageHeader
		err = cmp.Or(err, thrift.NewDecoder(protocol.NewReader(headers)).Decode(&header))
		if err != nil || header.CompressedPageSize < 0 {
			return 0, cmp.Or(err, errors.New("a page has a negative size"))
		}
		readTo, _ := pages.Seek(0, io.SeekCurrent)
		next = readTo - int64(headers.Buffered()) + int64(header.CompressedPageSize)

		bytes := bytesOfPage(header)
		if header.Type == format.DictionaryPage {
			dictionary += bytes
		} else {
			largest = max(largest, bytes)
		}
	}
	return dictionary + largest, nil
}

func bytesOfPage(page format.PageHeader) int64 {
	v1, v2 := page.DataPageHeader.V, page.DataPageHeaderV2.V
	values := int64(max(v1.NumValues, v2.NumValues, page.DictionaryPageHeader.V.NumValues))
	// The page is held both as it was stored and decoded.
	bytes := 2 * int64(max(page.UncompressedPageSize, page.CompressedPageSize))
	holdsCodes := slices.ContainsFunc([]format.Encoding{v1.Encoding, v2.Encoding}, func(e format.Encoding) bool {
		//nolint:staticcheck // The older name is deprecated for writers, and Spark still writes it.
		return e == format.RLEDictionary || e == format.PlainDictionary
	})
	if holdsCodes {
		const levelAndCode = 6
		return bytes + levelAndCode*values
	}
	const levelCodeHashAndValue = 24
	return bytes + levelCodeHashAndValue*values
}
