package pool

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/internal/service/servicetest"
	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/skill"
)

func TestMain(m *testing.M) {
	var err error
	switch os.Args[len(os.Args)-1] {
	case "real":
		err = Serve()
	case "puppet":
		err = serve(func(setup) (func([]byte) []byte, error) { return obey, nil })
	default:
		os.Exit(m.Run())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

// obey stands in for a parser that goes wrong.
func obey(request []byte) []byte {
	var reply any
	switch verb, object, _ := strings.Cut(string(request), " "); verb {
	case "crash":
		panic("a fault")
	case "hang":
		time.Sleep(time.Minute)
	case "grow":
		var kept [][]byte
		for range 512 {
			kept = append(kept, make([]byte, 1<<20))
			time.Sleep(time.Millisecond)
		}
		runtime.KeepAlive(kept)
	case "read":
		_, reply = os.ReadFile(object)
	case "write":
		reply = os.WriteFile(object, nil, 0o600)
	case "getenv":
		reply = os.Getenv(object)
	case "pid":
		reply = os.Getpid()
	}
	return fmt.Append(nil, reply)
}

func newPool(t *testing.T, role string, p *policy.Policy) *Pool {
	t.Helper()
	pool, err := Start(t.Context(), Options{
		Args: []string{os.Args[0], role}, Tool: servicetest.Tool, Policy: p, Workers: 1, Memory: 64 << 20, Timeout: time.Minute,
	})
	servicetest.Check(t, err)
	t.Cleanup(func() { servicetest.Check(t, pool.Close()) })
	return pool
}

func ask(t *testing.T, p *Pool, request string) string {
	reply, err := p.Do(t.Context(), []byte(request))
	if err != nil {
		return err.Error()
	}
	return string(reply)
}

func TestWorkerAppliesTheOperatorsPolicy(t *testing.T) {
	p, err := policy.Parse("policy.yaml", []byte("version: 1\nforbid: [programs:git]\nmax_shell_level: soft\nseverities: {onion-service: low}\n"))
	servicetest.Check(t, err)
	c := servicetest.Client(t, p)
	c.Examiner = newPool(t, "real", p)
	for body, want := range map[string]skill.Verdict{
		servicetest.Harmless: skill.Cleared, "```sh\ngit status\n```": skill.Held, servicetest.Harmful: skill.Rejected,
	} {
		if r := c.Examine(t.Context(), servicetest.Bundle("notes", body), skillcdr.Circumstances{}); r.Verdict != want || r.Incomplete {
			t.Errorf("%q gives %+v", body, r)
		}
	}
}

func TestFailureCostsOnlyItsJob(t *testing.T) {
	for request, want := range map[string]string{
		"crash": "the worker died: panic: a fault",
		"hang":  "the worker did not finish within 100ms",
		"grow":  "the worker needed more than 64 MiB of memory",
	} {
		t.Run(request, func(t *testing.T) {
			p := newPool(t, "puppet", policy.Default())
			if request == "hang" {
				p.options.Timeout = 100 * time.Millisecond
			}
			if got := ask(t, p, request); got != want || p.Lost() == 0 {
				t.Errorf("got %q with %d workers lost, want %q", got, p.Lost(), want)
			}
			p.options.Timeout = time.Minute
			if got := ask(t, p, "nothing"); got != "<nil>" {
				t.Errorf("the next job got %q", got)
			}
		})
	}
}

func TestKilledWorkerCostsNoJob(t *testing.T) {
	p := newPool(t, "puppet", policy.Default())
	pid, err := strconv.Atoi(ask(t, p, "pid"))
	servicetest.Check(t, err)
	child, err := os.FindProcess(pid)
	servicetest.Check(t, err)
	servicetest.Check(t, child.Kill())
	if got := ask(t, p, "nothing"); got != "<nil>" {
		t.Errorf("got %q", got)
	}
}

func TestCancelledJobFreesItsWorker(t *testing.T) {
	p := newPool(t, "puppet", policy.Default())
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := p.Do(ctx, []byte("hang")); err != context.DeadlineExceeded || ask(t, p, "nothing") != "<nil>" || p.Lost() != 0 {
		t.Errorf("got %v with %d workers lost", err, p.Lost())
	}
}

func TestWorkerIsConfined(t *testing.T) {
	t.Setenv("SKILLCDR_TOKEN", "secret")
	p := newPool(t, "puppet", policy.Default())
	if got := ask(t, p, "getenv SKILLCDR_TOKEN"); got != "" {
		t.Errorf("the worker has the token %q", got)
	}
	if !p.Confined() {
		t.Skip("no Landlock")
	}
	key := filepath.Join(t.TempDir(), "key.pem")
	servicetest.Check(t, os.WriteFile(key, []byte("key"), 0o600))
	for _, request := range []string{"read " + key, "write " + key + ".new"} {
		if got := ask(t, p, request); !strings.Contains(got, "permission denied") {
			t.Errorf("%s: %s", request, got)
		}
	}
}
