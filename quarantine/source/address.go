package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/skillcdr/skillcdr/skill"
)

// An address is a parsed source: a [hubSkill], [hubListing], [hubExport],
// [repository] or [webAddress].
type address interface {
	// String returns the address in its canonical form, without credentials.
	String() string
}

// A hubSkill is one skill on ClawHub.
type hubSkill struct {
	owner   string // may be "" if only one publisher uses the slug
	slug    string
	version string // or a tag; "" is the latest
}

// A hubListing is every skill on ClawHub, fetched one by one.
type hubListing struct{}

// A hubExport is ClawHub's bulk export of the skills updated since a time.
type hubExport struct{ since time.Time }

// A repository is a git repository, or a part of one.
type repository struct {
	url   *url.URL
	ref   string // "" is the default branch
	path  string // a folder or a file; "" is the root
	skill string // the name of the only skill wanted, or ""
	// refInPath says that path starts with the ref, as in a tree address. Both
	// can hold slashes, so only the server's refs tell where one ends.
	refInPath bool
}

// A webAddress is an archive, a Markdown file, an index of skills, or a site
// that has such an index.
type webAddress struct {
	url    *url.URL
	digest skill.Digest // what the operator expects of the download, or ""
}

func (a hubSkill) String() string {
	name := "clawhub:" + a.slug
	if a.owner != "" {
		name = "@" + a.owner + "/" + a.slug
	}
	return suffixed(name, "@", a.version)
}

func (hubListing) String() string   { return "clawhub:/listing" }
func (hubExport) String() string    { return "clawhub:/export" }
func (a webAddress) String() string { return redact(a.url) }
func (a repository) String() string {
	return suffixed(suffixed(redact(a.url), "/", a.path), "#", a.ref)
}

// IsRemote reports whether a source is an address rather than a path. What
// exists on disk is a path, and so is "a/b" where the folder "a" exists: a
// mistyped path must not fetch a stranger's repository.
func IsRemote(source string) bool {
	if _, err := os.Lstat(source); err == nil {
		return false
	}
	scheme, rest, _ := strings.Cut(source, ":")
	switch {
	case slices.Contains([]string{"clawhub", "github", "gitlab", "git"}, scheme) && rest != "",
		len(scheme) > 1 && strings.HasPrefix(rest, "//"),
		strings.HasPrefix(source, "git@"), strings.HasPrefix(source, "@"):
		return true
	}
	owner, rest, _ := strings.Cut(source, "/")
	_, err := os.Lstat(owner)
	return err != nil && rest != "" && isName(owner) && !strings.Contains(owner, ".")
}

// sites holds the addresses that short forms stand for.
type sites struct{ hub, github, gitlab *url.URL }

// parse reads an address. Its errors do not quote it, as it may hold a password.
func (s sites) parse(source string) (address, error) {
	scheme, rest, _ := strings.Cut(source, ":")
	switch {
	case strings.HasPrefix(source, "@"):
		return parseHub(source)
	case scheme == "clawhub":
		return parseHub(rest)
	case strings.HasPrefix(rest, "//"):
		return s.parseURL(source)
	case strings.HasPrefix(scheme, "git@"):
		return s.parseURL("ssh://" + scheme + "/" + strings.TrimPrefix(rest, "/"))
	case scheme == "git" && strings.Contains(rest, "://"):
		folder, last := path.Split(rest)
		return s.parseURL("git+" + folder + strings.Replace(last, "@", "#", 1))
	case scheme == "git": // OpenClaw's form, in which "@" starts a ref
		return s.parseShort(s.github, strings.Replace(rest, "@", "#", 1))
	case scheme == "github":
		return s.parseShort(s.github, rest)
	case scheme == "gitlab":
		return s.parseShort(s.gitlab, rest)
	}
	return s.parseShort(s.github, source)
}

func parseHub(text string) (address, error) {
	switch since, ok := strings.CutPrefix(text, "/export?since="); {
	case text == "/listing":
		return hubListing{}, nil
	case text == "/export":
		return hubExport{time.UnixMilli(0)}, nil
	case ok:
		day, err := time.Parse(time.DateOnly, since)
		if err != nil {
			return nil, errors.New("write the date of an export as since=2006-01-02")
		}
		return hubExport{day}, nil
	}
	name, version, pinned := strings.Cut(strings.TrimPrefix(text, "@"), "@")
	a := hubSkill{slug: strings.ToLower(name), version: version}
	owner, slug, owned := strings.Cut(a.slug, "/")
	if owned {
		a.owner, a.slug = owner, slug
	}
	if !isName(a.slug) || owned && !isName(owner) || pinned && !isName(version) {
		return nil, errors.New("write a ClawHub skill as @owner/slug or @owner/slug@version")
	}
	return a, nil
}

// parseShort reads "owner/repo[/folder][@skill][#ref[@skill]]".
func (s sites) parseShort(forge *url.URL, text string) (address, error) {
	text, fragment, _ := strings.Cut(text, "#")
	text, name, _ := strings.Cut(text, "@")
	u := *forge
	u.Path, u.Fragment = "/"+text, fragment
	a, err := s.parseRepository(&u)
	a.skill = cmp.Or(name, a.skill)
	return a, err
}

