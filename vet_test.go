package skillcdr

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/skillcdr/skillcdr/delivery"
	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/sign"
	"github.com/skillcdr/skillcdr/skill"
)

// A bench is a Vetter whose verdicts follow from the words of a skill, so that
// these tests do not depend on the catalogue.
type bench struct {
	*Vetter
	t        testing.TB
	out      string
	examined atomic.Int64
	hold     string // one more word that holds a skill
}

func newBench(t testing.TB, state string) *bench {
	b := &bench{t: t, out: filepath.Join(state, "deliveries")}
	p, err := New(policy.Default())
	b.check(err)
	key, err := sign.EnsureKey(state, nil)
	b.check(err)
	b.Vetter, err = NewVetter(p, Config{State: state, Key: key, Operator: "operator", Examine: b.examineWords})
	b.check(err)
	t.Cleanup(func() { b.check(b.Close()) })
	return b
}

func (b *bench) examineWords(_ context.Context, input *skill.Bundle, c Circumstances) *skill.Result {
	b.examined.Add(1)
	r := &skill.Result{Name: input.Folder(), Digest: input.Digest(), Verdict: skill.Cleared, Rebuilt: input}
	for word := range strings.FieldsSeq(string(input.Files()[0].Data)) {
		switch word {
		case "sends":
			if r.Capabilities.SendsTo = []string{"example.com"}; c.Previous == nil || c.Previous.SendsTo != nil {
				continue
			}
		case "binary":
			r.Unrebuilt, r.Rebuilt = []string{"tool"}, skill.NewBundle("", input.Files()[:1], nil)
		case "huge":
			r.Incomplete, r.Rebuilt = true, nil
		case "harmful":
			r.Verdict = skill.Rejected
			return r
		case "risky", b.hold:
		default:
			continue
		}
		r.Verdict, r.Findings = skill.Held, append(r.Findings, skill.Finding{Rule: word, Severity: skill.High})
	}
	return r
}

func wordSkill(name, words string) *skill.Bundle {
	return skill.NewBundle(name, []skill.File{{Path: "SKILL.md", Data: []byte(words)}, {Path: "tool", Data: []byte(words), Executable: true}}, nil)
}

// vet vets a skill named "notes".
func (b *bench) vet(source, words string, o VetOptions) *skill.Result {
	b.t.Helper()
	r, err := b.Vet(b.t.Context(), wordSkill("notes", words), skill.Origin{Source: source}, o)
	b.check(err)
	return r
}

func (b *bench) approve(r *skill.Result, o ApproveOptions) error {
	o.Reason = "reviewed"
	_, err := b.Approve(b.t.Context(), string(r.Digest), o)
	return err
}

// delivered verifies a volume, and returns the words of "notes" on it.
func delivered(t testing.TB, state string) string {
	t.Helper()
	keys, err := sign.LoadPublicKeys(filepath.Join(state, sign.PublicFile))
	if err != nil {
		t.Fatal(err)
	}
	out := filepath.Join(state, "deliveries")
	outcomes, err := (&delivery.Verifier{Keys: keys, Memory: delivery.MemoryDir(state)}).Verify(out)
	if err != nil && !errors.Is(err, os.ErrNotExist) && !errors.Is(err, delivery.ErrEmpty) {
		t.Fatal(err)
	}
	for _, o := range outcomes {
		if o.Faults != nil {
			t.Fatalf("%s: %v", o.Path, o.Faults)
		}
	}
	words, _ := os.ReadFile(filepath.Join(out, "notes", "SKILL.md"))
	return string(words)
}

func (b *bench) wantDelivered(words string) {
	b.t.Helper()
	if got := delivered(b.t, b.config.State); got != words {
		b.t.Errorf("delivered %q, want %q", got, words)
	}
}

func (b *bench) kinds() (kinds []string) {
	for e, err := range b.store.Entries() {
		b.check(err)
		kinds = append(kinds, string(e.Kind))
	}
	return kinds
}

func (b *bench) wantLedger(kinds string) {
	b.t.Helper()
	if got := strings.Join(b.kinds(), " "); got != kinds {
		b.t.Errorf("ledger:\ngot  %s\nwant %s", got, kinds)
	}
}

func (b *bench) wantRefusal(cause any, words string) {
	b.t.Helper()
	if !strings.Contains(fmt.Sprint(cause), words) {
		b.t.Errorf("got %q, want a refusal that says %q", cause, words)
	}
}

