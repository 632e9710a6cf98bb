package service

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/skillcdr/skillcdr/internal/archive"
	"github.com/skillcdr/skillcdr/internal/service/wire"
	"github.com/skillcdr/skillcdr/skill"
)

// minRate is the slowest transfer that is waited for, in bytes a second.
const minRate = 64 << 10

func transferTime(size int64) time.Duration { return time.Duration(size) * time.Second / minRate }

const unnamed = "upload"

var errBusy = errors.New("the queue is full; try again")

// A place is one upload's share of the queue.
type place struct {
	server *server
	bytes  int64
}

// enter returns a place, or nil if the queue is full and force is not set.
func (s *server) enter(force bool) *place {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.queued >= s.Queue && !force {
		return nil
	}
	s.queued++
	return &place{server: s}
}

// grow reports whether the queue has room for what was added. An upload that is
// alone always fits.
func (p *place) grow(bytes int) bool {
	s := p.server
	s.mu.Lock()
	defer s.mu.Unlock()
	p.bytes += int64(bytes)
	s.bytes += int64(bytes)
	return s.bytes <= s.QueueBytes || s.bytes == p.bytes
}

func (p *place) leave() {
	s := p.server
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queued--
	s.bytes -= p.bytes
}

// receive reads an upload into a place in the queue. If the place is nil, the
// answer says why.
func (s *server) receive(w http.ResponseWriter, r *http.Request) (wire.Upload, *place, answer) {
	refuse := func(status int, err error) (wire.Upload, *place, answer) {
		return wire.Upload{}, nil, failure(status, err)
	}
	limit := s.Workers.Pipeline.Policy().Limits.BundleBytes
	tooLarge := func() error { return fmt.Errorf("an upload may have at most %d bytes", limit) }
	u, err := describe(r)
	switch {
	case err != nil:
		return refuse(http.StatusBadRequest, err)
	case r.ContentLength > limit:
		return refuse(http.StatusRequestEntityTooLarge, tooLarge())
	}
	p := s.enter(false)
	if p == nil {
		return refuse(http.StatusTooManyRequests, errBusy)
	}

	// Memory is committed as bytes arrive, and not on the caller's word.
	data := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), 1<<20)+bytes.MinRead))
	_, err = data.ReadFrom(&pacedBody{http.MaxBytesReader(w, r.Body, limit), http.NewResponseController(w), p, time.Now()})
	if err != nil {
		p.leave()
		switch {
		case errors.Is(err, errBusy):
			return refuse(http.StatusTooManyRequests, err)
		case errors.As(err, new(*http.MaxBytesError)):
			return refuse(http.StatusRequestEntityTooLarge, tooLarge())
		case errors.Is(err, os.ErrDeadlineExceeded):
			return refuse(http.StatusRequestTimeout, errors.New("the upload is too slow"))
		}
		return refuse(http.StatusBadRequest, fmt.Errorf("reading the upload: %w", err))
	}

	if u.Data = data.Bytes(); u.Name == unnamed && archive.Detect(u.Data) == "" {
		p.leave()
		return refuse(http.StatusUnprocessableEntity, errors.New("the body is no zip, tar or tar.gz archive; send one Markdown file as text/markdown"))
	}
	// The prefix keeps a caller from passing for a path or a registry. Without a
	// source of its own, no upload is an update of another.
	if u.Source == "" {
		u.Source = "sha256:" + string(skill.Sum(u.Data))
	}
	u.Source = "upload:" + u.Source
	u.Origin.Source = u.Source
	return u, p, answer{}
}

// describe returns what a request says about its body.
func describe(r *http.Request) (wire.Upload, error) {
	name := unnamed
	switch kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind {
	case "multipart/form-data":
		return wire.Upload{}, errors.New("send the archive itself as the body, and not a form")
	case "text/markdown":
		name += ".md"
	}
	query := r.URL.Query()
	for key, values := range query {
		if key != "name" && key != "source" {
			return wire.Upload{}, errors.New("the only parameters are name and source")
		}
		if len(values) > 1 {
			return wire.Upload{}, fmt.Errorf("%s is given twice", key)
		}
	}
	u := wire.Upload{Name: cmp.Or(query.Get("name"), name), Source: query.Get("source")}
	if len(u.Name) > 255 {
		return u, errors.New("name is longer than 255 bytes")
	}
	// The source goes into the clearance, which an agent reads.
	if len(u.Source) > 255 || strings.Trim(u.Source, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._@/:-") != "" {
		return u, errors.New("source may have up to 255 letters, digits and ._@/:-")
	}
	return u, nil
}

// A pacedBody ends an upload that stalls, crawls or overfills the queue.
type pacedBody struct {
	body       io.Reader
	connection *http.ResponseController
	place      *place
	start      time.Time
}

func (b *pacedBody) Read(buffer []byte) (int, error) {
	lag := max(0, time.Since(b.start)-transferTime(b.place.bytes))
	if err := b.connection.SetReadDeadline(time.Now().Add(b.place.server.Patience - lag)); err != nil {
		return 0, err
	}
	n, err := b.body.Read(buffer)
	if !b.place.grow(n) {
		return 0, errBusy
	}
	if err == io.EOF { // the server goes on reading, to notice a caller who leaves
		return n, cmp.Or(b.connection.SetReadDeadline(time.Time{}), err)
	}
	return n, err
}
