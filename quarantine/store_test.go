package quarantine

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/skillcdr/skillcdr/sign"
	"github.com/skillcdr/skillcdr/skill"
)

func openStore(t *testing.T, state string) *Store {
	s, err := Open(state)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

// hold stores a held skill with that text.
func hold(t *testing.T, s *Store, text string) *skill.Bundle {
	b := skill.NewBundle("notes", []skill.File{{Path: "SKILL.md", Data: []byte(text)}, {Path: "run", Executable: true}},
		[]skill.Omission{{Path: "link", Cause: skill.OutsideLink}})
	check(t, s.Put(b))
	check(t, s.Decide(&Case{Status: Waiting, Result: &skill.Result{Name: "notes", Digest: b.Digest(), Verdict: skill.Held}}))
	return b
}

func TestEntriesShowTampering(t *testing.T) {
	for statement, want := range map[string]ChainError{
		`UPDATE entries SET body = replace(body, 'held', 'cleared') WHERE seq = 2`: {2, "has been changed"},
		`DELETE FROM entries WHERE seq = 1`:                                        {1, "is missing"},
		`DELETE FROM entries WHERE seq = 3`:                                        {3, "is missing"},
	} {
		s := openStore(t, filepath.Join(t.TempDir(), "odd #name%41"))
		for i := range 3 {
			hold(t, s, fmt.Sprint(i))
		}
		if _, err := s.db.Exec(statement); err == nil {
			t.Errorf("the ledger allows %s", statement)
		}
		_, err := s.db.Exec(`DROP TRIGGER entries_stay; DROP TRIGGER entries_stand; ` + statement)
		check(t, err)
		for range 2 { // a later entry must not mend the chain
			for _, err = range s.Entries() {
			}
			if got, ok := errors.AsType[*ChainError](err); !ok || *got != want {
				t.Errorf("%s: got %v, want %v", statement, err, &want)
			}
			hold(t, s, "more")
		}
	}
}

func TestNewerFormatsAreRefused(t *testing.T) {
	state := t.TempDir()
	_, err := openStore(t, state).db.Exec(`PRAGMA user_version = 2`)
	check(t, err)
	_, ledgerErr := Open(state)
	_, packErr := Unpack("", []byte(`{"skillcdr_bundle":2,"files":"elsewhere"}`))
	for _, err := range []error{ledgerErr, packErr} {
		if !strings.Contains(fmt.Sprint(err), "needs a newer skillcdr") {
			t.Errorf("got %v", err)
		}
	}
}

func TestGetChecksThePayload(t *testing.T) {
	s := openStore(t, t.TempDir())
	input := hold(t, s, "before").Digest()
	if b, err := s.Get(input, "notes"); err != nil || b.Digest() != input {
		t.Fatal(err)
	}
	data, err := os.ReadFile(s.payload(input))
	check(t, err)
	for _, damaged := range [][]byte{bytes.Replace(data, []byte("before"), []byte("after!"), 1), data[:len(data)-1], nil} {
		check(t, os.WriteFile(s.payload(input), damaged, 0o600))
		if _, err := s.Get(input, "notes"); err == nil {
			t.Errorf("Get accepts %q", damaged)
		}
		hold(t, s, "before")
		if _, err := s.Get(input, "notes"); err != nil {
			t.Errorf("Put does not mend %q: %v", damaged, err)
		}
	}
}

func TestCollectKeepsDeliveriesAndReceipts(t *testing.T) {
	s := openStore(t, t.TempDir())
	live, held := hold(t, s, "live").Digest(), hold(t, s, "held").Digest()
	check(t, s.Settle(&Delivery{Clearance: &sign.Clearance{Input: live}}, nil))
	for age, want := range []int{1, 0} {
		if n, _, err := s.Collect(time.Now().Add(time.Duration(age)*time.Hour), ""); n != want || err != nil {
			t.Errorf("collected %d, %v; want %d", n, err, want)
		}
	}
	if _, err := s.Get(live, ""); err != nil {
		t.Error(err)
	}
	if _, err := s.Get(held, ""); !errors.Is(err, ErrNoPayload) {
		t.Errorf("the held payload gave %v", err)
	}
	if c, err := s.Find(string(held[:MinPrefix])); err != nil || c.Status != Collected {
		t.Errorf("its case is %+v, %v", c, err)
	}
}

func FuzzUnpack(f *testing.F) {
	var packed bytes.Buffer
	check(f, Pack(&packed, skill.NewBundle("", []skill.File{{Path: "a", Data: []byte("1")}, {Path: "b"}}, nil)))
	f.Add(packed.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		b, err := Unpack("", data)
		if err != nil {
			return
		}
		var packed bytes.Buffer
		check(t, Pack(&packed, b))
		if again, err := Unpack("", packed.Bytes()); err != nil || again.Digest() != b.Digest() {
			t.Errorf("packing again gave %q, %v", packed.Bytes(), err)
		}
	})
}
