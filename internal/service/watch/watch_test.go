package watch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/internal/service/servicetest"
	"github.com/skillcdr/skillcdr/internal/sourcetest"
	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/quarantine/source"
	"github.com/skillcdr/skillcdr/skill"
)

var (
	check = servicetest.Check
	notes = servicetest.Zip("notes", servicetest.Harmless)
)

type rig struct {
	*testing.T
	Config
}

func newRig(t *testing.T) *rig {
	p := policy.Default()
	p.Limits.BundleBytes = 1 << 20
	r := &rig{t, Config{
		Workers: servicetest.Client(t, p), State: t.TempDir(), Inbox: t.TempDir(), Target: skillcdr.VetOptions{Out: t.TempDir()},
		Now: time.Now, Jobs: 2, Settle: 10 * time.Millisecond, Once: true,
	}}
	r.Vetter, _ = servicetest.Vetter(t, r.Workers, r.State)
	return r
}

func (r *rig) drop(name string, data []byte) string {
	r.Helper()
	name = filepath.Join(r.Inbox, name)
	check(r, os.MkdirAll(filepath.Dir(name), 0o777))
	check(r, os.WriteFile(name, data, 0o666))
	return name
}

func describe(result *skill.Result, err error) string {
	switch {
	case err != nil:
		return "error: " + errors.Unwrap(err).Error()
	case result.Error != "":
		return result.Name + " failed"
	}
	return fmt.Sprint(result.Name, " ", result.Verdict)
}

// expect starts a watcher, lets it do what there is to do, and stops it.
func (r *rig) expect(want ...string) {
	r.Helper()
	var got []string
	for result, err := range Watch(r.Context(), r.Config) {
		got = append(got, describe(result, err))
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		r.Errorf("got %q, want %q", got, want)
	}
}

// follow starts a watcher that keeps running.
func (r *rig) follow() <-chan string {
	r.Once = false
	lines := make(chan string, 100)
	go func() {
		defer close(lines)
		for result, err := range Watch(r.Context(), r.Config) {
			lines <- describe(result, err)
		}
	}()
	r.Cleanup(func() {
		for line := range lines {
			r.Errorf("then came %q", line)
		}
	})
	return lines
}

func TestEachEntryTakesEffectOnce(t *testing.T) {
	r := newRig(t)
	r.drop("notes.zip", notes)
	r.drop("thief.zip", servicetest.Zip("thief", servicetest.Harmful))
	r.drop("single.md", []byte("Take notes."))
	r.drop("pack/a/SKILL.md", []byte(sourcetest.Manifest("a", servicetest.Harmless)))
	r.drop("pack/b/SKILL.md", []byte(sourcetest.Manifest("b", servicetest.Harmless)))
	r.drop("large.zip", make([]byte, 6<<20))
	r.drop(".hidden.zip", notes)
	r.drop("slow.zip.part", notes)
	r.expect("a cleared", "b cleared", "large held", "notes cleared", "single cleared", "thief rejected")
	r.expect()

	r.drop("notes.zip", notes)
	r.drop("pack/b/more.md", []byte("More."))
	r.expect("b cleared")

	check(t, os.Remove(filepath.Join(r.Inbox, "notes.zip")))
	r.expect()
	r.drop("notes.zip", notes)
	r.expect("notes cleared")
	if got := servicetest.Deliveries(t, r.Vetter.Store()); got["notes"] != 1 || got["a"] != 1 || got["b"] != 2 {
		t.Errorf("deliveries: %v", got)
	}
}

