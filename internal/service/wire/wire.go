// Package wire is the protocol between a process that holds the key and the
// workers that parse for it. A [Client] turns work into requests, [Answer] turns
// a request into a reply, and a [Transport] carries both.
//
// A message is a version byte, the length of its header as four big-endian
// bytes, the header in JSON, and then raw content: an upload, or bundles as the
// quarantine packs them. A reply repeats its request's [Ticket].
package wire

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

const version = 1

// A Basis is what two processes must share to give the same verdicts.
type Basis struct {
	Tool      string       `json:"tool"`
	Catalogue string       `json:"catalogue"`
	Policy    skill.Digest `json:"policy"`
}

// NewBasis returns the basis of a pipeline in the program that tool names.
func NewBasis(tool string, p *skillcdr.Pipeline) Basis {
	return Basis{tool, p.Catalogue(), p.Policy().Digest()}
}

// Match returns an error that names the difference, unless a worker with the
// basis b may work for a service.
func (b Basis) Match(service Basis) error {
	switch {
	case b.Catalogue != service.Catalogue:
		return fmt.Errorf("the worker has catalogue %s and the service %s", b.Catalogue, service.Catalogue)
	case b.Policy != service.Policy:
		return fmt.Errorf("the worker has policy %.12s and the service %.12s", b.Policy, service.Policy)
	case b.Tool != service.Tool:
		return fmt.Errorf("the worker is %s and the service %s", b.Tool, service.Tool)
	}
	return nil
}

// A Ticket binds a reply to one job and its input.
type Ticket struct {
	Job   string       `json:"job"` // random letters and digits
	Input skill.Digest `json:"input"`
	Basis Basis        `json:"basis"` // of the message's sender
}

// TicketOf returns the ticket of a request or a reply.
func TicketOf(message []byte) (Ticket, error) {
	var t Ticket
	_, err := decode(message, &t)
	return t, err
}

// Refusal returns a reply which says that a job cannot be done. Its skill is held.
func Refusal(t Ticket, cause error) []byte {
	return encode(reply{Ticket: t, Failure: cause.Error()}, nil)
}

// An Upload is an archive or a Markdown file that has not been opened.
type Upload struct {
	Source string       `json:"source"` // as results show it
	Name   string       `json:"name"`   // of the file
	Origin skill.Origin `json:"origin"`
	// Receipt, if set, is what fetch wrote beside the file. It replaces the other fields.
	Receipt []byte `json:"receipt,omitempty"`
	Data    []byte `json:"-"`
}

// A request asks for an upload to be unpacked, or else for a bundle to be examined.
type request struct {
	Ticket
	Upload *Upload `json:"upload,omitempty"`

	Folder   string              `json:"folder,omitempty"`
	Date     time.Time           `json:"date,omitzero"`
	Previous *skill.Capabilities `json:"previous,omitempty"`
	Deliver  bool                `json:"deliver,omitempty"` // the rebuilt bundle is wanted
}

type reply struct {
	Ticket
	Failure string `json:"failure,omitempty"`

	Skills []found `json:"skills,omitempty"` // their bundles follow in order
	Strays int     `json:"strays,omitempty"`

	Result *skill.Result `json:"result,omitempty"`
	// Rebuilt is the digest of the rebuilt bundle, which follows unless it is the input.
	Rebuilt skill.Digest `json:"rebuilt,omitempty"`
}

// A found is one skill of an upload, or the reason why it gave none.
type found struct {
	Source string       `json:"source"`
	Origin skill.Origin `json:"origin"`
	Folder string       `json:"folder,omitempty"`
	Size   int          `json:"size,omitempty"`
	Error  string       `json:"error,omitempty"`
}

var errDamaged = errors.New("the message is damaged")

func encode(header any, content []byte) []byte {
	text, _ := json.Marshal(header) // headers hold nothing that JSON cannot express
	message := append(make([]byte, 0, 5+len(text)+len(content)), version)
	message = binary.BigEndian.AppendUint32(message, uint32(len(text)))
	return append(append(message, text...), content...)
}

func decode(message []byte, header any) (content []byte, err error) {
	if len(message) < 5 {
		return nil, errDamaged
	}
	if message[0] != version {
		return nil, fmt.Errorf("the message has version %d, and this skillcdr reads version %d", message[0], version)
	}
	size, rest := binary.BigEndian.Uint32(message[1:]), message[5:]
	if int64(size) > int64(len(rest)) || json.Unmarshal(rest[:size], header) != nil {
		return nil, errDamaged
	}
	return rest[size:], nil
}

func appendBundle(content []byte, b *skill.Bundle) []byte {
	buffer := bytes.NewBuffer(content)
	buffer.Grow(int(b.Size()) + 128*len(b.Files()) + 64)
	_ = quarantine.Pack(buffer, b) // a buffer takes everything
	return buffer.Bytes()
}
