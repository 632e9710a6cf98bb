// Load measures a skillcdr binary on a folder with one skill in each subfolder,
// and prints the figures of docs/service.md. It sends only to a service that it
// starts itself on loopback. It reads /proc, so it needs Linux.
//
//	load [-n COUNT] BINARY FOLDER stream|scan|vet|cluster|overload...
package main

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A bench is one measurement's inputs, and its own empty folder.
type bench struct {
	program string
	skills  []string
	dir     string
}

func main() {
	log.SetFlags(0)
	count := flag.Int("n", 100_000, "how many skills to stream")
	if flag.Parse(); flag.NArg() < 3 {
		log.Fatal("usage: load [-n COUNT] BINARY FOLDER stream|scan|vet|cluster|overload...")
	}
	skills, err := filepath.Glob(filepath.Join(flag.Arg(1), "*"))
	if err != nil || len(skills) == 0 {
		log.Fatalf("no skills in %q", flag.Arg(1))
	}
	for _, name := range flag.Args()[2:] {
		b := bench{program: flag.Arg(0), skills: skills}
		if b.dir, err = os.MkdirTemp("", "load"); err != nil {
			log.Fatal(err)
		}
		switch name {
		case "stream":
			err = b.stream(*count)
		case "scan", "vet":
			err = b.compare(name)
		case "cluster":
			err = b.cluster()
		case "overload":
			err = b.overload()
		default:
			err = errors.New("there is no such measurement")
		}
		if err := errors.Join(err, os.RemoveAll(b.dir)); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
}

func (b bench) command(state string, args ...string) *exec.Cmd {
	cmd := exec.Command(b.program, args...)
	cmd.Env = []string{"SKILLCDR_HOME=" + filepath.Join(b.dir, state), "SKILLCDR_TOKEN=" + token}
	return cmd
}

// stream sends the skills through one scan again and again, and times each pass.
func (b bench) stream(count int) error {
	cmd := b.command("state", "scan", "-", "--format", "jsonl", "--fail-on", "never")
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return err
	}
	go func() {
		for i := range count {
			_, _ = fmt.Fprintln(in, b.skills[i%len(b.skills)]) // Wait reports a scan that has ended
		}
	}()
	// Only the end of its input ends the scan, so a missing result would leave both sides waiting.
	stalled := time.AfterFunc(time.Minute, func() { _ = in.Close() })

	results := bufio.NewScanner(out)
	results.Buffer(nil, 64<<20)
	start, last, lastCPU, done := time.Now(), time.Now(), time.Duration(0), 0
	for done < count && results.Scan() {
		stalled.Reset(time.Minute)
		if done++; done%len(b.skills) == 0 {
			cpu := cpuTime(cmd.Process.Pid)
			fmt.Printf("stream: %6d skills: this pass %5.1f s, %5.1f s of CPU, peak so far %d MB\n",
				done, time.Since(last).Seconds(), (cpu - lastCPU).Seconds(), peak(cmd.Process.Pid))
			last, lastCPU = time.Now(), cpu
		}
	}
	memory := peak(cmd.Process.Pid)
	_ = errors.Join(in.Close(), out.Close()) // Wait has the outcome
	if err := cmd.Wait(); err != nil || done < count {
		return fmt.Errorf("%d results for %d skills: %v", done, count, err)
	}
	fmt.Printf("stream: %s, peak %d MB\n", rate(count, time.Since(start), cmd), memory)
	return nil
}

// compare runs a command over an archive of each skill, and then its route over the same archives.
func (b bench) compare(operation string) error {
	archives, err := b.archives()
	if err != nil {
		return err
	}
	var list strings.Builder
	for i, data := range archives {
		name := filepath.Join(b.dir, strconv.Itoa(i)+".zip")
		if err := os.WriteFile(name, data, 0o600); err != nil {
			return err
		}
		list.WriteString(name + "\n")
	}
	cmd := b.command("batch", operation, "-", "--format", "jsonl")
	if cmd.Stdin = strings.NewReader(list.String()); operation == "vet" {
		cmd.Args = append(cmd.Args, "--layout", "digest")
	}
	start := time.Now()
	if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != 1 {
		return err
	}
	batch := time.Since(start)
	fmt.Printf("%s: batch: %s\n", operation, rate(len(archives), batch, cmd))

	served, err := b.sustain(operation, archives)
	if err != nil {
		return err
	}
	fmt.Printf("%s: serve has %.0f%% of the batch's throughput\n", operation, 100*batch.Seconds()/served.Seconds())
	if operation == "vet" {
		n := int64(len(archives))
		for _, part := range []string{"quarantine/payloads", "quarantine/ledger.db", "deliveries"} {
			fmt.Printf("vet: %s takes %d bytes a skill\n", part, diskUse(filepath.Join(b.dir, "service", part))/n)
		}
	}
	return nil
}

func (b bench) archives() ([][]byte, error) {
	archives := make([][]byte, len(b.skills))
	for i, dir := range b.skills {
		var packed bytes.Buffer
		w := zip.NewWriter(&packed)
		if err := errors.Join(w.AddFS(os.DirFS(dir)), w.Close()); err != nil {
			return nil, fmt.Errorf("%s: %w", dir, err)
		}
		archives[i] = packed.Bytes()
	}
	return archives, nil
}

// rate describes a process that has ended. Its CPU time includes its workers'.
func rate(skills int, took time.Duration, cmd *exec.Cmd) string {
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return fmt.Sprintf("%d skills in %.1f s, %.0f a second, %.2f ms of CPU each",
		skills, took.Seconds(), float64(skills)/took.Seconds(), 1000*cpu.Seconds()/float64(skills))
}

func cpuTime(pid int) time.Duration {
	const tick = 10 * time.Millisecond
	return time.Duration(procField(pid, "stat", ")", 11)+procField(pid, "stat", ")", 12)) * tick
}

// peak returns the most resident memory that a process has had, in MB.
func peak(pid int) int { return procField(pid, "status", "VmHWM:", 0) * 1024 / 1e6 }

// procField returns the nth number after a label in one of a process's files, or -1.
func procField(pid int, file, label string, n int) int {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	_, rest, _ := strings.Cut(string(text), label)
	if fields := strings.Fields(rest); n < len(fields) {
		if value, err := strconv.Atoi(fields[n]); err == nil {
			return value
		}
	}
	return -1
}

// diskUse counts each file and folder in whole blocks of 4 KiB.
func diskUse(root string) (total int64) {
	_ = filepath.Walk(root, func(_ string, info fs.FileInfo, err error) error { // the service has just written it all
		if err == nil {
			total += (info.Size() + 4095) &^ 4095
		}
		return err
	})
	return total
}
