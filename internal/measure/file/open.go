package file

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// headBytes is how much of a file its layout is inferred from.
const headBytes = 2 * MaxLineBytes

var gzipMagic = []byte{0x1f, 0x8b}

// source is one file, which may be read several times.
type source struct {
	ctx  context.Context
	path string
	// progress is told how many bytes have been taken from the disk. It may be nil.
	progress func(read int64)
}

// read gives the file's content from its start, unpacked and decoded.
func (s source) read(use func(content *bufio.Reader) error) error {
	return s.withFile(func(file *os.File) error {
		fromDisk := &meter{ctx: s.ctx, from: file, progress: s.progress}
		unpacked, err := unpack(fromDisk)
		if err != nil {
			return err
		}
		decoded := transform.NewReader(unpacked, unicode.BOMOverride(transform.Nop))
		return use(bufio.NewReader(&limiter{from: &lineFeeds{from: decoded}, fromDisk: fromDisk}))
	})
}

// head is the content's first bytes.
func (s source) head() (head []byte, err error) {
	s.progress = nil
	err = s.read(func(content *bufio.Reader) error {
		head, err = io.ReadAll(io.LimitReader(content, headBytes))
		return err
	})
	return head, err
}

func (s source) withFile(use func(*os.File) error) error {
	err := checkFile(s.path)
	if err != nil {
		return err
	}
	file, err := os.Open(s.path)
	if err != nil {
		return errors.Unwrap(err)
	}
	// Nothing is written, so nothing can be lost.
	defer file.Close()
	return use(file)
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
		return errors.New("this is not a regular file, and usage is read more than once: save it first")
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
