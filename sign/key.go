package sign

import (
	"crypto"
	"crypto/elliptic"
	"crypto/sha256"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sigstore/sigstore/pkg/cryptoutils"
	"github.com/sigstore/sigstore/pkg/signature"

	"github.com/skillcdr/skillcdr/internal/atomicfile"
)

// The names of a key pair in its folder.
const (
	KeyFile    = "key.pem"
	PublicFile = "key.pub"
)

// A Key signs. It is safe for concurrent use.
type Key struct {
	signer signature.Signer
	public *PublicKey
}

// A PublicKey verifies. It is safe for concurrent use.
type PublicKey struct {
	verifier signature.Verifier
	id       string
	der      []byte
}

// A Password returns the password of an encrypted key. It is called only for such a key.
type Password func() ([]byte, error)

// GenerateKey writes a new P-256 key pair into dir, encrypted as cosign does if
// password is not nil. It fails with [fs.ErrExist] rather than replace a key.
func GenerateKey(dir string, password Password) error {
	var encrypt cryptoutils.PassFunc
	if password != nil {
		encrypt = func(bool) ([]byte, error) { return password() }
	}
	private, public, err := cryptoutils.GeneratePEMEncodedECDSAKeyPair(elliptic.P256(), encrypt)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// A public key on its own is one that a verifier was told to trust.
	for _, name := range []string{KeyFile, PublicFile} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return &fs.PathError{Op: "making a key:", Path: filepath.Join(dir, name), Err: fs.ErrExist}
		}
	}
	if err := atomicfile.Create(filepath.Join(dir, KeyFile), private, 0o600); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, PublicFile), public, 0o644)
}

// EnsureKey returns the key in dir, and first makes what is missing of the pair.
func EnsureKey(dir string, password Password) (*Key, error) {
	key, err := LoadKey(filepath.Join(dir, KeyFile), password)
	if errors.Is(err, fs.ErrNotExist) {
		made := GenerateKey(dir, nil) // another process may get there first
		if key, err = LoadKey(filepath.Join(dir, KeyFile), password); err != nil && made != nil {
			err = made
		}
	}
	if err != nil {
		return nil, err
	}
	if _, err := os.Lstat(filepath.Join(dir, PublicFile)); err == nil {
		return key, nil
	}
	return key, atomicfile.Write(filepath.Join(dir, PublicFile), key.public.PEM(), 0o644)
}

// LoadKey reads a private key in PEM or in cosign's encrypted form.
func LoadKey(name string, password Password) (*Key, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	key, err := parseKey(data, password)
	if err != nil {
		return nil, fmt.Errorf("reading the private key %q: %w", name, err)
	}
	return key, nil
}

func parseKey(data []byte, password Password) (*Key, error) {
	private, err := cryptoutils.UnmarshalPEMToPrivateKey(data, func(bool) ([]byte, error) {
		if password == nil {
			return nil, errors.New("it is encrypted")
		}
		secret, err := password()
		return append([]byte{}, secret...), err // to the library, nil means not encrypted
	})
	if err != nil {
		return nil, err
	}
	signer, err := signature.LoadDefaultSigner(private)
	if err != nil {
		return nil, err
	}
	half, err := signer.PublicKey()
	if err != nil {
		return nil, err
	}
	public, err := newPublicKey(half)
	return &Key{signer, public}, err
}

// Public returns the key that verifies what k signs.
func (k *Key) Public() *PublicKey { return k.public }

// LoadPublicKeys reads PEM files, each of which holds one public key or several.
func LoadPublicKeys(names ...string) ([]*PublicKey, error) {
	var keys []*PublicKey
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		block, rest := pem.Decode(data)
		if block == nil {
			return nil, fmt.Errorf("%q holds no public key in PEM form", name)
		}
		for ; block != nil; block, rest = pem.Decode(rest) {
			key, err := parsePublicKey(block)
			if err != nil {
				return nil, fmt.Errorf("reading the public key %q: %w", name, err)
			}
			keys = append(keys, key)
		}
	}
	return keys, nil
}

func parsePublicKey(block *pem.Block) (*PublicKey, error) {
	key, err := cryptoutils.UnmarshalPEMToPublicKey(pem.EncodeToMemory(block))
	if err != nil {
		return nil, err
	}
	return newPublicKey(key)
}

func newPublicKey(key crypto.PublicKey) (*PublicKey, error) {
	verifier, err := signature.LoadDefaultVerifier(key)
	if err != nil {
		return nil, err
	}
	der, err := cryptoutils.MarshalPublicKeyToDER(key)
	sum := sha256.Sum256(der)
	return &PublicKey{verifier, base64.StdEncoding.EncodeToString(sum[:]), der}, err
}

// ID returns the hint by which a bundle names the key, as cosign computes it.
func (k *PublicKey) ID() string { return k.id }

// PEM returns the key as it is stored.
func (k *PublicKey) PEM() []byte { return cryptoutils.PEMEncode(cryptoutils.PublicKeyPEMType, k.der) }
