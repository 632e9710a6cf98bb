package pool

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/skillcdr/skillcdr/internal/service/wire"
)

const startTimeout = 30 * time.Second

var errDied = errors.New("the worker died")

// A process is the parent's end of one worker.
type process struct {
	cmd      *exec.Cmd
	in       *bufio.Writer
	out      *bufio.Reader
	stderr   head
	maxReply int64
	memory   int64
	confined bool
}

func start(ctx context.Context, o Options) (*process, error) {
	p := &process{maxReply: wire.MaxMessage(o.Policy.Limits), memory: o.Memory}
	err := p.launch(o.Args)
	if err == nil {
		err = p.greet(ctx, setup{o.Tool, o.Policy, o.Memory})
	}
	if err != nil {
		return nil, fmt.Errorf("starting a worker: %w", err)
	}
	return p, nil
}

func (p *process) launch(args []string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if runtime.GOOS == "linux" {
		program = "/proc/self/exe" // still this program after an upgrade has replaced its file
	}
	// A worker has one job at a time, and each core would cost it threads.
	p.cmd = &exec.Cmd{Path: program, Args: args, Env: []string{"GOMAXPROCS=1"}, Stderr: &p.stderr}
	in, err := p.cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := p.cmd.StdoutPipe()
	if err != nil {
		return err
	}
	p.in, p.out = bufio.NewWriterSize(in, pipeBytes), bufio.NewReaderSize(out, pipeBytes)
	return p.cmd.Start()
}

func (p *process) greet(ctx context.Context, s setup) error {
	request, err := json.Marshal(s)
	if err != nil {
		p.stop()
		return err
	}
	reply, err := p.call(ctx, request, startTimeout)
	p.confined = string(reply) == confined
	return err
}

// call makes one exchange. After an error the process has ended.
func (p *process) call(ctx context.Context, request []byte, timeout time.Duration) (reply []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	spare := context.AfterFunc(ctx, p.kill)
	if err = writeFrame(p.in, request); err == nil {
		reply, err = readFrame(p.out, p.maxReply)
	}
	if spare() && err == nil {
		return reply, nil
	}

	p.stop()
	switch lastWords, _, _ := strings.Cut(string(p.stderr), "\n"); {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("the worker did not finish within %v", timeout)
	case errors.Is(err, errTooLarge):
		return nil, err
	case strings.Contains(lastWords, outOfMemory):
		return nil, fmt.Errorf("the worker needed more than %d MiB of memory", p.memory>>20)
	case lastWords != "":
		return nil, fmt.Errorf("%w: %s", errDied, lastWords)
	}
	return nil, fmt.Errorf("%w: %v", errDied, p.cmd.ProcessState)
}

func (p *process) kill() { _ = p.cmd.Process.Kill() } // it may have ended already

func (p *process) stop() {
	p.kill()
	_ = p.cmd.Wait() // ProcessState has the outcome
}

// A head keeps the start of what is written to it, which is where the runtime
// names the cause of a crash.
type head []byte

func (h *head) Write(data []byte) (int, error) {
	*h = append(*h, data[:min(len(data), 200-len(*h))]...)
	return len(data), nil
}

// pipeBytes is what a pipe holds, so that most frames take one system call.
const pipeBytes = 64 << 10

var errTooLarge = errors.New("the message to or from the worker is too large")

func writeFrame(w *bufio.Writer, message []byte) error {
	_, _ = w.Write(binary.BigEndian.AppendUint32(w.AvailableBuffer(), uint32(len(message)))) // Flush reports the first error
	_, _ = w.Write(message)
	return w.Flush()
}

func readFrame(r io.Reader, limit int64) ([]byte, error) {
	var size uint32
	if err := binary.Read(r, binary.BigEndian, &size); err != nil {
		return nil, err
	}
	if int64(size) > limit {
		return nil, errTooLarge
	}
	message := make([]byte, size)
	_, err := io.ReadFull(r, message)
	return message, err
}
