package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"net/http"
	"net/url"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/skillcdr/skillcdr/internal/fileset"
	"github.com/skillcdr/skillcdr/quarantine/source/internal/git"
	"github.com/skillcdr/skillcdr/skill"
)

// repository returns the skills in one commit. A skill has the same origin
// whether it was asked for by folder, by name or with the whole repository.
func (f *fetcher) repository(ctx context.Context, a repository) (iter.Seq[item], error) {
	entries, origin, err := f.clone(ctx, &a)
	if err != nil {
		return nil, err
	}
	origin.Named = suffixed(redact(a.url), "/", a.path)
	if a.skill != "" {
		if a.path, err = folderOf(entries, a.skill); err != nil {
			return nil, err
		}
	}

	var items iter.Seq[item]
	name := path.Base(cmp.Or(a.path, strings.TrimSuffix(a.url.Path, ".git")))
	switch {
	case len(entries) == 0:
		return nil, fmt.Errorf("commit %s has no such folder or file", origin.Commit)
	case entries[0].Path == a.path && entries[0].Mode.IsRegular():
		items = f.finder.Bytes(a.String(), name, entries[0].Data, origin)
	default:
		items = f.finder.Entries(a.String(), name, listing(entries, a.path), origin)
	}
	return func(yield func(item) bool) {
		for it := range items {
			at := a
			if _, folder, ok := strings.Cut(strings.TrimPrefix(it.Source, a.String()), skill.MemberSeparator); ok {
				at.path = path.Join(a.path, folder)
			}
			it.Source, it.Origin.Source = at.String(), suffixed(redact(a.url), "/", at.path)
			if !yield(it) {
				return
			}
		}
	}, nil
}

// clone fetches what a commit holds under a.path, once it has settled a's ref and path.
func (f *fetcher) clone(ctx context.Context, a *repository) ([]git.Entry, skill.Origin, error) {
	refsURL := a.url.JoinPath(git.RefsPath)
	refsURL.RawQuery = git.RefsQuery
	resp, err := f.do(ctx, request{url: refsURL, limit: maxDocumentBytes})
	if status := statusOf(err); status == http.StatusUnauthorized || status == http.StatusNotFound {
		err = fmt.Errorf("no such repository, or it is private: %w", err)
	}
	if err != nil {
		return nil, skill.Origin{}, err
	}
	refs, err := git.ParseRefs(resp.body)
	if err != nil {
		return nil, skill.Origin{}, err
	}
	id, err := a.settle(refs)
	if err != nil {
		return nil, skill.Origin{}, err
	}
	origin := originOf("", a.url, resp)

	// As in git, the first request's redirects move the repository.
	service := resp.url.ResolveReference(&url.URL{Path: "../" + git.Service})
	resp, err = f.do(ctx, request{url: service, contentType: git.RequestType, body: refs.Request(id), limit: maxDownloadBytes})
	if err != nil {
		return nil, origin, err
	}
	pack, err := git.ParsePack(resp.body, maxExpandedBytes)
	if err != nil {
		return nil, origin, err
	}
	commit, err := pack.Commit(id)
	if err != nil {
		return nil, origin, err
	}
	origin.Version, origin.Commit = a.ref, commit.String()
	origin.Redirects = append(origin.Redirects, resp.redirects...)
	entries, err := pack.Entries(commit, a.path)
	return entries, origin, err
}

// settle finds the ref among those of the server, and leaves in a.path only
// the place in the commit.
func (a *repository) settle(refs *git.Refs) (git.ID, error) {
	id, found := refs.Find(cmp.Or(a.ref, "HEAD"))
	if a.refInPath {
		found = false
		for parts := strings.Split(a.path, "/"); !found && len(parts) > 0; {
			a.ref, parts = path.Join(a.ref, parts[0]), parts[1:]
			a.path = path.Join(parts...)
			id, found = refs.Find(a.ref)
		}
	}
	if !found {
		return id, errors.New("no such branch or tag; a commit needs all 40 digits")
	}
	if folder, file := path.Split(a.path); skill.IsManifest(file) {
		a.path = strings.TrimSuffix(folder, "/") // the skill is more than its manifest
	}
	return id, nil
}

// listing returns the entries below a folder, with paths relative to it.
func listing(entries []git.Entry, folder string) []fileset.Entry {
	var listed []fileset.Entry
	for _, e := range entries {
		name, below := strings.CutPrefix(e.Path, folder+"/")
		if !below && folder != "" {
			continue
		}
		entry := fileset.Entry{Path: name, Mode: e.Mode, Size: int64(len(e.Data)), Read: func() ([]byte, error) { return e.Data, nil }}
		if !e.Mode.IsRegular() {
			// A submodule has no data, and so is reported as a link that leads nowhere.
			entry.Mode, entry.Target = fs.ModeSymlink, string(e.Data[:min(len(e.Data), maxLinkBytes)])
		}
		listed = append(listed, entry)
	}
	return listed
}

const maxLinkBytes = 4096

// folderOf returns the folder of the one skill that has a name, by its folder
// or its front matter.
func folderOf(entries []git.Entry, name string) (string, error) {
	var folders []string
	for _, e := range entries {
		folder, file := path.Split(e.Path)
		if skill.IsManifest(file) && (strings.EqualFold(path.Base(folder), name) || strings.EqualFold(declaredName(e.Data), name)) {
			folders = append(folders, strings.TrimSuffix(folder, "/"))
		}
	}
	switch len(folders) {
	case 0:
		return "", fmt.Errorf("no skill is named %q; in this form @ starts a skill's name, and # a ref", name)
	case 1:
		return folders[0], nil
	}
	return "", fmt.Errorf("%d skills are named %q; name a folder, such as %q or %q", len(folders), name, folders[0], folders[1])
}

// declaredName reads only the line that holds the name, as the rest of a front
// matter is often not valid YAML.
func declaredName(manifest []byte) string {
	_, rest, _ := bytes.Cut(manifest, []byte("\nname:"))
	line, _, _ := bytes.Cut(rest[:min(len(rest), 256)], []byte("\n"))
	var name string
	_ = yaml.Unmarshal(line, &name) // without a name, the folder decides
	return name
}
