package prose

import "testing"

func TestGrammarLoads(t *testing.T) {
	if _, err := loadGrammar(); err != nil {
		t.Fatal(err)
	}
	if n := len(latinLexicon().concepts); n > len(set{})*64 {
		t.Errorf("%d concepts do not fit in a set", n)
	}
}
