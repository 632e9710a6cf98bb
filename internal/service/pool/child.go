package pool

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/internal/service/wire"
	"github.com/skillcdr/skillcdr/policy"
)

// A setup is the first frame to a worker.
type setup struct {
	Tool   string
	Policy *policy.Policy
	Memory int64
}

const (
	// confined is the first frame from a worker that is under Landlock.
	confined = "confined"
	// outOfMemory is in the last words of a worker that has passed its cap. The
	// runtime uses the same when the kernel refuses it memory.
	outOfMemory = "out of memory"

	watchInterval = 20 * time.Millisecond
	// gcPercent trades memory for time: a worker keeps next to nothing between jobs.
	gcPercent = 800
)

// Serve makes this process a worker for good, and returns when its parent has
// no more work.
func Serve() error {
	return serve(func(s setup) (func([]byte) []byte, error) {
		p, err := skillcdr.New(s.Policy)
		if err != nil {
			return nil, err
		}
		basis := wire.NewBasis(s.Tool, p)
		return func(request []byte) []byte { return wire.Answer(context.Background(), p, basis, request) }, nil
	})
}

func serve(prepare func(setup) (answer func([]byte) []byte, err error)) error {
	// A signal to the whole group must leave the parent its workers while it drains.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	parent := os.Getppid()
	in, out := bufio.NewReaderSize(os.Stdin, pipeBytes), bufio.NewWriterSize(os.Stdout, pipeBytes)

	var s setup
	first, err := readFrame(in, 64<<20)
	if err == nil {
		err = json.Unmarshal(first, &s)
	}
	if err != nil {
		return fmt.Errorf("reading the set-up: %w", err)
	}
	answer, err := prepare(s)
	if err != nil {
		return err
	}
	debug.SetGCPercent(gcPercent)
	debug.SetMemoryLimit(s.Memory / 4 * 3)
	var reply []byte
	if ok, err := confine(s.Memory); err != nil {
		return err
	} else if ok {
		reply = []byte(confined)
	}

	ticker := time.NewTicker(watchInterval)
	go watch(ticker.C, s.Memory, parent)
	for {
		ticker.Stop()
		if err := writeFrame(out, reply); err != nil {
			return err
		}
		request, err := readFrame(in, math.MaxInt32)
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		ticker.Reset(watchInterval)
		reply = answer(request)
	}
}

// watch ends the process if it passes its cap or outlives its parent. Nothing
// gentler stops a parser.
func watch(ticks <-chan time.Time, memory int64, parent int) {
	use := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range ticks {
		if metrics.Read(use); use[0].Value.Uint64()-use[1].Value.Uint64() > uint64(memory) {
			fmt.Fprintln(os.Stderr, outOfMemory)
			os.Exit(2)
		}
		if os.Getppid() != parent {
			os.Exit(2)
		}
	}
}
