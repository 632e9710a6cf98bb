package service

import (
	"archive/zip"
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/delivery"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/sign"
	"github.com/skillcdr/skillcdr/skill"
)

//go:embed openapi.yaml
var description []byte

func getDescription(http.ResponseWriter, *http.Request) answer {
	return success("application/yaml", description)
}

func getHealth(http.ResponseWriter, *http.Request) answer { return success(typeText, []byte("ok\n")) }

func (s *server) getReadiness(w http.ResponseWriter, r *http.Request) answer {
	if err := s.Ready(); err != nil {
		return failure(http.StatusServiceUnavailable, err)
	}
	return getHealth(w, r)
}

func (s *server) getKey(http.ResponseWriter, *http.Request) answer {
	return success("application/x-pem-file", s.Key.PEM())
}

func (s *server) getRevocations(http.ResponseWriter, *http.Request) answer {
	signed, err := s.Vetter.Publish(s.Target.Out)
	if err != nil {
		return s.fault(err)
	}
	return success(typeJSON, signed)
}

func (s *server) getVerdict(_ http.ResponseWriter, r *http.Request) answer {
	return s.lookUp(r, func(c *quarantine.Case, d *quarantine.Delivery) (answer, error) {
		result := c.Result
		result.Source = c.Origin.Source
		if d != nil {
			if result.Delivered = d.Path(); d.Clearance.Approval != nil {
				result.ApprovedBy = d.Clearance.Approval.By
			}
		}
		bar, err := s.Vetter.Store().Barred(result.Digest)
		if bar != "" {
			result.Error = fmt.Sprintf("this input was %s", bar)
			a := verdicts(result)
			a.Status = http.StatusGone
			return a, err
		}
		return verdicts(result), err
	})
}

func (s *server) getClearance(_ http.ResponseWriter, r *http.Request) answer {
	return s.lookUp(r, func(_ *quarantine.Case, d *quarantine.Delivery) (answer, error) {
		if d == nil {
			return undelivered(), nil
		}
		signed, err := readDelivered(d, clearanceOf(d))
		return success(typeJSON, signed), err
	})
}

func (s *server) getBundle(_ http.ResponseWriter, r *http.Request) answer {
	return s.lookUp(r, func(_ *quarantine.Case, d *quarantine.Delivery) (answer, error) {
		if d == nil {
			return undelivered(), nil
		}
		packed, err := zipDelivered(d)
		return success("application/zip", packed), err
	})
}

func undelivered() answer {
	return failure(http.StatusNotFound, errors.New("this input is not delivered"))
}

// lookUp answers with what do makes of the case of the digest in a request's
// path, and of its newest delivery, which may be nil.
func (s *server) lookUp(r *http.Request, do func(*quarantine.Case, *quarantine.Delivery) (answer, error)) answer {
	digest := strings.TrimPrefix(r.PathValue("digest"), "sha256:")
	if len(digest) != 64 || !quarantine.IsDigestPrefix(digest) {
		return failure(http.StatusBadRequest, errors.New("a digest is 64 hexadecimal digits in lower case"))
	}
	store := s.Vetter.Store()
	c, err := store.Find(digest)
	if errors.Is(err, quarantine.ErrNotFound) {
		return failure(http.StatusNotFound, errors.New("no input with this digest has been vetted"))
	} else if err != nil {
		return s.fault(err)
	}
	deliveries, err := store.DeliveriesFor(c.Result.Digest)
	if err != nil {
		return s.fault(err)
	}
	var newest *quarantine.Delivery
	if len(deliveries) > 0 {
		newest = deliveries[len(deliveries)-1]
	}
	a, err := do(c, newest)
	if err != nil {
		return s.fault(err)
	}
	return a
}

func clearanceOf(d *quarantine.Delivery) sign.File {
	return sign.File{Path: delivery.ClearanceFile, Digest: d.Signed, Size: 64 << 20}
}

// zipDelivered returns a delivered folder as an archive that verifies once it is unpacked.
func zipDelivered(d *quarantine.Delivery) ([]byte, error) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, f := range append(slices.Clip(d.Files), clearanceOf(d)) {
		data, err := readDelivered(d, f)
		if err != nil {
			return nil, err
		}
		header := &zip.FileHeader{Name: path.Join(d.Clearance.Name, f.Path), Method: zip.Deflate, Modified: d.Clearance.Issued}
		if header.SetMode(0o644); f.Executable {
			header.SetMode(0o755)
		}
		member, err := w.CreateHeader(header)
		if err == nil {
			_, err = member.Write(data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return packed.Bytes(), err
}

// readDelivered trusts the ledger, and nothing on the volume.
func readDelivered(d *quarantine.Delivery, f sign.File) ([]byte, error) {
	file, err := os.OpenInRoot(d.Volume, path.Join(d.Folder, f.Path))
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, f.Size))
	if err == nil && skill.Sum(data) != f.Digest {
		err = fmt.Errorf("%q has changed since it was delivered", file.Name())
	}
	return data, errors.Join(err, file.Close())
}
