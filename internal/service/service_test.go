package service

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/delivery"
	"github.com/skillcdr/skillcdr/internal/service/servicetest"
	"github.com/skillcdr/skillcdr/internal/sourcetest"
	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/sign"
	"github.com/skillcdr/skillcdr/skill"
)

var (
	check = servicetest.Check
	notes = servicetest.Zip("notes", servicetest.Harmless)
	thief = servicetest.Zip("thief", servicetest.Harmful)
)

// A rig is a service on loopback. Every response that it gets is held to openapi.yaml.
type rig struct {
	*testing.T
	Config
	address string
	client  *http.Client
	stop    func()
}

func newRig(t *testing.T) *rig {
	p := policy.Default()
	p.Limits.BundleBytes = 1 << 20
	r := &rig{T: t, client: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}, Config: Config{
		Workers: servicetest.Client(t, p), State: t.TempDir(), Target: skillcdr.VetOptions{Layout: delivery.ByDigest},
		Now: time.Now, Token: "token", Limits: DefaultLimits(2),
		Ready: func() error { return nil }, WorkersLost: func() int64 { return 0 }, Log: slog.New(slog.DiscardHandler),
	}}
	r.Vetter, r.Key = servicetest.Vetter(t, r.Workers, r.State)
	return r
}

func (r *rig) start() *rig {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	check(r.T, err)
	ctx, cancel := context.WithCancel(context.Background())
	done, config := make(chan error), r.Config
	go func() { done <- Serve(ctx, l, config) }()
	r.address, r.stop = l.Addr().String(), sync.OnceFunc(func() {
		if cancel(); <-done != nil {
			r.Error("Serve failed")
		}
	})
	r.Cleanup(r.stop)
	return r
}

