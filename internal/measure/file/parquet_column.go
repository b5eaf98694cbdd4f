package file

import (
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// nullCode is the code of a row with no value. Lists by code keep it first, so they are indexed by code+1.
const nullCode = -1

// pageCursor walks down one column of a row group, a page at a time.
//
// Most pages hold a code for each row and share a dictionary of values. A page that holds the values themselves is
// given a dictionary of its own. So a value is tested, hashed or written as text once, however many rows have it.
type pageCursor struct {
	column *parquet.Column
	chunk  parquet.ColumnChunk
	pages  parquet.Pages
	page   parquet.Page
	text   func(parquet.Value) string

	// The page has the rows from first up to end, and codes has one for each.
	first, end int
	codes      []int32
	ownCodes   []int32

	values parquet.Dictionary
	// These are by code, and are filled in when first needed. texts is kept only for a shared dictionary.
	texts    []string
	verdicts []bool
	hashes   []uint64
}

// reach moves to the page that has a row. Rows must be asked for in order.
func (c *pageCursor) reach(row int) error {
	if c.pages == nil {
		c.pages = c.chunk.Pages()
		c.text = parquetText(c.column.Type())
	}
	for row >= c.end {
		parquet.Release(c.page)
		page, err := c.pages.ReadPage()
		c.page = page
		if errors.Is(err, io.EOF) {
			err = errors.New("it has too few rows")
		}
		if err != nil {
			return fmt.Errorf("the Parquet file is damaged in the column %q: %w", c.column.Name(), err)
		}
		c.first, c.end = c.end, c.end+int(page.NumRows())
		if row < c.end {
			c.decode()
		}
	}
	return nil
}

func (c *pageCursor) decode() {
	data := c.page.Data()
	present := int(c.page.NumValues() - c.page.NumNulls())
	shared := c.page.Dictionary()
	var codes []int32
	if shared != nil {
		codes = data.Int32()
		if shared != c.values {
			c.useValues(shared)
			c.texts = make([]string, shared.Len())
		}
	} else {
		c.useValues(c.page.Type().NewDictionary(0, present, data))
	}
	if shared != nil && present == c.end-c.first {
		c.codes = codes
		return
	}

	levels := c.page.DefinitionLevels()
	c.ownCodes = slices.Grow(c.ownCodes[:0], c.end-c.first)[:c.end-c.first]
	position := int32(0)
	for row := range c.ownCodes {
		switch {
		case levels != nil && levels[row] == 0:
			c.ownCodes[row] = nullCode
			continue
		case shared != nil:
			c.ownCodes[row] = codes[position]
		default:
			c.ownCodes[row] = position
		}
		position++
	}
	c.codes = c.ownCodes
}

func (c *pageCursor) useValues(values parquet.Dictionary) {
	c.values, c.texts, c.verdicts, c.hashes = values, nil, c.verdicts[:0], c.hashes[:0]
}

// codesOf gives the codes of rows that are all on the page.
func (c *pageCursor) codesOf(from, to int) []int32 { return c.codes[from-c.first : to-c.first] }

// cell is the text of a row that is on the page.
func (c *pageCursor) cell(row int) string { return c.textOf(c.codes[row-c.first]) }

func (c *pageCursor) textOf(code int32) string {
	switch {
	case code == nullCode:
		return ""
	case c.texts == nil:
		return c.text(c.values.Index(code))
	case c.texts[code] == "":
		c.texts[code] = c.text(c.values.Index(code))
	}
	return c.texts[code]
}

// verdictsOf says which values pass a test. A column has at most one test.
func (c *pageCursor) verdictsOf(passes func(string) bool) []bool {
	for code := int32(len(c.verdicts)) + nullCode; int(code) < c.values.Len(); code++ {
		c.verdicts = append(c.verdicts, passes(c.textOf(code)))
	}
	return c.verdicts
}

// valueHashes are equal for equal values, whatever their dictionary.
func (c *pageCursor) valueHashes() []uint64 {
	if len(c.hashes) > 0 {
		return c.hashes
	}
	c.hashes = append(c.hashes, 0)
	var bytes []byte
	for code := range int32(c.values.Len()) {
		bytes = c.values.Index(code).AppendBytes(bytes[:0])
		c.hashes = append(c.hashes, maphash.Bytes(hashSeed, bytes))
	}
	return c.hashes
}

func (c *pageCursor) close() {
	if c.pages != nil {
		parquet.Release(c.page)
		// Nothing is written, so nothing can be lost.
		_ = c.pages.Close()
	}
}
