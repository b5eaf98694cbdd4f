package file

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

// withPartitions adds a column for each folder such as instance_type=p5.48xlarge that can choose rows.
// Hive's layout, which Spark and DuckDB write, keeps such a value only in the folder's name.
// Other folders are ignored, since as labels they could make two deliveries of one series add up.
func (r *reading) withPartitions(t table, path string) table {
	own := len(t.header)
	var values []string
	for folder := range strings.SplitSeq(filepath.ToSlash(filepath.Dir(path)), "/") {
		name, escaped, isPartition := strings.Cut(folder, "=")
		value, err := url.PathUnescape(escaped)
		canChoose := r.choosesRows(bareName(name)) || isFolderOfPurchase(bareName(name), bareName(value))
		if isPartition && err == nil && t.firstCalled(bareName(name)) == none && canChoose {
			t.header = append(slices.Clip(t.header), name)
			values = append(values, value)
		}
	}
	if len(values) == 0 {
		return t
	}

	widen := func(into, row []string) []string {
		into = append(into[:0], row...)
		for len(into) < own {
			into = append(into, "")
		}
		return slices.Insert(into, own, values...)
	}
	for i, row := range t.preview {
		t.preview[i] = widen(nil, row)
	}
	scanFile := t.scan
	t.scan = func(needed sieve, visit visitRow) error {
		var wide []string
		return scanFile(needed.ofFirst(own), func(row []string, place int) error {
			wide = widen(wide, row)
			return visit(wide, place)
		})
	}
	return t
}

func (r *reading) choosesRows(name string) bool {
	for chosen := range r.spec.Where {
		if bareName(chosen) == name {
			return true
		}
	}
	namesPool := slices.ContainsFunc(poolColumns, func(kind poolColumn) bool { return kind.name.MatchString(name) })
	// A folder that is only called type may be of anything, such as type=full beside type=daily.
	// One called location may be where a copy is kept.
	return namesPool && name != "type" && !strings.HasSuffix(name, "location") ||
		gpuTypeName.MatchString(name)
}

// isFolderOfPurchase is true of capacity_type=spot, and not of lifecycle=archive.
func isFolderOfPurchase(name, value string) bool {
	isVague := strings.HasSuffix(name, "lifecycle") || strings.HasSuffix(name, "market")
	namesPurchase := purchaseName.MatchString(name) && (!isVague || purchaseCell.MatchString(value))
	return namesPurchase || spotFlagName.MatchString(name)
}

// ofFirst is the part of a sieve that is about the first so many columns.
func (s sieve) ofFirst(count int) sieve {
	isAmongThem := func(column int) bool { return column < count }
	return sieve{
		columns: those(s.columns, isAmongThem),
		span:    those(s.span, isAmongThem),
		tests:   slices.DeleteFunc(slices.Clone(s.tests), func(test cellTest) bool { return !isAmongThem(test.column) }),
	}
}