func TestLatestDownloadStays(t *testing.T) {
	r := newRig(t)
	fetch := func(version int, second int64) {
		origin := skill.Origin{Source: "https://example.com/notes", Version: fmt.Sprint(version), Fetched: time.Unix(second, 0)}
		name, err := source.Deposit(t.Context(), r.Inbox, quarantine.Item{Source: "notes", Origin: origin, Load: func(context.Context) (*skill.Bundle, error) {
			return servicetest.Bundle("notes", fmt.Sprint("Version ", version)), nil
		}})
		check(t, err)
		check(t, os.Chtimes(name, time.Time{}, origin.Fetched))
	}
	expect := func(results int, version string) {
		t.Helper()
		r.expect(slices.Repeat([]string{"notes cleared"}, results)...)
		live, err := r.Vetter.Store().DeliveriesOf("notes")
		if check(t, err); live[0].Clearance.Origin.Version != version {
			t.Errorf("delivered %+v, want version %s", live[0].Clearance.Origin, version)
		}
	}
	for version := 1; version <= 4; version++ {
		fetch(version, int64(1000+version))
	}
	expect(4, "4")
	expect(0, "4")
	fetch(0, 1000) // an older download that comes late
	expect(0, "4")
	fetch(2, 2000) // going back on purpose
	expect(1, "2")
}

func TestHalfAnArchiveIsWaitedFor(t *testing.T) {
	r := newRig(t)
	r.Settle = 100 * time.Millisecond
	r.drop("notes.zip", notes[:len(notes)/2])
	lines := r.follow()
	time.Sleep(4 * r.Settle)
	r.drop("notes.zip", notes)
	if got := <-lines; got != "notes cleared" {
		t.Errorf("got %q", got)
	}
}

func TestDamagedArchiveIsHeldInTheEnd(t *testing.T) {
	r := newRig(t)
	r.drop("notes.zip", notes[:len(notes)/2])
	if got := <-r.follow(); got != "notes held" {
		t.Errorf("got %q", got)
	}
}

func TestOpenFileIsWaitedFor(t *testing.T) {
	for _, name := range []string{"notes.md", "notes/SKILL.md"} {
		t.Run(name, func(t *testing.T) {
			if runtime.GOOS != "linux" {
				t.Skip("only Linux tells")
			}
			r := newRig(t)
			file, err := os.OpenFile(r.drop(name, []byte("Take notes.\n\n")), os.O_WRONLY|os.O_APPEND, 0)
			check(t, err)
			lines := r.follow()
			time.Sleep(20 * r.Settle)
			_, err = file.WriteString(servicetest.Harmful)
			check(t, errors.Join(err, file.Close()))
			if got := <-lines; got != "notes rejected" {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestFailedDeliveryIsTriedAgain(t *testing.T) {
	r := newRig(t)
	obstacle := filepath.Join(r.Target.Out, "notes")
	check(t, os.Mkdir(obstacle, 0o777))
	r.drop("notes.zip", notes)
	r.expect("notes failed")
	lines := r.follow()
	got := <-lines
	check(t, os.Remove(obstacle))
	for got == "notes failed" {
		got = <-lines
	}
	if got != "notes cleared" {
		t.Errorf("got %q", got)
	}
}

func TestLinksAreNotFollowed(t *testing.T) {
	r, outside := newRig(t), t.TempDir()
	check(t, os.WriteFile(filepath.Join(outside, "SKILL.md"), []byte("Private."), 0o666))
	check(t, os.Mkdir(filepath.Join(r.Inbox, "pack"), 0o777))
	for link, target := range map[string]string{"folder": "", "file.md": "SKILL.md", "pack/inner": ""} {
		if err := os.Symlink(filepath.Join(outside, target), filepath.Join(r.Inbox, link)); err != nil {
			t.Skip(err)
		}
	}
	r.expect(slices.Repeat([]string{"error: " + errNotPlain.Error()}, 3)...)
}

func TestOverlappingFoldersAreRefused(t *testing.T) {
	r := newRig(t)
	for _, inbox := range []string{r.State, r.Target.Out} {
		r.Inbox = inbox
		var last error
		for _, last = range Watch(t.Context(), r.Config) {
		}
		if last == nil || !strings.Contains(last.Error(), "must not be") {
			t.Errorf("%s gives %v", inbox, last)
		}
	}
}
