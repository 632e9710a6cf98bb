package report

import (
	"bufio"
	"io"
	"slices"

	"github.com/skillcdr/skillcdr/skill"
)

// WriteUpgrade writes, as [Text] or [JSON], the capabilities that one version
// of a skill gains and loses against another, and then the verdict on it.
func WriteUpgrade(w io.Writer, format Format, before, after *skill.Result, o Options) error {
	gained, lost := without(after.Capabilities, before.Capabilities), without(before.Capabilities, after.Capabilities)
	if format == JSON {
		return WriteJSON(w, fields{"version": jsonVersion, "gained": gained, "lost": lost, "old": newObject(before, o), "new": newObject(after, o)})
	}
	t := textWriter{printer{bufio.NewWriter(w), o.Color}, o}
	for _, c := range Capabilities(skill.Capabilities{}) {
		for _, value := range gained[c.Name] {
			t.linef("%s", t.paint(yellow, "+ "+c.Name+" "+Clip(value, maxMessage)))
		}
		for _, value := range lost[c.Name] {
			t.linef("%s", t.paint(faint, "- "+c.Name+" "+Clip(value, maxMessage)))
		}
	}
	switch {
	case before.Incomplete || after.Incomplete:
		t.linef("A version was not read in full, so its capabilities are not all known.")
	case len(gained)+len(lost) == 0:
		t.linef("No capability has changed.")
	}
	t.linef("")
	t.verdict(after)
	return t.w.Flush()
}

// without returns the capabilities of a that b lacks, by kind.
func without(a, b skill.Capabilities) map[string][]string {
	extra, others := map[string][]string{}, Capabilities(b)
	for i, c := range Capabilities(a) {
		known := slices.Sorted(slices.Values(others[i].Values))
		for _, value := range c.Values {
			if _, found := slices.BinarySearch(known, value); !found {
				extra[c.Name] = append(extra[c.Name], value)
			}
		}
	}
	return extra
}
