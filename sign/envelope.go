// Package sign writes and reads what skillcdr signs: the [Clearance] of a
// delivered skill, and the list of [Revocations].
//
// Each is an in-toto statement in a DSSE envelope in a Sigstore bundle, which
// stock cosign verifies offline. There is no way to read one without verifying it.
package sign

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/skillcdr/skillcdr/skill"
)

// The reasons for which a signed document is refused.
var (
	ErrMalformed    = errors.New("not a Sigstore bundle as skillcdr writes one")
	ErrUnknownKey   = errors.New("signed by a key that is not trusted")
	ErrBadSignature = errors.New("the signature does not match")
	ErrWrongType    = errors.New("wrong predicate type")
)

const (
	bundleType    = "application/vnd.dev.sigstore.bundle.v0.3+json"
	payloadType   = "application/vnd.in-toto+json"
	statementType = "https://in-toto.io/Statement/v1"
)

type bundle struct {
	MediaType string `json:"mediaType"`
	Material  struct {
		PublicKey struct {
			Hint string `json:"hint"`
		} `json:"publicKey"`
	} `json:"verificationMaterial"`
	Envelope struct {
		Payload     []byte `json:"payload"`
		PayloadType string `json:"payloadType"`
		Signatures  [1]struct {
			Sig []byte `json:"sig"`
		} `json:"signatures"`
	} `json:"dsseEnvelope"`
}

type statement[P any] struct {
	Type          string    `json:"_type"`
	Subject       []subject `json:"subject"`
	PredicateType string    `json:"predicateType"`
	Predicate     P         `json:"predicate"`
}

type subject struct {
	Name   string `json:"name"`
	Digest struct {
		SHA256 skill.Digest `json:"sha256"`
	} `json:"digest"`
	Annotations struct {
		Size       int64 `json:"size"`
		Executable bool  `json:"executable"`
	} `json:"annotations"`
}

func seal[P any](key *Key, predicateType string, subjects []subject, predicate P) ([]byte, error) {
	payload, err := json.Marshal(statement[P]{statementType, subjects, predicateType, predicate})
	if err != nil {
		return nil, err
	}
	sig, err := key.signer.SignMessage(bytes.NewReader(signedBytes(payload)))
	if err != nil {
		return nil, fmt.Errorf("signing: %w", err)
	}
	return wrap(key.public.id, payload, sig)
}

func open[P any](data []byte, keys []*PublicKey, predicateType string) (*statement[P], error) {
	var b bundle
	if json.Unmarshal(data, &b) != nil || b.MediaType != bundleType || b.Envelope.PayloadType != payloadType {
		return nil, ErrMalformed
	}
	hint, payload, sig := b.Material.PublicKey.Hint, b.Envelope.Payload, b.Envelope.Signatures[0].Sig
	i := slices.IndexFunc(keys, func(k *PublicKey) bool { return k.id == hint })
	if i < 0 {
		return nil, ErrUnknownKey
	}
	if keys[i].verifier.VerifySignature(bytes.NewReader(sig), bytes.NewReader(signedBytes(payload))) != nil {
		return nil, ErrBadSignature
	}

	var s statement[P]
	err := json.Unmarshal(payload, &s) // a predicate of another shape still leaves the types set
	switch {
	case s.PredicateType != predicateType && path.Dir(s.PredicateType) == path.Dir(predicateType):
		return nil, fmt.Errorf("%w: version %q needs a newer skillcdr", ErrWrongType, path.Base(s.PredicateType))
	case s.PredicateType != predicateType:
		return nil, fmt.Errorf("%w %q", ErrWrongType, s.PredicateType)
	case err != nil || s.Type != statementType:
		return nil, ErrMalformed
	}
	// An agent can read the file, so no unsigned text may ride in the wrapping.
	if canonical, err := wrap(hint, payload, sig); err != nil || !bytes.Equal(canonical, data) {
		return nil, ErrMalformed
	}
	return &s, nil
}

func wrap(hint string, payload, sig []byte) ([]byte, error) {
	b := bundle{MediaType: bundleType}
	b.Material.PublicKey.Hint = hint
	b.Envelope.Payload, b.Envelope.PayloadType, b.Envelope.Signatures[0].Sig = payload, payloadType, sig
	data, err := json.Marshal(b)
	return append(data, '\n'), err
}

// signedBytes is DSSE's pre-authentication encoding.
func signedBytes(payload []byte) []byte {
	return append(fmt.Appendf(nil, "DSSEv1 %d %s %d ", len(payloadType), payloadType, len(payload)), payload...)
}
