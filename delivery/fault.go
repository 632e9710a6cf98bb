package delivery

import (
	"errors"
	"fmt"
	"strings"

	"github.com/skillcdr/skillcdr/sign"
)

// A Cause is a kind of fault. It holds none of a skill's text, so an agent may be told it.
type Cause string

// The causes.
const (
	NoClearance   Cause = "no clearance"
	BadClearance  Cause = "damaged clearance"
	WrongKey      Cause = "wrong key"
	BadSignature  Cause = "bad signature"
	WrongType     Cause = "wrong predicate type"
	RenamedFolder Cause = "renamed skill folder"
	Changed       Cause = "changed file"
	Added         Cause = "added file"
	Cache         Cause = "added cache"
	Missing       Cause = "missing file"
	Renamed       Cause = "renamed file"
	RunBit        Cause = "changed run bit"
	Link          Cause = "link"
	Unreadable    Cause = "unreadable"
	Revoked       Cause = "revoked"
	NoList        Cause = "missing revocation list"
	BadList       Cause = "damaged revocation list"
	OldList       Cause = "outdated revocation list"
	TooOld        Cause = "clearance too old"
	Approved      Cause = "approved, not cleared"
)

// A Fault is one reason for which a folder does not verify.
type Fault struct {
	Cause  Cause  `json:"cause"`
	File   string `json:"file,omitempty"` // within the skill; hostile text
	Detail string `json:"detail,omitempty"`
}

func (f Fault) String() string {
	text := string(f.Cause)
	if f.File != "" {
		text += fmt.Sprintf(" %q", f.File)
	}
	if f.Detail != "" {
		text += ": " + f.Detail
	}
	return text
}

// Faults is the error of a folder that does not verify. It is never empty.
type Faults []Fault

func (faults Faults) Error() string {
	const most = 5
	var parts []string
	for _, f := range faults[:min(len(faults), most)] {
		parts = append(parts, f.String())
	}
	if len(faults) > most {
		parts = append(parts, fmt.Sprintf("and %d more", len(faults)-most))
	}
	return strings.Join(parts, "; ")
}

func fail(cause Cause, format string, args ...any) Faults {
	return Faults{{Cause: cause, Detail: fmt.Sprintf(format, args...)}}
}

func signatureFault(err error) Faults {
	switch {
	case errors.Is(err, sign.ErrUnknownKey):
		return fail(WrongKey, "%v", err)
	case errors.Is(err, sign.ErrBadSignature):
		return fail(BadSignature, "%v", err)
	case errors.Is(err, sign.ErrWrongType):
		return fail(WrongType, "%v", err)
	}
	return fail(BadClearance, "%v", err)
}
