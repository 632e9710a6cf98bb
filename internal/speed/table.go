package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	megabyte   = 1_000_000
	unmeasured = "-"
)

func heading(title string, columns ...string) {
	fmt.Printf("\n%s\n\n", title)
	row(columns...)
	row(slices.Repeat([]string{"---"}, len(columns))...)
}

func row(cells ...string) { fmt.Println("|", strings.Join(cells, " | "), "|") }

// A target is the most that a figure may be, written as format would.
type target struct {
	most   float64
	format func(float64) string
}

// judge formats a figure, and marks it if it misses the target.
func (t target) judge(figure float64) string {
	switch {
	case figure == 0:
		return unmeasured
	case figure > t.most:
		return t.format(figure) + " **missed**"
	}
	return t.format(figure)
}

func (t target) String() string { return t.format(t.most) }

// ratio returns a/b, or 0 if either was not measured.
func ratio[T time.Duration | float64](a, b T) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}

func share(x float64) string     { return fmt.Sprintf("%.3f", x) }
func times(x float64) string     { return fmt.Sprintf("%.1f×", x) }
func megabytes(x float64) string { return fmt.Sprintf("%.0f MB", x/megabyte) }
func seconds(x float64) string   { return duration(time.Duration(x * float64(time.Second))) }

func duration(d time.Duration) string {
	switch {
	case d == 0:
		return unmeasured
	case d < time.Second:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

// compare prints a row that sets one time against another.
func compare(work string, took time.Duration, other string, otherTook time.Duration, most float64) {
	t := target{most, share}
	row(work, duration(took), other+", "+duration(otherTook), t.judge(ratio(took, otherTook)), t.String())
}