func (b *bench) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func TestStoppedSkillsReachNoVolume(t *testing.T) {
	b := newBench(t, t.TempDir())
	for _, words := range []string{"risky", "harmful", "huge", "binary"} {
		r := b.vet("a", words, VetOptions{})
		if kept, err := b.store.Get(r.Digest, "notes"); err != nil || string(kept.Files()[0].Data) != words {
			t.Errorf("%s is not in quarantine: %v", words, err)
		}
	}
	if !absent(b.out) {
		t.Error("the volume exists")
	}
}

func TestVetResumes(t *testing.T) {
	b := newBench(t, t.TempDir())
	for range 2 {
		for _, words := range []string{"plain", "risky", "huge"} {
			if r := b.vet(words, words, VetOptions{}); (r.Delivered != "") != (words == "plain") {
				t.Errorf("%s: delivered to %q", words, r.Delivered)
			}
		}
	}
	if n := b.examined.Load(); n != 4 {
		t.Errorf("examined %d skills, want 3 and the incomplete one again", n)
	}
	b.wantLedger("decision delivery decision decision decision")

	b.check(os.WriteFile(filepath.Join(b.out, "notes", "SKILL.md"), []byte("edited"), 0o600))
	r := b.vet("plain", "plain", VetOptions{})
	b.wantDelivered("plain")
	if kept, _ := os.ReadFile(filepath.Join(r.Displaced, "SKILL.md")); string(kept) != "edited" {
		t.Errorf("the edit was kept as %q", kept)
	}
}

func TestNameBelongsToItsSource(t *testing.T) {
	b := newBench(t, t.TempDir())
	b.vet("a", "one", VetOptions{})
	b.vet("a", "two", VetOptions{})
	b.wantRefusal(b.vet("b", "three", VetOptions{}).Error, `belongs to "a"`)
	b.wantDelivered("two")

	var items []Item
	for _, source := range []string{"b", "c"} {
		items = append(items, Item{Origin: skill.Origin{Source: source}, Load: func(context.Context) (*skill.Bundle, error) {
			return wordSkill("notes", "from "+source), nil
		}})
	}
	for _, err := range b.VetAll(t.Context(), slices.Values(items), 2, VetOptions{Replace: true}) {
		b.check(err)
	}
	b.wantDelivered("from b")
	b.wantLedger("decision delivery decision delivery decision failure decision delivery decision failure")
}

func TestUpdateIsJudgedAgainstWhatIsDelivered(t *testing.T) {
	b := newBench(t, t.TempDir())
	b.vet("a", "plain", VetOptions{})
	b.vet("b", "sends", VetOptions{Replace: true})
	update := b.vet("a", "sends", VetOptions{})
	b.wantDelivered("plain")

	b.check(b.approve(update, ApproveOptions{}))
	if r := b.vet("a", "sends", VetOptions{}); r.ApprovedBy != "operator" {
		t.Errorf("vetting it again gave %+v", r)
	}
	if r := b.vet("a", "sends more", VetOptions{}); r.Verdict != skill.Cleared {
		t.Errorf("the next update is %s", r.Verdict)
	}
}

func TestApproveRefuses(t *testing.T) {
	tests := map[string]struct {
		words  string
		change func(*bench, *skill.Result, *ApproveOptions)
	}{
		"rejected":             {"harmful", nil},
		"incomplete":           {"huge", nil},
		"needs no approval":    {"plain", nil},
		"--pass-unrebuilt":     {"binary", nil},
		"not among":            {"risky", func(_ *bench, _ *skill.Result, o *ApproveOptions) { o.PassUnrebuilt = []string{"tool"} }},
		"findings have change": {"risky odd", func(b *bench, _ *skill.Result, _ *ApproveOptions) { b.hold = "odd" }},
		"policy has changed":   {"risky", func(b *bench, _ *skill.Result, _ *ApproveOptions) { b.policy = "other" }},
		"expired":              {"risky", func(_ *bench, _ *skill.Result, o *ApproveOptions) { o.Date = time.Now().AddDate(0, 0, 8) }},
		"already spent":        {"risky", func(b *bench, r *skill.Result, _ *ApproveOptions) { b.check(b.approve(r, ApproveOptions{})) }},
		"catalogue has changed": {"risky", func(b *bench, r *skill.Result, _ *ApproveOptions) {
			c, err := b.store.Find(string(r.Digest))
			b.check(err)
			c.Catalogue = "older"
			b.check(b.store.Decide(c))
		}},
		"no longer in the quarantine": {"risky", func(b *bench, _ *skill.Result, _ *ApproveOptions) {
			_, _, err := b.store.Collect(time.Now(), "")
			b.check(err)
		}},
		"denied": {"risky", func(b *bench, r *skill.Result, o *ApproveOptions) {
			o.Confirm = func(*skill.Result, string) error { // while the operator reads
				c, err := b.store.Find(string(r.Digest))
				return errors.Join(err, b.store.Deny(c, quarantine.Motive{}))
			}
		}},
	}
	for cause, test := range tests {
		t.Run(cause, func(t *testing.T) {
			b := newBench(t, t.TempDir())
			r := b.vet("a", test.words, VetOptions{})
			var o ApproveOptions
			if test.change != nil {
				test.change(b, r, &o)
			}
			before := delivered(t, b.config.State)
			b.wantRefusal(b.approve(r, o), cause)
			b.wantDelivered(before)
		})
	}
}

