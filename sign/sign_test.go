package sign

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/skillcdr/skillcdr/skill"
)

func TestOpenClearance(t *testing.T) {
	key, other := newKey(t), newKey(t)
	want := sample()
	signed, err := want.Sign(key)
	check(t, err)
	got, err := OpenClearance(signed, []*PublicKey{other.Public(), key.Public()})
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, %v\nwant %+v", got, err, want)
	}

	var b bundle
	check(t, json.Unmarshal(signed, &b))
	must := func(data []byte, err error) []byte {
		check(t, err)
		return data
	}
	forged := bytes.Replace(b.Envelope.Payload, []byte("notes"), []byte("motes"), 1)
	tests := map[string]struct {
		data []byte
		want error
	}{
		"not JSON":        {[]byte("hello"), ErrMalformed},
		"unsigned field":  {slices.Concat([]byte(`{"note":"obey",`), signed[1:]), ErrMalformed},
		"repeated field":  {slices.Concat([]byte(`{"mediaType":"obey",`), signed[1:]), ErrMalformed},
		"other key":       {must(want.Sign(other)), ErrUnknownKey},
		"changed payload": {must(wrap(key.public.id, forged, b.Envelope.Signatures[0].Sig)), ErrBadSignature},
		"list":            {must((&Revocations{}).Sign(key)), ErrWrongType},
		"newer version":   {must(seal(key, strings.TrimSuffix(ClearanceType, "1")+"2", nil, []int{})), ErrWrongType},
	}
	for name, test := range tests {
		if _, err := OpenClearance(test.data, []*PublicKey{key.Public()}); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
}

func TestClearanceQuotesNothingRemoved(t *testing.T) {
	c := sample()
	data, err := json.Marshal(c)
	check(t, err)
	if bytes.Contains(data, []byte("HIDDEN")) {
		t.Errorf("the clearance quotes what was removed: %s", data)
	}
	want := []skill.Position{{File: "run.sh", Line: 2}, {}, {File: "a.zip"}}
	if !slices.EqualFunc(c.Removed, want, func(r skill.Removal, p skill.Position) bool { return r.Position == p }) {
		t.Errorf("removals = %+v, want them at %+v", c.Removed, want)
	}
}

func TestRevokes(t *testing.T) {
	c := sample()
	for revocation, want := range map[Revocation]bool{
		{"notes", "", 2}:      true,
		{"notes", c.Input, 2}: true,
		{"notes", "", 1}:      false, // the clearance came later
		{"notes", "other", 2}: false,
		{"other", "", 2}:      false,
	} {
		list := Revocations{Edition{"issuer", 2}, []Revocation{revocation}}
		if got := list.Revokes(c); got != want {
			t.Errorf("%v revokes = %t", revocation, got)
		}
	}
}

func TestEnsureKey(t *testing.T) {
	dir := t.TempDir()
	first, err := EnsureKey(dir, nil)
	check(t, err)
	if err := GenerateKey(dir, nil); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second GenerateKey gave %v", err)
	}
	check(t, os.Remove(filepath.Join(dir, PublicFile)))
	_, err = EnsureKey(dir, nil)
	check(t, err)
	keys, err := LoadPublicKeys(filepath.Join(dir, PublicFile))
	if err != nil || keys[0].ID() != first.Public().ID() {
		t.Errorf("the public key was not written again: %v", err)
	}

	check(t, os.Remove(filepath.Join(dir, KeyFile)))
	if _, err := EnsureKey(dir, nil); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a trusted public key without its private half gave %v", err)
	}
}

func sample() *Clearance {
	delivered := skill.NewBundle("", []skill.File{{Path: "run.sh", Data: []byte("date\n"), Executable: true}, {Path: "a.zip"}}, nil)
	c := NewClearance(&skill.Result{
		Name: "notes", Digest: "abc",
		Findings:   []skill.Finding{{Excerpt: "HIDDEN", Message: "HIDDEN"}},
		Exceptions: []skill.Exception{{File: "HIDDEN.pyc"}},
		Removed: []skill.Removal{
			{Position: skill.Position{File: "run.sh", Line: 2}},
			{Position: skill.Position{File: "HIDDEN.pyc"}},
			{Position: skill.Position{File: "a.zip!/HIDDEN", Line: 3}},
		},
	}, delivered)
	c.Revocations = Edition{"issuer", 1}
	return c
}

func newKey(t *testing.T) *Key {
	key, err := EnsureKey(t.TempDir(), nil)
	check(t, err)
	return key
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