func (s sites) parseURL(text string) (address, error) {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" {
		return nil, errors.New("not a valid address of a remote host")
	}
	u.Host = strings.ToLower(u.Host)
	scheme, isGit := strings.CutPrefix(u.Scheme, "git+")
	if u.Scheme = scheme; scheme == "ssh" || scheme == "git" {
		// Forges serve each repository under the same path over HTTPS.
		u.Scheme, u.User, isGit = "https", nil, true
		u.Host = strings.TrimSuffix(u.Host, ":"+u.Port())
	}
	parts := strings.Split(strings.Trim(u.Path, "/"), "/")
	onGitHub := u.Host == s.github.Host && (len(parts) == 2 || len(parts) > 3 && isView(parts[2]))
	dash := slices.Index(parts, "-")
	onGitLab := dash < 0 && u.Host == s.gitlab.Host || dash >= 0 && dash+2 < len(parts) && isView(parts[dash+1])
	switch {
	case isGit, strings.Contains(u.Path+"/", ".git/"):
		return s.parseRepository(u)
	case onGitHub, onGitLab && (dash >= 0 || !isDownload(u.Path)):
		return s.parseRepository(u)
	case u.Host == s.hub.Host && len(parts) == 3 && parts[1] == "skills":
		return parseHub(parts[0] + "/" + parts[2])
	case u.Host == s.hub.Host && len(parts) == 2 && isName(parts[0]):
		return parseHub(parts[0] + "/" + parts[1])
	}

	a := webAddress{url: u}
	if sum, ok := strings.CutPrefix(u.Fragment, "sha256="); ok {
		if a.digest, err = parseDigest("sha256:" + sum); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// parseRepository splits a URL into a repository and a place in it.
func (s sites) parseRepository(u *url.URL) (repository, error) {
	parts := strings.Split(strings.Trim(u.Path, "/"), "/")
	end := len(parts)
	if i := slices.IndexFunc(parts, func(p string) bool { return strings.HasSuffix(p, ".git") }); i >= 0 {
		end = i + 1
	} else if i := slices.Index(parts, "-"); i >= 0 {
		end = i
	} else if u.Host == s.github.Host {
		end = 2
	}
	if end == 0 || end > len(parts) || !fs.ValidPath(strings.Join(parts, "/")) {
		return repository{}, errors.New("write a repository as owner/repo, owner/repo/folder or owner/repo#ref")
	}

	a := repository{url: &url.URL{Scheme: u.Scheme, User: u.User, Host: u.Host, Path: "/" + strings.Join(parts[:end], "/")}}
	a.ref, a.skill, _ = strings.Cut(u.Fragment, "@")
	if u.Host == s.github.Host || u.Host == s.gitlab.Host || slices.Contains(parts, "-") {
		// One spelling for each repository, since a skill's name belongs to its source.
		a.url.Path = strings.TrimSuffix(strings.ToLower(a.url.Path), ".git") + ".git"
	}
	rest := parts[end:]
	if len(rest) > 0 && rest[0] == "-" {
		rest = rest[1:]
	}
	if len(rest) > 1 && isView(rest[0]) {
		rest, a.ref, a.refInPath = rest[1:], "", true
	}
	a.path = strings.Join(rest, "/")
	return a, nil
}

func isView(part string) bool { return part == "tree" || part == "blob" }

func isDownload(name string) bool {
	return slices.ContainsFunc([]string{".md", ".zip", ".skill", ".tar", ".tgz", ".tar.gz"}, func(suffix string) bool {
		return strings.HasSuffix(strings.ToLower(name), suffix)
	})
}

// isName reports whether s is safe as one segment of a URL's path.
func isName(s string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.+"
	return s != "" && len(s) <= maxRecordedBytes && s[0] != '.' && s[0] != '-' && strings.Trim(s, allowed) == ""
}

func parseDigest(text string) (skill.Digest, error) {
	sum, ok := strings.CutPrefix(strings.ToLower(text), "sha256:")
	if !ok || !skill.Digest(sum).Valid() {
		return "", errors.New("the digest is not a SHA-256 sum of 64 hexadecimal digits")
	}
	return skill.Digest(sum), nil
}

// redact returns u without its credentials. A query may hold a token, but it
// also tells one download from another, so a short hash takes its place.
func redact(u *url.URL) string {
	text := site(u) + u.EscapedPath()
	if u.RawQuery != "" {
		text += fmt.Sprintf("?query-%.16s", skill.Sum([]byte(u.RawQuery)))
	}
	return text
}

// maxRecordedBytes bounds a part of an origin that a server chose.
const maxRecordedBytes = 200

func clipped(address string) string {
	if len(address) > maxRecordedBytes {
		return address[:maxRecordedBytes] + skill.Hole
	}
	return address
}

func suffixed(s, separator, suffix string) string {
	if suffix == "" {
		return s
	}
	return s + separator + suffix
}
