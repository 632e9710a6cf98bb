package report

import "strings"

// A githubWriter writes workflow commands that annotate a pull request, worst
// first, because a step shows only its first few.
type githubWriter struct {
	printer
	alerts
}

func (g *githubWriter) end(s Summary) error {
	data := strings.NewReplacer("%", "%25")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	for _, a := range g.worst(maxAlerts) {
		level := [...]string{"notice", "notice", "warning", "warning", "error", "error"}[a.Severity]
		g.linef("::%s file=%s,line=%d,title=%s::%s", level,
			property.Replace(Escape(a.File)), a.Line, property.Replace(Escape(a.Rule)), data.Replace(Escape(a.withFix())))
	}
	g.linef("%s", g.summary(s))
	return nil
}
