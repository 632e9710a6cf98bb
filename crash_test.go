package skillcdr

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/skillcdr/skillcdr/skill"
)

// child returns a command that runs one test again in another process, where
// childArgs gives it the state folder and a number.
func child(t *testing.T, state string, n int) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), fmt.Sprintf("SKILLCDR_TEST_CHILD=%d %s", n, state))
	return cmd
}

func childArgs() (state string, n int, ok bool) {
	number, state, ok := strings.Cut(os.Getenv("SKILLCDR_TEST_CHILD"), " ")
	n, _ = strconv.Atoi(number)
	return state, n, ok
}

// wordsAfter returns what is delivered after a step of the cycle: a delivery,
// an update, an approved update, a revocation.
func wordsAfter(step int) string {
	return []string{fmt.Sprint("first ", step), fmt.Sprint("update ", step), fmt.Sprint("risky ", step), ""}[(step+4)%4]
}

func (b *bench) step(n int) {
	if words := wordsAfter(n); words == "" {
		_, err := b.Revoke("notes", "")
		b.check(err)
	} else if r := b.vet("a", words, VetOptions{}); r.Error != "" {
		b.t.Fatal(r.Error)
	} else if r.Delivered == "" {
		b.check(b.approve(r, ApproveOptions{}))
	}
}

func TestKillLeavesOldOrNewState(t *testing.T) {
	if state, next, ok := childArgs(); ok {
		for b := newBench(t, state); ; next++ {
			fmt.Println("starting", next)
			b.step(next)
		}
	}

	state, step := t.TempDir(), 0
	random := rand.New(rand.NewPCG(1, 2))
	var killedIn [4]int
	for kill := range 200 {
		cmd := child(t, state, step)
		stdout, err := cmd.StdoutPipe()
		if err != nil || cmd.Start() != nil {
			t.Fatal("cannot start a process", err)
		}
		// The clock starts at each kind of step in turn, so all are hit however slow the machine is.
		var timer *time.Timer
		for lines := bufio.NewScanner(stdout); lines.Scan(); {
			if _, err := fmt.Sscanf(lines.Text(), "starting %d", &step); err != nil {
				t.Errorf("after kill %d: %s", kill, lines.Text())
			} else if timer == nil && step%4 == kill%4 {
				timer = time.AfterFunc(time.Duration(random.IntN(3000))*time.Microsecond, func() { _ = cmd.Process.Kill() })
			}
		}
		if _ = cmd.Wait(); t.Failed() {
			return
		}
		killedIn[step%4]++

		words := delivered(t, state)
		if words != wordsAfter(step-1) && words != wordsAfter(step) {
			t.Fatalf("killed in step %d, the volume has %q", step, words)
		}
		if kill%3 == 0 { // otherwise it is for the next process to recover
			checkRecovered(t, state)
		}
	}
	t.Logf("kills in delivery, update, approval, revocation: %v", killedIn)
}

// checkRecovered checks that the ledger and the volume agree once the state is opened.
func checkRecovered(t *testing.T, state string) {
	b := newBench(t, state)
	defer func() { b.check(b.Close()) }()
	b.kinds()
	to, err := b.target(VetOptions{})
	b.check(err)
	d, err := b.store.DeliveryAt(to.volume.Dir, "notes")
	b.check(err)
	if d == nil != (delivered(t, state) == "") || d != nil && !to.volume.Holds("notes", d.Signed) {
		t.Fatalf("the ledger has %+v, and the volume %q", d, delivered(t, state))
	}
	edition, err := b.store.Edition()
	b.check(err)
	if published, _ := to.volume.Published(b.config.Key.Public()); published != edition.Sequence {
		t.Fatalf("the volume has list %d, and the ledger %d", published, edition.Sequence)
	}
}

func TestEightProcessesLoseNothing(t *testing.T) {
	const processes, each = 8, 10
	if state, n, ok := childArgs(); ok {
		b := newBench(t, state) // all race to make the key and the ledger
		for i := range each {
			name := fmt.Sprintf("skill-%d-%d", n, i)
			_, err := b.Vet(t.Context(), wordSkill(name, name), skill.Origin{Source: name}, VetOptions{})
			b.check(err)
			b.vet("shared", name+" as notes", VetOptions{})
		}
		_, err := b.Revoke(fmt.Sprintf("skill-%d-0", n), "")
		b.check(err)
		return
	}

	state, done := t.TempDir(), make(chan string)
	for n := range processes {
		go func() {
			output, _ := child(t, state, n).CombinedOutput()
			done <- string(output)
		}()
	}
	for range processes {
		if output := <-done; !strings.HasPrefix(output, "PASS") {
			t.Error(output)
		}
	}

	checkRecovered(t, state)
	ledger := strings.Join(newBench(t, state).kinds(), " ")
	for kind, want := range map[string]int{"decision": 2 * processes * each, "delivery": 2 * processes * each, "revocation": processes, "failure": 0} {
		if got := strings.Count(ledger, kind); got != want {
			t.Errorf("%d entries of kind %s, want %d", got, kind, want)
		}
	}
	if folders, _ := filepath.Glob(filepath.Join(state, "deliveries", "skill-*")); len(folders) != processes*(each-1) {
		t.Errorf("%d skills are delivered, want %d", len(folders), processes*(each-1))
	}
}
