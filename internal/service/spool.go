package service

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/skillcdr/skillcdr/internal/atomicfile"
)

const (
	spoolVersion = 1
	uploadSuffix = ".upload"
	answerSuffix = ".answer"
	answerLife   = 24 * time.Hour
)

// A spool is the folder of the jobs that are not done, and of the answers that
// are kept. Each file is a line of JSON and then raw content.
type spool string

type spooled struct {
	Version int `json:"version"`
	Size    int `json:"size"` // of the content
	Header  any `json:"header"`
}

// errTorn is the error of a file whose writing was cut short.
var errTorn = errors.New("it is not whole")

// newJobID returns a name that sorts after those before it.
func newJobID() string {
	return fmt.Sprintf("%016x%s", time.Now().UnixNano(), strings.ToLower(rand.Text()[:16]))
}

// put keeps a job. Only one whose caller will not wait has to outlast a power
// cut: any other caller would notice, and send it again.
func (s spool) put(j *job) error {
	save := os.WriteFile
	if j.detached {
		save = atomicfile.Write
	}
	return s.write(save, j.id+uploadSuffix, j.upload, j.upload.Data)
}

func (s spool) finish(j *job) error {
	if j.detached {
		if err := s.write(atomicfile.Write, j.id+answerSuffix, j.answer, j.answer.Body); err != nil {
			return err
		}
	}
	return s.remove(j.id + uploadSuffix)
}

func (s spool) answer(id string) (a answer, err error) {
	if len(id) != 32 || strings.Trim(id, "0123456789abcdefghijklmnopqrstuvwxyz") != "" {
		return a, fs.ErrNotExist
	}
	body, err := s.read(id+answerSuffix, &a)
	a.Body = body
	return a, err
}

// unfinished makes the folder, and returns its jobs in the order of their acceptance.
func (s spool) unfinished() (jobs []*job, err error) {
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return nil, err
	}
	files, err := os.ReadDir(string(s))
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if id, ok := strings.CutSuffix(file.Name(), uploadSuffix); ok {
			j := &job{id: id}
			data, err := s.read(file.Name(), &j.upload)
			if j.upload.Data = data; err == nil {
				jobs = append(jobs, j)
			} else if errors.Is(err, errTorn) { // it was never accepted
				err = s.remove(file.Name())
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return jobs, nil
}

// expire removes the answers, and the remains of interrupted writes, from before a time.
func (s spool) expire(before time.Time) error {
	files, err := os.ReadDir(string(s))
	for _, file := range files {
		if info, gone := file.Info(); gone == nil && info.ModTime().Before(before) && !strings.HasSuffix(file.Name(), uploadSuffix) {
			err = errors.Join(err, s.remove(file.Name()))
		}
	}
	return err
}

func (s spool) write(save func(string, []byte, fs.FileMode) error, name string, header any, content []byte) error {
	line, err := json.Marshal(spooled{spoolVersion, len(content), header})
	if err != nil {
		return err
	}
	return save(filepath.Join(string(s), name), append(append(line, '\n'), content...), 0o600)
}

func (s spool) read(name string, header any) (content []byte, err error) {
	name = filepath.Join(string(s), name)
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	line, content, _ := bytes.Cut(data, []byte("\n"))
	record := spooled{Header: header}
	if err = json.Unmarshal(line, &record); record.Version > spoolVersion {
		return nil, fmt.Errorf("%q has version %d, which needs a newer skillcdr", name, record.Version)
	} else if err != nil || len(content) != record.Size {
		return nil, fmt.Errorf("reading %q: %w", name, errTorn)
	}
	return content, nil
}

// remove tolerates another service on the same state folder having been first.
func (s spool) remove(name string) error {
	if err := os.Remove(filepath.Join(string(s), name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