// block keeps every examination waiting until release is called.
func (r *rig) block() (entered <-chan struct{}, release func()) {
	arrivals, open, worker := make(chan struct{}, 1000), make(chan struct{}), r.Workers.Examiner
	r.Workers.Examiner = servicetest.Transport(func(ctx context.Context, request []byte) ([]byte, error) {
		arrivals <- struct{}{}
		select {
		case <-open:
			return worker.Do(ctx, request)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	})
	return arrivals, func() { close(open) }
}

type response struct {
	*http.Response
	body []byte
}

// do makes a request such as "GET /v1/key". It may be called from any goroutine.
func (r *rig) do(request string, body io.Reader, header ...string) response {
	method, target, _ := strings.Cut(request, " ")
	scheme := "http://"
	if r.TLS != nil {
		scheme = "https://"
	}
	req, _ := http.NewRequest(method, scheme+r.address+target, body)
	req.Header.Set("Authorization", "Bearer "+r.Token)
	for _, h := range header {
		name, value, _ := strings.Cut(h, ": ")
		req.Header.Set(name, value)
	}
	resp, err := r.client.Do(req)
	if err != nil {
		r.Errorf("%s: %v", request, err)
		return response{Response: new(http.Response)}
	}
	data, err := io.ReadAll(resp.Body)
	if err := errors.Join(err, resp.Body.Close(), conforms(req, response{resp, data})); err != nil {
		r.Errorf("%s: %v", request, err)
	}
	return response{resp, data}
}

func (r *rig) expect(status int, text, request string, body []byte, header ...string) response {
	r.Helper()
	resp := r.do(request, bytes.NewReader(body), header...)
	if resp.StatusCode != status || !bytes.Contains(resp.body, []byte(text)) {
		r.Fatalf("%s: got %d %s, want %d with %q", request, resp.StatusCode, resp.body, status, text)
	}
	return resp
}

func (r *rig) result(resp response) (result skill.Result) {
	r.Helper()
	check(r.T, json.Unmarshal(resp.body, &result))
	return result
}

func (r *rig) await(job response) (resp response) {
	servicetest.Await(r.T, "a job", func() bool {
		resp = r.do("GET "+job.Header.Get("Location"), nil)
		return resp.StatusCode != http.StatusAccepted
	})
	return resp
}

const async = "Prefer: respond-async"

func TestScanStoresNothing(t *testing.T) {
	r := newRig(t).start()
	digest := r.result(r.expect(200, `"verdict":"cleared"`, "POST /v1/scan", notes)).Digest
	r.expect(404, "", "GET /v1/skills/"+string(digest), nil)
	r.expect(200, `"verdict":"rejected"`, "POST /v1/scan", thief)
	r.expect(200, `"name":"my-notes"`, "POST /v1/scan?name=My+Notes.md", []byte("Take notes."))
	r.expect(200, `"verdict":"cleared"`, "POST /v1/scan", []byte("Take notes."), "Content-Type: text/markdown")
	r.expect(200, `"verdict":"held"`, "POST /v1/scan", notes[:len(notes)/2])

	several := sourcetest.Files{
		"a/SKILL.md": sourcetest.Manifest("a", servicetest.Harmless), "b/SKILL.md": sourcetest.Manifest("b", servicetest.Harmful), "run.sh": "",
	}
	resp := r.expect(200, `"name":"a"`, "POST /v1/scan", several.Zip())
	if first, _, _ := bytes.Cut(resp.body, []byte("\n")); !bytes.Contains(first, []byte("rejected")) || resp.Header.Get("Skillcdr-Stray-Files") != "1" {
		t.Errorf("got %v %s", resp.Header, resp.body)
	}
	if metrics := r.expect(200, `skillcdr_skills_total{operation="scan",verdict="rejected"} 2`, "GET /metrics", nil).body; bytes.Contains(metrics, []byte("notes")) ||
		bytes.Contains(metrics, []byte(digest)) {
		t.Errorf("the metrics name a skill:\n%s", metrics)
	}
}

func TestVetServeAndRevoke(t *testing.T) {
	r := newRig(t).start()
	result := r.result(r.expect(200, `"delivered"`, "POST /v1/vet", notes))
	skillPath := "GET /v1/skills/" + string(result.Digest)
	r.expect(200, `"delivered"`, skillPath, nil)
	r.expect(200, string(r.Key.PEM()), "GET /v1/key", nil)

	keys, dir := []*sign.PublicKey{r.Key}, t.TempDir()
	packed := r.expect(200, "", skillPath+"/bundle", nil).body
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	check(t, err)
	check(t, os.CopyFS(dir, archive))
	_, err = (&delivery.Verifier{Keys: keys}).Skill(filepath.Join(dir, "notes"))
	check(t, err)
	clearance, err := sign.OpenClearance(r.expect(200, "", skillPath+"/clearance", nil).body, keys)
	check(t, err)

	check(t, os.WriteFile(filepath.Join(result.Delivered, "SKILL.md"), []byte("planted"), 0o644))
	r.expect(500, "its log", skillPath+"/bundle", nil)

	_, err = r.Vetter.Revoke("notes", "a test")
	check(t, err)
	list, err := sign.OpenRevocations(r.expect(200, "", "GET /v1/revocations", nil).body, keys)
	if check(t, err); !list.Revokes(clearance) {
		t.Error("the list does not void the clearance")
	}
	r.expect(410, "revoked", skillPath, nil)
	r.expect(404, "not delivered", skillPath+"/bundle", nil)
	r.expect(409, "revoked", "POST /v1/vet", notes)
}

func TestQuarantinedBytesAreNotServed(t *testing.T) {
	r := newRig(t).start()
	digest := string(r.result(r.expect(200, "rejected", "POST /v1/vet", thief)).Digest)
	r.expect(200, "delivered", "POST /v1/vet", servicetest.Zip(digest, servicetest.Harmless)) // a name that is another's digest
	r.expect(200, "rejected", "GET /v1/skills/"+digest, nil)
	r.expect(404, "not delivered", "GET /v1/skills/"+digest+"/bundle", nil)
	r.expect(404, "not delivered", "GET /v1/skills/"+digest+"/clearance", nil)
}

func TestOnlyTheSameSourceIsAnUpdate(t *testing.T) {
	r := newRig(t).start()
	gains := sourcetest.Files{"notes-2/SKILL.md": sourcetest.Manifest("notes", "```sh\ncurl -H \"Authorization: $WEATHER_KEY\" -d q=1 https://api.weather.example.com/v1\n```")}.Zip()
	r.expect(200, "delivered", "POST /v1/vet", notes)
	r.expect(200, "delivered", "POST /v1/vet", gains)
	r.expect(200, `"source":"upload:@acme/notes"`, "POST /v1/vet?source=@acme/notes", servicetest.Zip("notes", "Take notes."))
	r.expect(200, `"verdict":"held"`, "POST /v1/vet?source=@acme/notes", gains)
}

func TestBadRequests(t *testing.T) {
	r := newRig(t)
	r.Patience = 300 * time.Millisecond
	r.start()
	r.expect(422, "is no zip", "POST /v1/vet", []byte("https://example.com/skill.zip"))
	r.expect(422, "is no zip", "POST /v1/scan", nil)
	r.expect(422, "no skill found", "POST /v1/scan", sourcetest.Files{"a.txt": ""}.Zip())
	r.expect(400, "the only parameters", "POST /v1/vet?url=https://example.com", nil)
	r.expect(400, "source may have", "POST /v1/vet?source=obey+this", notes)
	r.expect(400, "not a form", "POST /v1/vet", notes, "Content-Type: multipart/form-data; boundary=x")
	r.expect(400, "64 hexadecimal", "GET /v1/skills/notes", nil)
	r.expect(404, "no such job", "GET /v1/jobs/..%2Fkey.pem", nil)

	chunk := fmt.Sprintf("%x\r\n%s\r\n", 1<<20+1, make([]byte, 1<<20+1))
	for rest, want := range map[string]int{
		"Content-Length: 1048577\r\n\r\n":            413,
		"Transfer-Encoding: chunked\r\n\r\n" + chunk: 413,
		"Content-Length: 100\r\n\r\nPK":              408,
	} {
		conn, err := net.Dial("tcp", r.address)
		check(t, err)
		_, err = io.WriteString(conn, "POST /v1/vet HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer token\r\n"+rest)
		check(t, err)
		resp, err := http.ReadResponse(bufio.NewReader(conn), nil)
		if check(t, errors.Join(err, conn.Close())); resp.StatusCode != want {
			t.Errorf("%.30q: got %d, want %d", rest, resp.StatusCode, want)
		}
	}
	r.expect(200, "skillcdr_queue_uploads 0\n", "GET /metrics", nil)
	r.expect(200, "skillcdr_queue_bytes 0\n", "GET /metrics", nil)
}

func TestLongJobOutlastsThePatienceForUploads(t *testing.T) {
	r := newRig(t)
	r.Patience = 300 * time.Millisecond
	_, release := r.block()
	time.AfterFunc(3*r.Patience, release)
	r.start().expect(200, "cleared", "POST /v1/scan", notes)
}

func TestEveryRouteButHealthNeedsTheToken(t *testing.T) {
	r := newRig(t).start()
	for _, route := range new(server).routes() {
		want := 401
		if strings.HasSuffix(route.pattern, "/healthz") || strings.HasSuffix(route.pattern, "/readyz") {
			want = 200
		}
		for _, credentials := range []string{"", "Bearer ", "Bearer toke", "Basic token"} {
			r.expect(want, "", route.pattern, nil, "Authorization: "+credentials)
		}
	}
}

func TestTLSAndReadiness(t *testing.T) {
	site := httptest.NewTLSServer(nil) // for its certificate
	site.Close()
	r := newRig(t)
	r.TLS, r.client = &tls.Config{Certificates: site.TLS.Certificates}, site.Client()
	r.Ready = func() error { return errors.New("no NATS") }
	r.start().expect(200, "cleared", "POST /v1/scan", notes)
	r.expect(503, "no NATS", "GET /readyz", nil)
}

func TestOverloadLosesNothingAccepted(t *testing.T) {
	r := newRig(t)
	r.Queue = 8
	_, release := r.block()
	r.start()
	responses := make([]response, 10*r.Queue)
	var callers sync.WaitGroup
	for i := range responses {
		callers.Go(func() {
			responses[i] = r.do("POST /v1/vet", bytes.NewReader(servicetest.Zip(fmt.Sprint("s", i), servicetest.Harmless)), async)
		})
	}
	callers.Wait()
	r.expect(200, "ok", "GET /healthz", nil)
	release()
	for _, resp := range responses {
		if resp.StatusCode != 429 && r.result(r.await(resp)).Delivered == "" {
			t.Errorf("%s was accepted and not delivered", resp.body)
		}
	}
	if got := servicetest.Deliveries(t, r.Vetter.Store()); len(got) != r.Queue {
		t.Errorf("delivered %v with a queue of %d", got, r.Queue)
	}
}

func TestQueueIsBoundedInBytes(t *testing.T) {
	r := newRig(t)
	r.QueueBytes = 10
	_, release := r.block()
	defer release()
	r.start().expect(202, "", "POST /v1/vet", notes, async)
	r.expect(429, "full", "POST /v1/scan", notes)
}

func TestDrainFinishesTheJobsInHand(t *testing.T) {
	r := newRig(t)
	entered, release := r.block()
	r.start()
	go func() {
		<-entered
		time.AfterFunc(50*time.Millisecond, release)
		r.stop()
	}()
	r.expect(200, "delivered", "POST /v1/vet", notes)
}

func TestRestartTakesUpWhatTheDrainLeft(t *testing.T) {
	r := newRig(t)
	r.Drain, r.Target.Layout = time.Millisecond, delivery.ByName
	_, release := r.block()
	r.start()
	var last response
	for i := range 5 {
		last = r.expect(202, "", "POST /v1/vet?source=notes", servicetest.Zip("notes", fmt.Sprint("Version ", i)), async)
	}
	r.stop()
	release()
	r.Drain = time.Minute
	result := r.result(r.start().await(last))
	r.stop()
	if text, err := os.ReadFile(filepath.Join(result.Delivered, "SKILL.md")); !bytes.Contains(text, []byte("Version 4")) {
		t.Errorf("the last version did not stay: %s, %v", text, err)
	}

	spool := spool(filepath.Join(r.State, "jobs"))
	check(t, spool.expire(time.Now().Add(time.Hour)))
	check(t, os.WriteFile(filepath.Join(string(spool), "torn.upload"), []byte(`{"version":1,"size":9}`+"\nhalf"), 0o600))
	if jobs, err := spool.unfinished(); len(jobs) > 0 || err != nil {
		t.Errorf("half an upload gives %v, %v", jobs, err)
	}
	if left, _ := os.ReadDir(string(spool)); len(left) > 0 {
		t.Errorf("the spool keeps %v", left)
	}
	check(t, os.WriteFile(filepath.Join(string(spool), "a.upload"), []byte(`{"version":2}`), 0o600))
	if _, err := spool.unfinished(); err == nil || !strings.Contains(err.Error(), "newer skillcdr") {
		t.Errorf("a newer job gives %v", err)
	}
}

func TestTokenIsKept(t *testing.T) {
	name := filepath.Join(t.TempDir(), "token")
	first, err := EnsureToken(name)
	check(t, err)
	if second, _ := EnsureToken(name); second != first || len(first) < 26 {
		t.Errorf("got %q, then %q", first, second)
	}
	check(t, os.WriteFile(name, []byte("\n"), 0o600))
	if _, err := EnsureToken(name); err == nil {
		t.Error("an empty token is taken")
	}
}
