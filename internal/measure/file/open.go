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

// text is a file's content, unpacked and decoded.
type text struct {
	*bufio.Reader
	file *os.File
	// ahead is a read that is under way on another goroutine.
	ahead *sync.WaitGroup
}

func (t text) Close() error {
	t.ahead.Wait()
	return t.file.Close()
}

func (t text) head() ([]byte, error) {
	head, err := t.Peek(headBytes)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return head, err
}

// table recognises the format by its first bytes.
func (t text) table() (table, error) {
	head, err := t.head()
	switch {
	case err != nil:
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

func open(ctx context.Context, path string, progress func(read int64)) (text, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return text{}, fmt.Errorf("%w: check the path", errors.Unwrap(err))
	case info.IsDir():
		return text{}, errors.New("this is a folder: name a file, or several with a glob such as usage/*.csv")
	case !info.Mode().IsRegular():
		return text{}, errors.New("this is not a regular file, and usage may be read twice: save it first")
	case info.Size() > MaxFileBytes:
		return text{}, fmt.Errorf("the file has %d GiB, and the limit is %d: export a shorter period or a longer step", info.Size()>>30, MaxFileBytes>>30)
	}
	file, err := os.Open(path)
	if err != nil {
		return text{}, errors.Unwrap(err)
	}
	packed := &meter{ctx: ctx, from: file, progress: progress}
	buffered := bufio.NewReaderSize(packed, blockBytes)
	var content io.Reader = buffered
	if magic, _ := buffered.Peek(2); bytes.Equal(magic, []byte{0x1f, 0x8b}) {
		if content, err = gzip.NewReader(buffered); err != nil {
			return text{}, errors.Join(fmt.Errorf("the gzip data is damaged: %w", err), file.Close())
		}
	}
	decoded := transform.NewReader(content, unicode.BOMOverride(transform.Nop))
	limits := &guard{from: decoded, packed: packed}
	return text{Reader: bufio.NewReaderSize(limits, headBytes), file: file, ahead: new(sync.WaitGroup)}, nil
}

// meter counts the bytes taken from the disk, and stops on an interrupt.
type meter struct {
	ctx      context.Context
	from     io.Reader
	progress func(read int64)
	read     int64
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.from.Read(p)
	m.read += int64(n)
	if m.progress != nil {
		m.progress(m.read)
	}
	return n, err
}

// guard enforces the limits on unpacked text, and ends lines with a line feed where a lone carriage return does.
type guard struct {
	from       io.Reader
	packed     *meter
	read, line int64
	sawFeed    bool
	oldMac     bool
	// lineless is set for JSON and Parquet.
	lineless bool
}

func (g *guard) Read(p []byte) (int, error) {
	n, err := g.from.Read(p)
	chunk := p[:n]
	g.lineless = g.lineless || g.read == 0 && (isJSON(chunk) || isParquet(chunk))
	if !g.sawFeed && !g.oldMac {
		g.sawFeed = bytes.IndexByte(chunk, '\n') >= 0
		g.oldMac = !g.sawFeed && bytes.Count(chunk, []byte{'\r'}) > 1
	}
	if g.oldMac {
		copy(chunk, bytes.ReplaceAll(chunk, []byte{'\r'}, []byte{'\n'}))
	}
	g.read += int64(n)
	if last := bytes.LastIndexByte(chunk, '\n'); last >= 0 {
		g.line = int64(n - last - 1)
	} else {
		g.line += int64(n)
	}
	switch {
	case g.read > MaxFileBytes || g.read > 16<<20 && g.read > MaxInflation*g.packed.read:
		return 0, fmt.Errorf("the file unpacks to over %d times its size or %d GiB, which is the limit: check that it is a usage export", MaxInflation, MaxFileBytes>>30)
	case g.line > MaxLineBytes && !g.lineless:
		return 0, fmt.Errorf("a line is longer than the limit of %d KiB: check that the file is a table with a row on each line", MaxLineBytes>>10)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return 0, errors.New("the gzip data is cut short: download or export the file again")
	}
	return n, err
}
