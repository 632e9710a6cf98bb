package corpus

import (
	"bufio"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"

	"github.com/skillcdr/skillcdr/internal/report"
)

//go:embed bench.html
var benchTemplate string

// The geometry of the plots, in the units of their view boxes.
const (
	axisStart, axisLength = 340, 520 // of the rates
	rowHeight             = 20
	barWidth, barHeight   = 56, 140 // of the tallest bar
)

type bar struct {
	Label  string
	Count  int
	X      int
	Height float64
}

// WriteHTML writes the report as one self-contained page, with plots.
func (r *Report) WriteHTML(w io.Writer) error {
	page, err := template.New("").Funcs(template.FuncMap{
		"x":    func(rate float64) float64 { return math.Round(axisStart + axisLength*rate) },
		"y":    func(row int) int { return rowHeight * (row + 2) },
		"name": func(t Tally) string { return report.Clip(t.Tier+": "+t.Group, 50) },
	}).Parse(benchTemplate)
	if err != nil {
		return err
	}
	tables := r.tables()
	slices.Reverse(tables) // a page is read from the top
	buffer := bufio.NewWriter(w)
	err = report.WritePage(buffer, "skillcdr benchmark", "", func() error {
		return page.Execute(buffer, map[string]any{
			"Report": r, "Tables": tables, "Bars": r.histogram(),
			"Ticks": map[string]float64{"0%": 0, "25%": .25, "50%": .5, "75%": .75, "100%": 1},
		})
	})
	if err != nil {
		return err
	}
	return buffer.Flush()
}

// histogram counts skills by their time, in bins that double from 0.25 ms.
func (r *Report) histogram() []bar {
	const shortest = 0.25
	var counts [15]int
	for _, o := range r.Outcomes {
		counts[min(int(math.Ceil(math.Log2(max(o.Millis/shortest, 1)))), len(counts)-1)]++
	}
	bars := make([]bar, len(counts))
	for i, n := range counts {
		height := barHeight * float64(n) / float64(slices.Max(counts[:]))
		bars[i] = bar{fmt.Sprintf("≤ %g", math.Ldexp(shortest, i)), n, i * barWidth, math.Ceil(height)}
	}
	bars[len(bars)-1].Label = "more"
	return bars
}
