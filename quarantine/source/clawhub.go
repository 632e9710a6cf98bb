package source

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/skillcdr/skillcdr/internal/archive"
	"github.com/skillcdr/skillcdr/internal/fileset"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

// hubMetadata is a file that ClawHub adds to each download.
const hubMetadata = "_meta.json"

// A handoff is ClawHub's pointer to a skill that lives on GitHub.
type handoff struct {
	SourceRef   string `json:"sourceRef"`
	Commit      string `json:"commit"`
	Path        string `json:"path"`
	ContentHash string `json:"contentHash"`
	ArchiveURL  string `json:"archiveUrl"`
}

const handoffRef = "public-github"

type hubFile struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// An ambiguousError says that several publishers use a slug.
type ambiguousError struct{ choices []hubSkill }

func (e ambiguousError) Error() string {
	if len(e.choices) == 0 {
		return "several publishers use this slug; write @owner/slug"
	}
	return fmt.Sprintf("several publishers use this slug; choose from %v", e.choices)
}

func (f *fetcher) hubSkill(ctx context.Context, a hubSkill) item {
	a, err := f.resolveHub(ctx, a)
	if err != nil {
		return quarantine.Failed(a.String(), explainHub(err))
	}
	return f.resolvedSkill(ctx, a)
}

func (f *fetcher) resolvedSkill(ctx context.Context, a hubSkill) item {
	it, err := f.downloadHub(ctx, a)
	if err != nil {
		return quarantine.Failed(a.String(), explainHub(err))
	}
	return it
}

// resolveHub fills in the owner and the version. It resolves a tag itself,
// because a download answers an unknown one with the latest version.
func (f *fetcher) resolveHub(ctx context.Context, a hubSkill) (hubSkill, error) {
	var info struct {
		Skill struct {
			Slug string
			Tags map[string]string
		}
		LatestVersion struct{ Version string }
		Owner         struct{ Handle string }
		Moderation    struct{ IsSuspicious, IsMalwareBlocked bool }
	}
	if _, err := f.getJSON(ctx, f.api(a.query(), "skills", a.slug), &info); err != nil {
		return a, err
	}
	resolved := hubSkill{cmp.Or(strings.ToLower(info.Owner.Handle), a.owner), cmp.Or(info.Skill.Slug, a.slug), a.version}
	if tagged, ok := info.Skill.Tags[a.version]; a.version == "" {
		resolved.version = info.LatestVersion.Version // none if the skill lives on GitHub
	} else if ok && (a.version[0] < '0' || a.version[0] > '9') { // no tag may pose as a version
		resolved.version = tagged
	}
	switch {
	case !resolved.valid():
		return a, errors.New("ClawHub's answer has an invalid owner, slug or version")
	case a.owner != "" && resolved.owner != a.owner:
		return a, fmt.Errorf("ClawHub answers with another publisher's skill, %v", resolved)
	case info.Moderation.IsMalwareBlocked:
		return a, errors.New("ClawHub has blocked this skill as malware")
	case info.Moderation.IsSuspicious:
		f.warn(resolved.String(), "ClawHub marks this skill as suspicious")
	}
	return resolved, nil
}

func (f *fetcher) downloadHub(ctx context.Context, a hubSkill) (item, error) {
	var listed struct{ Version struct{ Files []hubFile } }
	query := a.query()
	if a.version != "" {
		if _, err := f.getJSON(ctx, f.api(query, "skills", a.slug, "versions", a.version), &listed); err != nil {
			return item{}, err
		}
		query.Set("version", a.version)
	}
	query.Set("slug", a.slug)
	u := f.api(query, "download")
	resp, err := f.do(ctx, request{url: u, limit: f.finder.Limits.BundleBytes})
	if err != nil {
		return item{}, err
	}
	if archive.Detect(resp.body) == "" {
		return f.followHandoff(ctx, a, resp.body)
	}

	files, omitted := archive.Unpack(resp.body, f.finder.Limits)
	files = slices.DeleteFunc(files, func(file skill.File) bool { return file.Path == hubMetadata })
	b := skill.NewBundle(a.slug, files, omitted)
	if err := checkFiles(b, listed.Version.Files); err != nil {
		return item{}, err
	}
	origin := f.hubOrigin(a, u, resp)
	origin.Address = u.String() // this query is ours, and holds no secret
	return loaded(a.String(), origin, b), nil
}

// checkFiles compares a download with the registry's list of its files. ClawHub
// silently leaves out a file that it has lost.
func checkFiles(b *skill.Bundle, listed []hubFile) error {
	sums := make(map[string]skill.Digest, len(listed))
	for _, file := range listed {
		name := norm.NFC.String(path.Clean(file.Path))
		sums[name] = skill.Digest(strings.ToLower(file.SHA256))
		unread := slices.ContainsFunc(b.Omitted(), func(o skill.Omission) bool { return strings.HasPrefix(file.Path, o.Path) })
		if b.Sum(name) == "" && name != hubMetadata && !unread {
			return fmt.Errorf("the download lacks %q, which ClawHub lists", name)
		}
	}
	for _, file := range b.Files() {
		if b.Sum(file.Path) != sums[file.Path] {
			return fmt.Errorf("%w: %q is not the file that ClawHub lists", errDigest, file.Path)
		}
	}
	return nil
}

