package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/skillcdr/skillcdr/internal/service"
)

const (
	token    = "load"
	clients  = 64
	deadline = 10 * time.Minute // of one measurement
)

// A server is a running service.
type server struct {
	cmd     *exec.Cmd
	address string
	client  *http.Client
}

// withServer calls do with a new service, and returns its process once that has drained.
func (b bench) withServer(flags []string, do func(context.Context, *server) error) (*exec.Cmd, error) {
	s := &server{cmd: b.command("service", "serve", "--listen", "127.0.0.1:0")}
	s.cmd.Args = append(s.cmd.Args, flags...)
	s.client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients, ExpectContinueTimeout: deadline}}
	stderr, err := s.cmd.StderrPipe()
	if err := errors.Join(err, s.cmd.Start()); err != nil {
		return nil, err
	}
	for log := bufio.NewScanner(stderr); s.address == "" && log.Scan(); {
		if _, rest, ok := strings.Cut(log.Text(), "address="); ok {
			s.address, _, _ = strings.Cut(rest, " ")
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	err = do(ctx, s)
	s.client.CloseIdleConnections()
	return s.cmd, errors.Join(err, s.cmd.Process.Signal(os.Interrupt), s.cmd.Wait())
}

// request makes a POST, or a GET if there is no body. header holds names and values in turn.
func (s *server) request(ctx context.Context, path string, body []byte, header ...string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, s.address+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if req.Header.Set("Authorization", "Bearer "+token); body != nil {
		req.Method = http.MethodPost
	}
	for i := 0; i < len(header); i += 2 {
		req.Header.Set(header[i], header[i+1])
	}
	resp, err := s.client.Do(req)
	if err != nil {
		return nil, err
	}
	_, err = io.Copy(io.Discard, resp.Body)
	return resp, errors.Join(err, resp.Body.Close())
}

// sustain has each client send its next archive as soon as it has an answer.
func (b bench) sustain(operation string, archives [][]byte, flags ...string) (took time.Duration, err error) {
	var memory int
	var own time.Duration
	cmd, err := b.withServer(flags, func(ctx context.Context, s *server) error {
		var callers errgroup.Group
		callers.SetLimit(clients)
		start := time.Now()
		for _, data := range archives {
			callers.Go(func() error {
				resp, err := s.request(ctx, "/v1/"+operation, data)
				if err == nil && resp.StatusCode != http.StatusOK {
					err = errors.New(resp.Status)
				}
				return err
			})
		}
		err := callers.Wait()
		took, memory, own = time.Since(start), peak(s.cmd.Process.Pid), cpuTime(s.cmd.Process.Pid)
		return err
	})
	if err == nil {
		fmt.Printf("%s: serve, %d clients: %s; without its children %.2f ms and a peak of %d MB\n",
			operation, clients, rate(len(archives), took, cmd), 1000*own.Seconds()/float64(len(archives)), memory)
	}
	return took, err
}

// overload offers ten times as many uploads at once as the queue takes, and
// follows each that is accepted to its answer.
func (b bench) overload() error {
	archives, err := b.archives()
	if err != nil {
		return err
	}
	offered := 10 * service.DefaultLimits(1).Queue
	_, err = b.withServer(nil, func(ctx context.Context, s *server) error {
		var callers errgroup.Group
		var refused, accepted, answered atomic.Int64
		for i := range offered {
			callers.Go(func() error {
				resp, err := s.request(ctx, "/v1/vet", archives[i%len(archives)], "Prefer", "respond-async", "Expect", "100-continue")
				if err != nil {
					return err
				}
				if resp.StatusCode == http.StatusTooManyRequests {
					refused.Add(1)
					return nil
				}
				accepted.Add(1)
				for job := resp.Header.Get("Location"); err == nil && resp.StatusCode == http.StatusAccepted; {
					time.Sleep(time.Second)
					resp, err = s.request(ctx, job, nil)
				}
				if err == nil && resp.StatusCode == http.StatusOK {
					answered.Add(1)
				}
				return err
			})
		}
		err := callers.Wait()
		fmt.Printf("overload: %d offered at once: %d refused with 429, %d accepted, %d of those judged, peak %d MB without workers\n",
			offered, refused.Load(), accepted.Load(), answered.Load(), peak(s.cmd.Process.Pid))
		if answered.Load() != accepted.Load() {
			return errors.Join(err, errors.New("an accepted upload was lost"))
		}
		return err
	})
	return err
}
