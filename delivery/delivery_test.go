package delivery

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/skillcdr/skillcdr/sign"
	"github.com/skillcdr/skillcdr/skill"
)

// A fixture is a volume with the skill "notes" on it.
type fixture struct {
	testing.TB
	Volume
	Verifier
	key  *sign.Key
	list sign.Revocations
}

func newFixture(t testing.TB) *fixture {
	if runtime.GOOS == "windows" {
		t.Skip("needs links and run bits")
	}
	f := &fixture{TB: t, Volume: Volume{t.TempDir(), "issuer"}}
	var err error
	f.key, err = sign.EnsureKey(t.TempDir(), nil)
	f.check(err)
	f.Keys, f.list.Issuer = []*sign.PublicKey{f.key.Public()}, f.Issuer
	f.publish()
	f.deliver(ByName, "notes", notes("1"))
	return f
}

func notes(version string) *skill.Bundle {
	return skill.NewBundle("", []skill.File{
		{Path: "SKILL.md", Data: []byte("Version " + version)},
		{Path: "bin/run", Data: []byte("date"), Executable: true},
	}, nil)
}

func (f *fixture) sign(name string, b *skill.Bundle) (*sign.Clearance, []byte) {
	c := sign.NewClearance(&skill.Result{Name: name, Digest: b.Digest()}, b)
	c.Revocations, c.Issued = f.list.Edition, time.Now()
	signed, err := c.Sign(f.key)
	f.check(err)
	return c, signed
}

func (f *fixture) deliver(layout Layout, name string, b *skill.Bundle) string {
	_, signed := f.sign(name, b)
	f.check(f.Deliver(layout.Folder(name, b.Digest()), b, signed, Contents{}))
	return layout.Folder(name, b.Digest())
}

func (f *fixture) publish() []byte {
	signed, err := f.list.Sign(f.key)
	f.check(errors.Join(err, f.Publish(signed)))
	return signed
}

func (f *fixture) revoke(name string) {
	f.list.Sequence++
	f.list.Revoked = append(f.list.Revoked, sign.Revocation{Name: name, Sequence: f.list.Sequence})
	f.publish()
}

func (f *fixture) write(name, text string) {
	f.check(os.MkdirAll(filepath.Dir(f.Path(name)), 0o755))
	f.check(os.WriteFile(f.Path(name), []byte(text), 0o644))
}

func (f *fixture) move(from, to string) { f.check(os.Rename(f.Path(from), f.Path(to))) }

func (f *fixture) causes() []Cause {
	outcomes, err := f.Verify(f.Dir)
	f.check(err)
	var causes []Cause
	for _, o := range outcomes {
		if (o.Clearance == nil) == (o.Faults == nil) {
			f.Errorf("%s has clearance %v and faults %v", o.Path, o.Clearance, o.Faults)
		}
		for _, fault := range o.Faults {
			causes = append(causes, fault.Cause)
		}
	}
	return slices.Compact(causes)
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func TestVerify(t *testing.T) {
	tests := map[string]struct {
		change func(*fixture)
		want   Cause
	}{
		"untouched":     {func(*fixture) {}, ""},
		"updated":       {func(f *fixture) { f.deliver(ByName, "notes", notes("2")) }, ""},
		"changed":       {func(f *fixture) { f.write("notes/SKILL.md", "Version 2") }, Changed},
		"added":         {func(f *fixture) { f.write("notes/bin/.x", "") }, Added},
		"added folder":  {func(f *fixture) { f.write("notes/node_modules/x/index.js", "") }, Added},
		"missing":       {func(f *fixture) { f.check(os.RemoveAll(f.Path("notes/bin"))) }, Missing},
		"renamed":       {func(f *fixture) { f.move("notes/bin/run", "notes/walk") }, Renamed},
		"run bit":       {func(f *fixture) { f.check(os.Chmod(f.Path("notes/bin/run"), 0o644)) }, RunBit},
		"link in skill": {func(f *fixture) { f.check(os.Symlink("SKILL.md", f.Path("notes/x"))) }, Link},
		"link to skill": {func(f *fixture) { f.check(os.Symlink("notes", f.Path("x"))) }, Link},
		"folder":        {func(f *fixture) { f.move("notes", "deploy") }, RenamedFolder},
		"side-loaded":   {func(f *fixture) { f.write(".x/SKILL.md", "") }, NoClearance},
		"loose file":    {func(f *fixture) { f.write("x.md", "") }, Added},
		"wrong key":     {func(f *fixture) { f.Keys = nil }, WrongKey},
		"wrong type":    {func(f *fixture) { f.write("notes/"+ClearanceFile, string(f.publish())) }, WrongType},
		"too old":       {func(f *fixture) { f.IssuedAfter = time.Now().Add(time.Hour) }, TooOld},
		"other digest": {func(f *fixture) {
			f.move(filepath.Dir(f.deliver(ByDigest, "notes", notes("2"))), strings.Repeat("0", 64))
		}, RenamedFolder},

		"cache":       {func(f *fixture) { f.write("notes/bin/__pycache__/x.pyc", "") }, Cache},
		"cache swept": {func(f *fixture) { f.write("notes/bin/__pycache__/x.pyc", ""); f.Sweep = true }, ""},
		"not a cache": {func(f *fixture) { f.write("notes/__pycache__/diary", ""); f.Sweep = true }, Added},

		"revoked":       {func(f *fixture) { f.revoke("notes") }, Revoked},
		"cleared again": {func(f *fixture) { f.revoke("notes"); f.deliver(ByName, "notes", notes("2")) }, ""},
		"no list":       {func(f *fixture) { f.check(os.Remove(listPath(f.Dir, f.Issuer))) }, NoList},
		"damaged list":  {func(f *fixture) { f.write(listPath("", f.Issuer), "{}") }, BadList},
		"list behind a clearance": {func(f *fixture) {
			f.list.Sequence++
			f.deliver(ByName, "notes", notes("2"))
		}, OldList},
		"list behind the memory": {func(f *fixture) {
			old := f.publish()
			f.revoke("other")
			f.Memory = f.TempDir()
			f.causes()
			f.check(f.Publish(old))
		}, OldList},

		"killed while staging":  {func(f *fixture) { f.write(workPrefix+"issuer/new/bin/run", "da") }, ""},
		"killed while retiring": {func(f *fixture) { f.write(workPrefix+"x/partial", ""); f.move("notes", workPrefix+"x/old") }, ""},
		"hidden as a leftover":  {func(f *fixture) { f.write(workPrefix+"issuer/new/a/SKILL.md", "") }, NoClearance},
		"changed as a leftover": {func(f *fixture) {
			f.write("notes/bin/run", "id")
			f.write(workPrefix+"x/partial", "")
			f.move("notes", workPrefix+"x/old")
		}, Changed},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			test.change(f)
			if got := fmt.Sprint(f.causes()); got != "["+string(test.want)+"]" {
				t.Errorf("causes = %s, want [%s]", got, test.want)
			}
		})
	}
}

