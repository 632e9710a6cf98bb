package report

import (
	"bufio"
	"fmt"
)

// A style is a terminal's code for a colour or a weight.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

// A printer writes lines to a buffer, which keeps any error until it is flushed.
type printer struct {
	w     *bufio.Writer
	color bool
}

func (p printer) linef(format string, args ...any) {
	_, _ = fmt.Fprintf(p.w, format+"\n", args...)
}

func (p printer) paint(s style, text string) string {
	if !p.color || s == plain {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}
