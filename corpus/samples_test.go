package corpus

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/policy"
)

// The project's samples include some that the rules get wrong, which keeps the
// benchmark honest. testdata/misjudged.txt names them, and no other may join them.
func TestOwnSamples(t *testing.T) {
	listed, err := os.ReadFile("testdata/misjudged.txt")
	if err != nil {
		t.Fatal(err)
	}
	samples, err := Own()
	if err != nil {
		t.Fatal(err)
	}
	pipeline, err := skillcdr.New(policy.Default())
	if err != nil {
		t.Fatal(err)
	}
	report, err := Bench{Pipeline: pipeline, Jobs: 2}.Run(t.Context(), samples)
	if err != nil {
		t.Fatal(err)
	}
	misjudged := strings.Fields(string(listed))
	for _, o := range report.Outcomes {
		switch wrong := o.Stopped() != (o.Label == Malicious); {
		case wrong && !slices.Contains(misjudged, o.ID):
			t.Errorf("%s is %s and was %s, with %v", o.ID, o.Label, o.Verdict, o.Rules)
		case !wrong && slices.Contains(misjudged, o.ID):
			t.Errorf("%s is now judged right: take it off the list", o.ID)
		}
	}
}
