package report

import "bufio"

// A gitlabWriter writes a Code Quality report, which merge requests show.
type gitlabWriter struct {
	w *bufio.Writer
	alerts
}

func (g *gitlabWriter) end(Summary) error {
	issues := []fields{}
	for _, a := range g.worst(maxAlerts) {
		issues = append(issues, fields{
			"description": a.withFix(),
			"check_name":  a.Rule,
			"fingerprint": a.fingerprint,
			"severity":    [...]string{"info", "info", "minor", "major", "critical", "blocker"}[a.Severity],
			"location":    fields{"path": a.File, "lines": fields{"begin": a.Line}},
		})
	}
	return WriteJSON(g.w, issues)
}
