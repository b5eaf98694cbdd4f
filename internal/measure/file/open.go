package file

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// headBytes is how much of a file its layout is inferred from.
const headBytes = 2 * MaxLineBytes

var gzipMagic = []byte{0x1f, 0x8b}

// text is a file's content, unpacked and decoded.
type text struct {
	*bufio.Reader
	file *os.File
	// ahead is a read that is under way on another goroutine.
	ahead *sync.WaitGroup
}

// open tells progress, which may be nil, how many bytes have been taken from the disk.
func open(ctx context.Context, path string, progress func(read int64)) (text, error) {
	err := checkFile(path)
	if err != nil {
		return text{}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return text{}, errors.Unwrap(err)
	}
	fromDisk := &meter{ctx: ctx, from: file, progress: progress}
	unpacked, err := unpack(fromDisk)
	if err != nil {
		return text{}, errors.Join(err, file.Close())
	}
	decoded := transform.NewReader(unpacked, unicode.BOMOverride(transform.Nop))
	limited := &limiter{from: &lineFeeds{from: decoded}, fromDisk: fromDisk}
	return text{Reader: bufio.NewReaderSize(limited, headBytes), file: file, ahead: new(sync.WaitGroup)}, nil
}

// checkFile leaves the path out of its errors, since the caller starts each with it.
func checkFile(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return fmt.Errorf("%w: check the path", errors.Unwrap(err))
	case info.IsDir():
		return errors.New("this is a folder: name a file, or several with a glob such as usage/*.csv")
	case !info.Mode().IsRegular():
		return errors.New("this is not a regular file, and usage may be read twice: save it first")
	case info.Size() > MaxFileBytes:
		return fmt.Errorf("the file has %d GiB, and the limit is %d: export a shorter period or a longer step",
			info.Size()>>30, MaxFileBytes>>30)
	}
	return nil
}

func unpack(from io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(from, blockBytes)
	// A file that is too short to peek at is not gzipped.
	magic, _ := buffered.Peek(len(gzipMagic))
	if !bytes.Equal(magic, gzipMagic) {
		return buffered, nil
	}
	unpacked, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, fmt.Errorf("the gzip data is damaged: %w", err)
	}
	return unpacked, nil
}

func (t text) close() {
	t.ahead.Wait()
	// Nothing was written, so nothing can be lost.
	_ = t.file.Close()
}

// table recognises the format by its first bytes.
func (t text) table() (table, error) {
	head, err := t.Peek(headBytes)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return table{}, err
	case isParquet(head):
		return parquetTable(t.file)
	case isJSON(head):
		return jsonTable(t)
	case sacctHeader.Match(head):
		return sacctTable(t)
	}
	return delimitedTable(t, head)
}
