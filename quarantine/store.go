package quarantine

import (
	"crypto/rand"
	"database/sql"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/lockedfile"
	_ "modernc.org/sqlite" // the driver
)

// ledgerVersion is the version of schema.sql.
const ledgerVersion = 1

//go:embed schema.sql
var schema string

// A Store is the quarantine of one state folder. It is safe for concurrent use.
// Methods that change it must be called within [Store.Exclusively].
type Store struct {
	dir        string
	issuer     string
	db         *sql.DB
	lock       *lockedfile.Mutex
	statements sync.Map // by text, a func() (*sql.Stmt, error)
}

// Open opens the quarantine in a state folder, and makes it on first use.
func Open(state string) (*Store, error) {
	dir, err := filepath.Abs(filepath.Join(state, "quarantine"))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Join(dir, "payloads"), 0o700); err != nil {
		return nil, err
	}
	name := filepath.Join(dir, "ledger.db")
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(name), "/"), // a drive letter needs the slash too
		RawQuery: "_pragma=busy_timeout(60000)&_pragma=synchronous(normal)&_txlock=immediate",
	}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // a second would lose its cache at each write of the first

	s := &Store{dir: dir, db: db, lock: lockedfile.MutexAt(filepath.Join(dir, "lock"))}
	if err := s.Exclusively(s.prepare); err != nil {
		return nil, errors.Join(fmt.Errorf("opening the ledger %q: %w", name, err), db.Close())
	}
	return s, nil
}

func (s *Store) prepare() error {
	var version int
	if err := s.db.QueryRow(`PRAGMA user_version`).Scan(&version); err != nil {
		return err
	}
	if version > ledgerVersion {
		return fmt.Errorf("version %d needs a newer skillcdr", version)
	}
	if version == 0 {
		script := fmt.Sprintf(`PRAGMA journal_mode = wal; BEGIN; %s INSERT INTO issuer VALUES ('%s'); PRAGMA user_version = %d; COMMIT`,
			schema, strings.ToLower(rand.Text()[:16]), ledgerVersion)
		if _, err := s.db.Exec(script); err != nil {
			return err
		}
	}
	return s.db.QueryRow(`SELECT id FROM issuer`).Scan(&s.issuer)
}

// Close closes the ledger.
func (s *Store) Close() error { return s.db.Close() }

// Issuer returns the random name that tells this ledger from others.
func (s *Store) Issuer() string { return s.issuer }

// Exclusively calls do while no other goroutine or process is within it for
// this store. The lock spans the ledger and the files that it describes, and
// ends with the process: work that is found unfinished under it was abandoned.
func (s *Store) Exclusively(do func() error) error {
	unlock, err := s.lock.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	return do()
}

// A change is one statement of a transaction.
type change struct {
	statement string
	args      []any
}

func do(statement string, args ...any) change { return change{statement, args} }

// commit appends entries to the ledger and makes changes, all or nothing.
func (s *Store) commit(entries []Entry, changes ...change) error {
	appends, err := s.chain(entries)
	if err != nil {
		return err
	}
	changes = append(appends, changes...)
	statements := make([]*sql.Stmt, len(changes))
	for i, c := range changes { // before the transaction takes the one connection
		if statements[i], err = s.statement(c.statement); err != nil {
			return err
		}
	}
	tx, err := s.db.Begin()
	if err != nil {
		return fmt.Errorf("writing the ledger: %w", err)
	}
	for i, c := range changes {
		if _, err := tx.Stmt(statements[i]).Exec(c.args...); err != nil {
			return errors.Join(fmt.Errorf("writing the ledger: %w", err), tx.Rollback())
		}
	}
	return tx.Commit()
}

// sync makes what was committed survive a power cut, as an operator's decision must.
func (s *Store) sync() error {
	_, err := s.db.Exec(`PRAGMA wal_checkpoint(passive)`)
	return err
}

func (s *Store) statement(text string) (*sql.Stmt, error) {
	prepare, ok := s.statements.Load(text)
	if !ok {
		prepare, _ = s.statements.LoadOrStore(text, sync.OnceValues(func() (*sql.Stmt, error) { return s.db.Prepare(text) }))
	}
	return prepare.(func() (*sql.Stmt, error))()
}

// all returns the rows of a query. columns says where in a T each column goes.
func all[T any](s *Store, columns func(*T) []any, query string, args ...any) ([]*T, error) {
	statement, err := s.statement(query)
	if err != nil {
		return nil, err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return nil, fmt.Errorf("reading the ledger: %w", err)
	}
	defer func() { _ = rows.Close() }()
	var found []*T
	for rows.Next() {
		row := new(T)
		if err := rows.Scan(columns(row)...); err != nil {
			return nil, fmt.Errorf("reading the ledger: %w", err)
		}
		found = append(found, row)
	}
	return found, rows.Err()
}

// first returns the first row of a query, or nil.
func first[T any](s *Store, columns func(*T) []any, query string, args ...any) (*T, error) {
	found, err := all(s, columns, query+` LIMIT 1`, args...)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// pages yields the rows of a query whose parameter is the last key seen. The
// connection is free between pages, so the consumer may use the store.
func pages[T any](s *Store, columns func(*T) []any, key func(*T) int64, query string) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for last := int64(0); ; {
			page, err := all(s, columns, query+` LIMIT 256`, last)
			if err != nil {
				yield(nil, err)
			}
			if len(page) == 0 {
				return
			}
			for _, row := range page {
				if last = key(row); !yield(row, nil) {
					return
				}
			}
		}
	}
}

func oneColumn[T any](value *T) []any { return []any{value} }

// fromJSON scans a column into the value that it points to.
type fromJSON struct{ value any }

func (j fromJSON) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), j.value)
}

// toJSON encodes this package's records, which hold nothing that JSON cannot express.
func toJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}
