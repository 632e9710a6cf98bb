package skillcdr

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

func countTo(n int) func(func(int) bool) {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
		}
	}
}

func TestInOrderWorksPastASlowInput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		var got []int
		for i := range inOrder(t.Context(), countTo(101), 2, func(_ context.Context, i int) (int, int64, error) {
			if i == 0 {
				time.Sleep(99 * time.Second)
			}
			time.Sleep(time.Second)
			return i, 1, nil
		}) {
			got = append(got, i)
		}
		if !slices.Equal(got, slices.Collect(countTo(101))) {
			t.Errorf("order = %v", got)
		}
		if took := time.Since(start); took != 100*time.Second {
			t.Errorf("200 s of work took %v on two cores", took)
		}
	})
}

func TestInOrderBoundsItsBacklog(t *testing.T) {
	for size, most := range map[int64]int64{0: backlogItems + 1, backlogBytes / 4: 8} {
		synctest.Test(t, func(t *testing.T) {
			var started atomic.Int64
			for range inOrder(t.Context(), countTo(1e6), 2, func(context.Context, int) (int, int64, error) {
				started.Add(1)
				return 0, size, nil
			}) {
				synctest.Wait()
				break
			}
			if n := started.Load(); n > most {
				t.Errorf("%d inputs of %d bytes ran ahead, want at most %d", n, size, most)
			}
		})
	}
}

func TestInOrderYieldsNothingCutShort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		var errs []error
		for _, err := range inOrder(ctx, countTo(9), 2, func(ctx context.Context, i int) (int, int64, error) {
			<-ctx.Done()
			return i, 0, nil
		}) {
			errs = append(errs, err)
		}
		if len(errs) != 1 || !errors.Is(errs[0], context.DeadlineExceeded) {
			t.Errorf("yielded %v, want only the deadline", errs)
		}
	})
}

func TestScanGoesOnAfterABadSource(t *testing.T) {
	p, err := New(policy.Default())
	if err != nil {
		t.Fatal(err)
	}
	finder := quarantine.Finder{Limits: skill.DefaultLimits()}
	items := slices.AppendSeq([]Item{quarantine.Failed("bad", quarantine.ErrNoSkill)},
		finder.Bytes("good", "notes.md", []byte("Take notes.\n"), skill.Origin{}))

	var got []string
	for r, err := range p.Scan(t.Context(), slices.Values(items), 0, Circumstances{}) {
		if bad, ok := errors.AsType[*SourceError](err); ok {
			got = append(got, "error "+bad.Source)
		} else {
			got = append(got, r.Source+" "+r.Name)
		}
	}
	if want := []string{"error bad", "good notes"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
