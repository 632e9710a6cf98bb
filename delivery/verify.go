package delivery

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/skillcdr/skillcdr/sign"
	"github.com/skillcdr/skillcdr/skill"
)

// ErrEmpty means that a folder is neither a skill nor a volume.
var ErrEmpty = errors.New("no skill found")

// A Verifier checks delivered skills. It is safe for concurrent use.
type Verifier struct {
	Keys []*sign.PublicKey
	// Memory, if set, is a folder for the newest revocation lists seen, such as
	// [MemoryDir]. Without it a volume that was rolled back whole still verifies.
	Memory string
	// IssuedAfter refuses older clearances.
	IssuedAfter time.Time
	// NoApproved refuses skills that were held, and then approved by an operator.
	NoApproved bool
	// Sweep deletes caches, such as __pycache__, from a skill that has no other
	// fault. It is for callers that are about to let an agent use the skill.
	Sweep bool
}

// An Outcome is the verification of one skill, or of something that lies among skills.
type Outcome struct {
	Path      string
	Clearance *sign.Clearance // nil unless it verified
	Faults    Faults
}

// Skill verifies the one skill in dir, and returns its clearance or [Faults].
// dir may be a link. The skill need not lie on a volume; if it does, that
// volume's revocation list counts.
func (v *Verifier) Skill(dir string) (*sign.Clearance, error) { return v.SkillAs(dir, "") }

// SkillAs is like [Verifier.Skill] for a folder that is about to be installed
// under another name. An empty name stands for the folder's own.
func (v *Verifier) SkillAs(dir, name string) (*sign.Clearance, error) {
	o := v.single(dir, name)
	if o.Faults != nil {
		return nil, o.Faults
	}
	return o.Clearance, nil
}

// Verify verifies one skill, or a whole volume with all that lies on it, in
// order of path. The error is not about a skill: dir cannot be read, or is
// [ErrEmpty]. A volume that holds only a revocation list gives no outcome.
func (v *Verifier) Verify(dir string) ([]Outcome, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, &fs.PathError{Op: "verify", Path: dir, Err: ErrEmpty}
	}
	if slices.ContainsFunc(entries, marksSkill) {
		return []Outcome{v.single(dir, "")}, nil
	}

	lists := &lists{Verifier: v, volumes: []string{dir}, required: true}
	found := make([][]Outcome, len(entries))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, e := range entries {
		group.Go(func() error {
			found[i] = v.entry(dir, e, lists)
			return nil
		})
	}
	err = group.Wait()
	return slices.Concat(found...), err
}

func (v *Verifier) single(dir, name string) Outcome {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return Outcome{Path: dir, Faults: fail(Unreadable, "%v", err)}
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return Outcome{Path: dir, Faults: fail(Unreadable, "%v", err)}
	}
	volumes := slices.Compact([]string{volumeOf(absolute), volumeOf(resolved)})
	o := v.skill(resolved, cmp.Or(name, filepath.Base(absolute)), &lists{Verifier: v, volumes: volumes})
	o.Path = dir
	return o
}

// entry verifies one child of a volume.
func (v *Verifier) entry(volume string, e fs.DirEntry, lists *lists) []Outcome {
	name := filepath.Join(volume, e.Name())
	issuer, isList := listIssuer(e.Name())
	switch {
	case e.Type().IsRegular() && isList:
		// A list that no trusted key has signed concerns only that issuer's skills.
		if _, faults := lists.of(issuer); faults != nil && faults[0].Cause != WrongKey {
			return []Outcome{{Path: name, Faults: faults}}
		}
		return nil
	case e.Type().IsRegular() && e.Name() == ".DS_Store":
		return nil
	case e.IsDir() && (strings.HasPrefix(e.Name(), workPrefix) || e.Name() == "lost+found"):
		return v.leftovers(name, lists)
	case e.IsDir() && skill.Digest(e.Name()).Valid():
		if inner, err := os.ReadDir(name); err == nil && !slices.ContainsFunc(inner, marksSkill) {
			return v.digestFolder(name, inner, lists)
		}
	}
	return []Outcome{v.skill(name, e.Name(), lists)}
}

