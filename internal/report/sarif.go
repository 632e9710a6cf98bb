package report

import (
	"bufio"
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/patterns"
	"github.com/skillcdr/skillcdr/skill"
)

// The tighter of GitHub's and GitLab's limits on a SARIF file.
const (
	maxSARIFResultBytes = 9_000_000 // of 10 MB; the rules take the rest
	maxSARIFText        = 1024
	maxSARIFTags        = 10
)

// fields is a JSON object, whose keys are written in order.
type fields = map[string]any

// A sarifWriter writes SARIF 2.1.0. It leaves out excepted findings, since
// GitHub would show a suppressed result as an open alert.
type sarifWriter struct {
	w *bufio.Writer
	alerts
}

func (s *sarifWriter) end(summary Summary) error {
	catalogue, err := patterns.Load(nil)
	if err != nil {
		return err
	}
	rules, results := []fields{}, []fields{}
	index, size := map[string]int{}, 0
	for i, a := range s.worst(maxAlerts) {
		if _, ok := index[a.Rule]; !ok {
			index[a.Rule] = len(rules)
			rules = append(rules, sarifRule(a, catalogue))
		}
		result := sarifResult(a, index[a.Rule])
		data, err := marshal(result)
		if err != nil {
			return err
		}
		if size += len(data); size > maxSARIFResultBytes {
			s.worst(i)
			break
		}
		results = append(results, result)
	}

	invocation := fields{"executionSuccessful": summary.Error == ""}
	if s.dropped > 0 {
		text := "The report is at its size limit, and leaves out " + count(s.dropped, "lesser finding") + "."
		invocation["toolExecutionNotifications"] = []fields{{"level": "warning", "message": sarifMessage(text)}}
	}
	return WriteJSON(s.w, fields{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []fields{{
			"tool":        fields{"driver": fields{"name": "skillcdr", "version": s.Version, "rules": rules}},
			"invocations": []fields{invocation},
			"results":     results,
			"properties":  fields{"summary": summary},
		}},
	})
}

// sarifRule describes the rule of a, which is the worst alert of that rule.
func sarifRule(a alert, catalogue *patterns.Catalogue) fields {
	title := strings.ReplaceAll(a.Rule, "-", " ")
	rule, ok := catalogue.Rule(a.Rule)
	if !ok { // the operator's own, or needs-rebuild
		rule = &skill.Rule{Reason: title, Fix: a.Fix, Attack: a.Techniques}
	}
	tags := []string{"security", string(a.Category)}
	for _, id := range slices.Concat(rule.Attack, rule.Atlas, rule.OWASP) {
		if len(tags) < maxSARIFTags && !slices.Contains(tags, id) {
			tags = append(tags, id)
		}
	}
	properties := fields{"tags": tags}
	if a.Severity > skill.Note {
		properties["security-severity"] = [...]string{"2.0", "5.0", "8.0", "9.5"}[a.Severity-skill.Low]
	}
	return fields{
		"id":                   a.Rule,
		"shortDescription":     sarifMessage(title),
		"fullDescription":      sarifMessage(rule.Reason),
		"help":                 sarifMessage(cmp.Or(rule.Fix, rule.Reason)),
		"defaultConfiguration": fields{"level": sarifLevel(a.Severity)},
		"properties":           properties,
	}
}

func sarifResult(a alert, ruleIndex int) fields {
	result := fields{
		"ruleId":              a.Rule,
		"ruleIndex":           ruleIndex,
		"level":               sarifLevel(a.Severity),
		"message":             sarifMessage(a.text),
		"locations":           []fields{sarifLocation(a.Position)},
		"partialFingerprints": fields{"primaryLocationLineHash": a.fingerprint},
	}
	var steps []fields
	for _, step := range a.Chain {
		location := sarifLocation(step.Position)
		location["message"] = sarifMessage(defang(Clip(step.Action, maxExcerpt)))
		steps = append(steps, fields{"location": location})
	}
	if steps != nil {
		result["codeFlows"] = []fields{{"threadFlows": []fields{{"locations": steps}}}}
	}
	return result
}

func sarifLocation(p skill.Position) fields {
	return fields{"physicalLocation": fields{
		"artifactLocation": fields{"uri": (&url.URL{Path: p.File}).String()},
		"region":           fields{"startLine": p.Line},
	}}
}

// sarifMessage escapes the brackets with which SARIF embeds links in plain
// text, and the braces with which it marks arguments.
func sarifMessage(text string) fields {
	var out []rune
	for _, r := range text {
		if len(out) > maxSARIFText-3 {
			out = append(out, '…')
			break
		}
		switch r {
		case '\\', '[', ']':
			out = append(out, '\\')
		case '{', '}':
			out = append(out, r)
		}
		out = append(out, r)
	}
	return fields{"text": string(out)}
}

func sarifLevel(s skill.Severity) string {
	return [...]string{"note", "note", "warning", "warning", "error", "error"}[s]
}
