package file

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
)

// inflationGraceBytes may be unpacked from a file of any size.
const inflationGraceBytes = 16 << 20

// meter counts the bytes taken from the disk, and stops on an interrupt.
type meter struct {
	ctx      context.Context
	from     io.Reader
	progress func(read int64)
	read     int64
}

func (m *meter) Read(p []byte) (int, error) {
	if m.ctx.Err() != nil {
		return 0, m.ctx.Err()
	}
	n, err := m.from.Read(p)
	m.read += int64(n)
	if m.progress != nil {
		m.progress(m.read)
	}
	return n, err
}

// lineFeeds ends lines with a line feed where a lone carriage return does, as in Excel's "CSV (Macintosh)".
type lineFeeds struct {
	from io.Reader
	// ending is the byte that ends this file's lines, or 0 until that shows.
	ending byte
}

func (l *lineFeeds) Read(p []byte) (int, error) {
	n, err := l.from.Read(p)
	chunk := p[:n]
	if l.ending == 0 {
		if bytes.IndexByte(chunk, '\n') >= 0 {
			l.ending = '\n'
		} else if bytes.Count(chunk, []byte{'\r'}) > 1 {
			l.ending = '\r'
		}
	}
	if l.ending == '\r' {
		copy(chunk, bytes.ReplaceAll(chunk, []byte{'\r'}, []byte{'\n'}))
	}
	return n, err
}

// limiter enforces the limits on unpacked text.
type limiter struct {
	from     io.Reader
	fromDisk *meter
	read     int64
	// lineBytes is the length so far of the line that the last read ended in.
	lineBytes int64
	// lineless is set for JSON and Parquet.
	lineless bool
}

func (l *limiter) Read(p []byte) (int, error) {
	n, err := l.from.Read(p)
	l.count(p[:n])
	inflated := l.read > inflationGraceBytes && l.read > MaxInflation*l.fromDisk.read
	switch {
	case inflated || l.read > MaxFileBytes:
		return 0, fmt.Errorf(
			"the file unpacks to over %d times its size or %d GiB, which is the limit: check that it is a usage export",
			MaxInflation, MaxFileBytes>>30)
	case l.lineBytes > MaxLineBytes && !l.lineless:
		return 0, fmt.Errorf(
			"a line is longer than the limit of %d KiB: check that the file is a table with a row on each line",
			MaxLineBytes>>10)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return 0, errors.New("the gzip data is cut short: download or export the file again")
	}
	return n, err
}

func (l *limiter) count(chunk []byte) {
	if l.read == 0 {
		l.lineless = isJSON(chunk) || isParquet(chunk)
	}
	l.read += int64(len(chunk))
	lastFeed := bytes.LastIndexByte(chunk, '\n')
	if lastFeed >= 0 {
		l.lineBytes = 0
	}
	l.lineBytes += int64(len(chunk[lastFeed+1:]))
}