func (v *Verifier) digestFolder(dir string, entries []fs.DirEntry, lists *lists) []Outcome {
	outcomes := make([]Outcome, len(entries))
	for i, e := range entries {
		o := v.skill(filepath.Join(dir, e.Name()), e.Name(), lists)
		if o.Faults == nil && string(o.Clearance.Input) != filepath.Base(dir) {
			o = Outcome{Path: o.Path, Faults: fail(RenamedFolder, "it belongs under %s", o.Clearance.Input)}
		}
		outcomes[i] = o
	}
	return outcomes
}

// leftovers checks the folder of a delivery that is under way or was killed.
// Some hosts search dot folders, so whatever they would load from it must be a
// part of a cleared skill.
func (v *Verifier) leftovers(work string, lists *lists) (failed []Outcome) {
	_ = filepath.WalkDir(work, func(name string, e fs.DirEntry, err error) error { // what cannot be read here, no agent can
		if err != nil || e.IsDir() || e.Type().IsRegular() && !skill.IsManifest(e.Name()) {
			return nil
		}
		from, _ := filepath.Rel(work, name) // name lies within work
		top, _, _ := strings.Cut(from, string(filepath.Separator))
		o := v.skill(filepath.Join(work, top), "", lists)
		o.Faults = slices.DeleteFunc(o.Faults, func(f Fault) bool { return f.Cause == Missing || f.Cause == Cache })
		if _, err := os.Lstat(name); len(o.Faults) > 0 && err == nil {
			failed = append(failed, o)
			return fs.SkipAll
		}
		return nil
	})
	return failed
}

// skill verifies the folder dir, which hosts know as name.
func (v *Verifier) skill(dir, name string, lists *lists) Outcome {
	const attempts = 3 // an update may take the folder's place while it is being read
	for attempt := 1; ; attempt++ {
		before, err := os.Lstat(dir)
		switch {
		case err != nil:
			return Outcome{Path: dir, Faults: fail(Unreadable, "%v", err)}
		case before.Mode()&fs.ModeSymlink != 0:
			return Outcome{Path: dir, Faults: fail(Link, "a link is in the place of a skill")}
		case !before.IsDir():
			return Outcome{Path: dir, Faults: fail(Added, "it belongs to no skill")}
		}
		c, faults := v.check(dir, name, lists)
		if len(faults) == 0 {
			return Outcome{Path: dir, Clearance: c}
		}
		if after, err := os.Lstat(dir); err != nil || os.SameFile(before, after) || attempt == attempts {
			return Outcome{Path: dir, Faults: faults}
		}
	}
}

func (v *Verifier) check(dir, name string, lists *lists) (*sign.Clearance, Faults) {
	root, err := openFolder(dir)
	if err != nil {
		return nil, fail(Unreadable, "%v", err)
	}
	defer closeQuietly(root)

	data, err := readSigned(root, ClearanceFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fail(NoClearance, "the folder has no signed report, %s", ClearanceFile)
	} else if err != nil {
		return nil, fail(BadClearance, "%v", err)
	}
	c, err := sign.OpenClearance(data, v.Keys)
	if err != nil {
		return nil, signatureFault(err)
	}
	if faults := lists.check(c); faults != nil {
		return nil, faults
	}
	switch {
	case name != "" && name != c.Name:
		return nil, fail(RenamedFolder, "it was cleared as %q", c.Name)
	case c.Issued.Before(v.IssuedAfter):
		return nil, fail(TooOld, "it was issued at %s", c.Issued.Format(time.RFC3339))
	case v.NoApproved && c.Approval != nil:
		return nil, fail(Approved, "%q released it from quarantine", c.Approval.By)
	}

	faults := compare(root, Contents{c.Files, c.State}).faults
	if v.Sweep && !slices.ContainsFunc(faults, func(f Fault) bool { return f.Cause != Cache }) {
		faults = slices.DeleteFunc(faults, func(f Fault) bool { return root.RemoveAll(f.File) == nil })
	}
	return c, faults
}

func marksSkill(e fs.DirEntry) bool { return e.Name() == ClearanceFile || skill.IsManifest(e.Name()) }

// volumeOf returns the volume that a skill's folder would lie on.
func volumeOf(dir string) string {
	if parent := filepath.Dir(dir); !skill.Digest(filepath.Base(parent)).Valid() {
		return parent
	}
	return filepath.Dir(filepath.Dir(dir))
}