func TestSkillOffTheVolume(t *testing.T) {
	f := newFixture(t)
	copied := filepath.Join(t.TempDir(), "notes")
	f.check(os.CopyFS(copied, os.DirFS(f.Path("notes"))))
	f.revoke("notes")
	f.Memory = t.TempDir()

	if c, err := f.Skill(copied); err != nil || c.Name != "notes" {
		t.Errorf("before the list is known: %v", err)
	}
	for _, dir := range []string{f.Path("notes"), copied} {
		_, err := f.Skill(dir)
		if faults, ok := errors.AsType[Faults](err); !ok || faults[0].Cause != Revoked {
			t.Errorf("%s: got %v, want it revoked", dir, err)
		}
	}
}

func TestDeliverFollowsNoLink(t *testing.T) {
	f := newFixture(t)
	victim, b := t.TempDir(), notes("2")
	f.check(os.WriteFile(filepath.Join(victim, "SKILL.md"), nil, 0o600))
	f.check(os.Remove(listPath(f.Dir, f.Issuer)))
	for _, name := range []string{"planted", workPrefix + f.Issuer, listPath("", f.Issuer), string(b.Digest())} {
		f.check(os.Symlink(victim, f.Path(name)))
	}

	f.deliver(ByName, "planted", b)
	f.publish()
	if err := f.Deliver(ByDigest.Folder("notes", b.Digest()), b, nil, Contents{}); !errors.Is(err, errNotFolder) {
		t.Errorf("delivering under a link gave %v", err)
	}
	if entries, _ := os.ReadDir(victim); len(entries) != 1 {
		t.Errorf("the links' target now holds %v", entries)
	}
	if _, err := f.Skill(f.Path("planted")); err != nil {
		t.Error(err)
	}
}

func TestVolumeThatCannotBeListed(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root can list anything")
	}
	f := newFixture(t)
	f.check(errors.Join(os.Chmod(f.Dir, 0o300), os.Chmod(f.Path("notes/bin"), 0o500)))
	f.deliver(ByName, "notes", notes("2"))
	f.check(f.Withdraw(f.deliver(ByDigest, "notes", notes("3"))))
	f.publish()
	f.check(os.Chmod(f.Dir, 0o700))
	if entries, _ := os.ReadDir(f.Dir); len(entries) != 2 || f.causes() != nil {
		t.Errorf("the volume holds %v, with faults %v", entries, f.causes())
	}
}

func TestSalvage(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"SKILL.md", "state/a.json", "bin/__pycache__/x.pyc"} {
		f.write("notes/"+name, "mine")
	}
	c, _ := f.sign("notes", notes("1"))
	keep := filepath.Join(t.TempDir(), "kept")
	if kept, err := f.Salvage("notes", Contents{Files: c.Files}, keep); !kept || err != nil {
		t.Fatalf("Salvage = %t, %v", kept, err)
	}
	var got []string
	f.check(fs.WalkDir(os.DirFS(keep), ".", func(name string, _ fs.DirEntry, err error) error {
		got = append(got, name)
		return err
	}))
	if want := []string{".", "SKILL.md", "state", "state/a.json"}; !slices.Equal(got, want) {
		t.Errorf("kept %q, want %q", got, want)
	}
}

func TestCheckBundle(t *testing.T) {
	for _, name := range []string{"../x", "a//b", "Clearance.sigstore.json", ClearanceFile + "/x"} {
		if CheckBundle(skill.NewBundle("", []skill.File{{Path: name}}, nil)) == nil {
			t.Errorf("%q may be delivered", name)
		}
	}
	if err := CheckBundle(notes("1")); err != nil {
		t.Error(err)
	}
}

// BenchmarkVerifyVolume verifies 1,000 skills of six files and 48 kB each.
func BenchmarkVerifyVolume(b *testing.B) {
	f := newFixture(b)
	var files []skill.File
	for _, name := range []string{"SKILL.md", "LICENSE", "docs/a.md", "docs/b.md", "bin/a", "bin/b"} {
		files = append(files, skill.File{Path: name, Data: make([]byte, 8000)})
	}
	bundle := skill.NewBundle("", files, nil)
	for i := range 1000 {
		f.deliver(ByName, fmt.Sprint("skill-", i), bundle)
	}
	b.SetBytes(1000 * bundle.Size())
	for b.Loop() {
		if causes := f.causes(); causes != nil {
			b.Fatal(causes)
		}
	}
}