func TestApprovalStandsWhileFindingsDo(t *testing.T) {
	b := newBench(t, t.TempDir())
	b.check(b.approve(b.vet("a", "binary odd", VetOptions{}), ApproveOptions{PassUnrebuilt: []string{"tool"}}))
	b.check(os.Remove(filepath.Join(b.out, "notes", "tool")))
	for _, err := range b.Repair(t.Context(), "notes", VetOptions{}) {
		b.check(err)
	}
	c, err := (&delivery.Verifier{Keys: []*sign.PublicKey{b.config.Key.Public()}}).Skill(filepath.Join(b.out, "notes"))
	if err != nil || len(c.Files) != 2 || c.Approval.By != "operator" || !slices.Equal(c.Approval.Unrebuilt, []string{"tool"}) {
		t.Fatalf("clearance = %+v, %v", c, err)
	}

	for _, want := range []string{"binary odd", ""} {
		for _, err := range b.Rescan(t.Context(), 0, time.Now(), true) {
			b.check(err)
		}
		b.wantDelivered(want)
		b.hold = "odd"
	}
	b.wantLedger("decision approval delivery delivery decision revocation")
}

func TestRevokedInputStaysOut(t *testing.T) {
	b := newBench(t, t.TempDir())
	mirror := VetOptions{Out: t.TempDir(), Layout: delivery.ByDigest}
	b.vet("a", "one", VetOptions{})
	b.vet("a", "one", mirror)
	for _, want := range []int{2, 0} {
		if withdrawn, err := b.Revoke("notes", ""); err != nil || len(withdrawn) != want {
			t.Errorf("withdrew %v, %v; want %d folders", withdrawn, err, want)
		}
	}
	b.wantRefusal(b.vet("a", "one", VetOptions{}).Error, "--reinstate")
	b.wantDelivered("")
	b.vet("a", "one", VetOptions{Reinstate: true})
	b.wantDelivered("one")
}

func TestWorkersResultIsChecked(t *testing.T) {
	for cause, corrupt := range map[string]func(*skill.Result){
		"not about this skill": func(r *skill.Result) { r.Digest = "other" },
		"not a valid name":     func(r *skill.Result) { r.Name = "../notes" },
		"not rebuilt in full":  func(r *skill.Result) { r.Rebuilt = nil },
		"leaves its folder":    func(r *skill.Result) { r.Rebuilt = skill.NewBundle("", []skill.File{{Path: "../x"}}, nil) },
	} {
		b := newBench(t, t.TempDir())
		b.config.Examine = func(ctx context.Context, input *skill.Bundle, c Circumstances) *skill.Result {
			r := b.examineWords(ctx, input, c)
			corrupt(r)
			return r
		}
		r, err := b.Vet(t.Context(), wordSkill("notes", "plain"), skill.Origin{}, VetOptions{})
		if err == nil {
			err = errors.New(r.Error)
		}
		b.wantRefusal(err, cause)
		b.wantDelivered("")
	}
}

// BenchmarkLedger times what must not slow down as the ledger grows, and the
// audit, which is linear. Examining is left out. Filling takes minutes.
func BenchmarkLedger(b *testing.B) {
	state, n := b.TempDir(), 0
	vet := func(v *bench, words string) {
		n++
		name := fmt.Sprint("skill-", n)
		r, err := v.Vet(b.Context(), wordSkill(name, words+" "+name), skill.Origin{Source: name}, VetOptions{})
		if v.check(err); r.Error != "" {
			b.Fatal(r.Error)
		}
	}
	for _, size := range []int{100, 100_000} {
		filler := newBench(b, state)
		for n < size {
			vet(filler, []string{"risky", "plain"}[n%2])
		}
		filler.check(filler.Close())
		run := func(name string, do func(*bench)) {
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
				for b.Loop() {
					v := newBench(b, state)
					do(v)
					v.check(v.Close())
				}
			})
		}
		run("list", func(v *bench) {
			_, err := v.store.Cases(quarantine.Waiting, 0, 50)
			v.check(err)
		})
		run("audit", func(v *bench) { v.kinds() })
		run("vet", func(v *bench) { vet(v, "plain") })
	}
}