func (f *fetcher) followHandoff(ctx context.Context, a hubSkill, pointer []byte) (item, error) {
	var h handoff
	err := json.Unmarshal(pointer, &h)
	u, urlErr := url.Parse(h.ArchiveURL)
	if err != nil || urlErr != nil || h.SourceRef != handoffRef || !isName(h.Commit) {
		return item{}, errors.New("ClawHub sent neither an archive nor a pointer to one")
	}
	resp, err := f.download(ctx, u)
	if err != nil {
		return item{}, fmt.Errorf("following ClawHub's pointer: %v", err) // not %w: the status is not ClawHub's
	}
	entries, unsafe, err := archive.List(resp.body, listLimits(f.finder.Limits))
	if err != nil || len(entries) == 0 {
		return item{}, cmp.Or(err, quarantine.ErrNoSkill)
	}
	top, _, _ := strings.Cut(entries[0].Path, "/") // GitHub wraps a commit in one folder
	folder := path.Join(top, h.Path)
	entries = within(entries, folder)
	if slices.ContainsFunc(unsafe, inFolder(folder)) {
		return item{}, errors.New("the skill has file names that are unsafe or collide")
	}
	if sum, err := contentHash(entries, f.finder.Limits); err != nil || string(sum) != strings.ToLower(h.ContentHash) {
		return item{}, cmp.Or(err, errDigest)
	}
	origin := f.hubOrigin(a, u, resp)
	origin.Commit = h.Commit
	files, omitted := fileset.Read(entries, f.finder.Limits)
	return loaded(a.String(), origin, skill.NewBundle(a.slug, files, omitted)), nil
}

// contentHash is ClawHub's digest of a folder, which is in the order of
// JavaScript's localeCompare, and takes a link for a file that holds its target.
func contentHash(entries []fileset.Entry, limits skill.Limits) (skill.Digest, error) {
	order := collate.New(language.Und)
	entries = slices.SortedStableFunc(slices.Values(entries), func(a, b fileset.Entry) int { return order.CompareString(a.Path, b.Path) })
	var lines []string
	for _, e := range entries {
		if e.Mode.IsDir() {
			continue
		}
		if e.Size > limits.FileBytes || e.Read == nil {
			return "", fmt.Errorf("%q is too large or no plain file, so the digest cannot be checked", e.Path)
		}
		data, err := e.Read()
		if err != nil {
			return "", err
		}
		lines = append(lines, fmt.Sprintf("%s\x00%d\x00%s", e.Path, len(data), skill.Sum(data)))
	}
	return skill.Sum([]byte(strings.Join(lines, "\n"))), nil
}

// within returns the entries below a folder, with paths relative to it.
func within(entries []fileset.Entry, folder string) []fileset.Entry {
	entries = slices.Clone(fileset.Under(entries, folder))
	for i := range entries {
		entries[i].Path = strings.TrimPrefix(entries[i].Path, folder+"/")
	}
	return entries
}

func inFolder(folder string) func(skill.Omission) bool {
	return func(o skill.Omission) bool { return strings.HasPrefix(o.Path, folder+"/") }
}

// explainHub gives ClawHub's meaning of a status.
func explainHub(err error) error {
	answer, ok := errors.AsType[statusError](err)
	if !ok {
		return err
	}
	switch answer.status {
	case http.StatusUnauthorized:
		return fmt.Errorf("set CLAWHUB_TOKEN to a valid token: %w", err)
	case http.StatusForbidden:
		return fmt.Errorf("ClawHub has hidden this skill or blocked it as malicious: %w", err)
	case http.StatusNotFound:
		return fmt.Errorf("no such skill or version: %w", err)
	case http.StatusGone:
		return fmt.Errorf("this skill or version was removed: %w", err)
	case http.StatusLocked:
		return fmt.Errorf("ClawHub's own scan is pending, so try again later: %w", err)
	case http.StatusConflict:
		if answer.url.Query().Has("ownerHandle") {
			return err
		}
		var conflict struct {
			Matches []struct{ OwnerHandle, Slug string }
		}
		_ = json.Unmarshal(answer.body, &conflict) // some answers are plain text, with no choices
		var ambiguous ambiguousError
		for _, m := range conflict.Matches {
			if choice := (hubSkill{owner: strings.ToLower(m.OwnerHandle), slug: m.Slug}); choice.valid() {
				ambiguous.choices = append(ambiguous.choices, choice)
			}
		}
		return ambiguous
	}
	return err
}

func (f *fetcher) hubOrigin(a hubSkill, u *url.URL, resp *response) skill.Origin {
	origin := originOf(f.hub.JoinPath(a.owner, a.slug).String(), u, resp)
	origin.Version = a.version
	return origin
}

func (f *fetcher) api(query url.Values, parts ...string) *url.URL {
	u := f.hub.JoinPath("api", "v1").JoinPath(parts...)
	u.RawQuery = query.Encode()
	return u
}

func (a hubSkill) query() url.Values {
	if a.owner == "" {
		return url.Values{}
	}
	return url.Values{"ownerHandle": {a.owner}}
}

func (a hubSkill) valid() bool {
	return isName(a.owner) && isName(a.slug) && (a.version == "" || isName(a.version))
}
