//go:build unix

// Package killtest runs the real program in its long-lived roles, on loopback,
// and kills one process after another while there is work in hand.
package killtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/skillcdr/skillcdr/internal/service/servicetest"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

var (
	jobs  = flag.Int("jobs", 24, "how many skills each round sends, at most 256")
	kills = flag.Int("kills", 1, "how many rounds each test has, with a kill in each")

	check   = servicetest.Check
	program string
)

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "nats" {
		address, _ := net.ResolveTCPAddr("tcp", os.Args[2])
		s, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: address.Port, JetStream: true, StoreDir: os.Args[3]})
		if err == nil {
			s.Start()
			s.WaitForShutdown()
		}
		os.Exit(1)
	}
	dir, err := os.MkdirTemp("", "killtest")
	program = filepath.Join(dir, "skillcdr")
	if out, buildErr := exec.Command("go", "build", "-o", program, "../../../cmd/skillcdr").CombinedOutput(); errors.Join(err, buildErr) != nil {
		fmt.Fprintln(os.Stderr, err, buildErr, string(out))
		os.Exit(1)
	}
	code := m.Run()
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// A site is one state folder, and the processes around it.
type site struct {
	*testing.T
	state, out string
	store      *quarantine.Store
}

func newSite(t *testing.T) *site {
	t.Parallel()
	s := &site{T: t, state: t.TempDir(), out: t.TempDir()}
	var err error
	s.store, err = quarantine.Open(s.state)
	check(t, err)
	t.Cleanup(func() { check(t, s.store.Close()) })
	return s
}

// A daemon is a process that can be killed and started again.
type daemon struct {
	site *site
	args []string
	cmd  *exec.Cmd
}

// run starts a daemon, which ends with the test.
func (s *site) run(args ...string) *daemon {
	d := &daemon{site: s, args: args}
	d.start()
	s.Cleanup(d.kill)
	return d
}

func (d *daemon) start() {
	d.cmd = exec.Command(d.args[0], d.args[1:]...)
	d.cmd.Env, d.cmd.Stderr = []string{"SKILLCDR_HOME=" + d.site.state, "SKILLCDR_TOKEN=token"}, d.site.Output()
	check(d.site, d.cmd.Start())
}

func (d *daemon) kill() {
	_ = d.cmd.Process.Kill() // it may have ended
	_ = d.cmd.Wait()
}

func (s *site) freeAddress() string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	check(s, err)
	check(s, l.Close())
	return l.Addr().String()
}

func (s *site) awaitListener(address string) {
	servicetest.Await(s, address, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
}

func (s *site) request(method, url string, body []byte) (*http.Response, []byte) {
	req, err := http.NewRequest(method, url, bytes.NewReader(body))
	check(s, err)
	req.Header.Set("Authorization", "Bearer token")
	req.Header.Set("Prefer", "respond-async")
	req.Close = true
	resp, err := http.DefaultClient.Do(req)
	check(s, err)
	data, err := io.ReadAll(resp.Body)
	check(s, errors.Join(err, resp.Body.Close()))
	return resp, data
}

// upload returns a skill that takes longer to examine than to send.
func upload(round, i int) (name string, archive []byte) {
	name = fmt.Sprintf("s%d-%d", round, i)
	return name, servicetest.Zip(name, strings.Repeat("Read the notes, then run `git status`.\n\n", 1000)+servicetest.Harmless)
}

// interrupt kills a daemon once a round is under way, and starts it again.
func (s *site) interrupt(victim *daemon, round int) {
	servicetest.Await(s, "the first delivery", func() bool { return len(servicetest.Deliveries(s, s.store)) > round**jobs })
	victim.kill()
	s.Logf("killed with %d jobs undone", (round+1)**jobs-len(servicetest.Deliveries(s, s.store)))
	victim.start()
}

// submit has a service accept each round's jobs, interrupts the victim, and collects every answer.
func (s *site) submit(address string, victim *daemon) {
	for round := range *kills {
		s.awaitListener(address)
		var accepted []string
		for i := range *jobs {
			_, archive := upload(round, i)
			resp, body := s.request("POST", "http://"+address+"/v1/vet", archive)
			if resp.StatusCode != http.StatusAccepted {
				s.Fatalf("%s: %s", resp.Status, body)
			}
			accepted = append(accepted, "http://"+address+resp.Header.Get("Location"))
		}
		s.interrupt(victim, round)
		s.awaitListener(address)
		for _, job := range accepted {
			servicetest.Await(s, job, func() bool {
				resp, body := s.request("GET", job, nil)
				var result skill.Result
				if resp.StatusCode != http.StatusAccepted && (json.Unmarshal(body, &result) != nil || result.Delivered == "") {
					s.Fatalf("%s: %s", resp.Status, body)
				}
				return result.Delivered != ""
			})
		}
	}
}

// finish stops the daemon that holds the key, and checks that each skill was delivered exactly once.
func (s *site) finish(d *daemon) {
	check(s, d.cmd.Process.Signal(syscall.SIGTERM))
	check(s, d.cmd.Wait())
	delivered := servicetest.Deliveries(s, s.store)
	for round := range *kills {
		for i := range *jobs {
			if name, _ := upload(round, i); delivered[name] != 1 {
				s.Errorf("%s was delivered %d times", name, delivered[name])
			}
		}
	}
	check(s, s.run(program, "verify", s.out).cmd.Wait())
}

func TestKillService(t *testing.T) {
	s := newSite(t)
	address := s.freeAddress()
	service := s.run(program, "serve", "--listen", address, "--out", s.out, "--jobs", "1")
	s.submit(address, service)
	s.finish(service)
}

func TestKillInCluster(t *testing.T) {
	t.Parallel()
	for _, victim := range []string{"service", "worker", "nats"} {
		t.Run(victim, func(t *testing.T) {
			s := newSite(t)
			address, queue := s.freeAddress(), s.freeAddress()
			all := map[string]*daemon{"nats": s.run(os.Args[0], "nats", queue, t.TempDir())}
			s.awaitListener(queue)
			all["service"] = s.run(program, "serve", "--listen", address, "--out", s.out, "--nats", queue)
			all["worker"] = s.run(program, "worker", "--nats", queue, "--jobs", "1")
			s.submit(address, all[victim])
			s.finish(all["service"])
		})
	}
}

func TestKillWatcher(t *testing.T) {
	s, inbox := newSite(t), t.TempDir()
	watcher := s.run(program, "watch", inbox, "--out", s.out, "--settle", "100ms")
	for round := range *kills {
		for i := range *jobs {
			name, archive := upload(round, i)
			check(t, os.WriteFile(filepath.Join(inbox, name+".zip"), archive, 0o666))
		}
		s.interrupt(watcher, round)
		servicetest.Await(t, "the round's end", func() bool { return len(servicetest.Deliveries(t, s.store)) == (round+1)**jobs })
	}
	time.Sleep(300 * time.Millisecond) // for a second delivery, if there were to be one
	s.finish(watcher)
}
