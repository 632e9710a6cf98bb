package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/internal/archive"
	"github.com/skillcdr/skillcdr/internal/fileset"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

// indexSchema identifies version 0.2 of the index. Version 0.1 names no schema.
const indexSchema = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"

var errDigest = errors.New("the download does not match its digest")

type index struct {
	Schema string       `json:"$schema"`
	Skills []indexEntry `json:"skills"`
}

type indexEntry struct {
	Name   string   `json:"name"`
	Type   string   `json:"type"`
	URL    string   `json:"url"`
	Digest string   `json:"digest"`
	Files  []string `json:"files"` // version 0.1 has these in place of the three above
}

// web returns the skills of a download, or else of the site's index.
func (f *fetcher) web(ctx context.Context, a webAddress) (iter.Seq[item], error) {
	mustDownload := isDownload(a.url.Path) || a.digest != ""
	if !mustDownload && path.Base(a.url.Path) == "index.json" {
		return f.index(ctx, a.url, a.url.Fragment)
	}
	if mustDownload || strings.Trim(a.url.Path, "/") != "" {
		items, err := f.file(ctx, a)
		if mustDownload || !errors.Is(err, errNoDownload) && statusOf(err) != http.StatusNotFound {
			return items, err
		}
	}
	for _, folder := range []string{"agent-skills", "skills"} {
		u := *a.url
		u.Path, u.RawPath = path.Join("/", u.Path, ".well-known", folder, "index.json"), ""
		if items, err := f.index(ctx, &u, a.url.Fragment); statusOf(err) != http.StatusNotFound {
			return items, err
		}
	}
	return nil, errors.New("no archive, Markdown file or index of skills is there; write a git repository with .git or git+https://")
}

var errNoDownload = errors.New("the server sent a web page, or something else that is no archive or Markdown file")

func (f *fetcher) file(ctx context.Context, a webAddress) (iter.Seq[item], error) {
	resp, err := f.download(ctx, a.url)
	if err != nil {
		return nil, err
	}
	if a.digest != "" && skill.Sum(resp.body) != a.digest {
		return nil, errDigest
	}
	folder, name := path.Split(a.url.Path)
	if skill.IsManifest(name) {
		name = path.Base(folder) + ".md" // the folder names the skill
	}
	switch {
	case archive.Detect(resp.body) != "":
	case bytes.HasPrefix(resp.body, []byte("---")):
		name += ".md"
	case !isDownload(name), strings.HasPrefix(resp.header.Get("Content-Type"), "text/html"):
		return nil, errNoDownload
	}
	return f.finder.Bytes(a.String(), name, resp.body, originOf(a.String(), a.url, resp)), nil
}

// index returns the skills of a well-known index: all, or the one with a name.
func (f *fetcher) index(ctx context.Context, u *url.URL, name string) (iter.Seq[item], error) {
	var idx index
	resp, err := f.getJSON(ctx, u, &idx)
	if err != nil {
		return nil, err
	}
	if idx.Schema != "" && idx.Schema != indexSchema {
		return nil, errors.New("the index has a schema that this version of skillcdr does not know")
	}
	idx.Skills = slices.DeleteFunc(idx.Skills, func(e indexEntry) bool { return name != "" && e.Name != name })
	if len(idx.Skills) == 0 {
		return nil, errors.New("the index lists no such skill")
	}
	fetch := f.indexedDownload
	if idx.Schema == "" {
		fetch = f.indexedFiles
	}
	return each(idx.Skills, func(e indexEntry) iter.Seq[item] {
		if !isName(e.Name) {
			return one(quarantine.Failed(redact(u), errors.New("a skill in the index has an invalid name")))
		}
		source := redact(u) + "#" + e.Name
		items, err := fetch(ctx, source, resp, e)
		if err != nil {
			return one(quarantine.Failed(source, err))
		}
		return items
	}), nil
}

func (f *fetcher) indexedDownload(ctx context.Context, source string, idx *response, e indexEntry) (iter.Seq[item], error) {
	extension, known := map[string]string{"skill-md": ".md", "archive": ".zip"}[e.Type]
	u, err := idx.url.Parse(e.URL)
	if !known || err != nil {
		return nil, errors.New("the index gives an unknown type or an invalid address")
	}
	digest, err := parseDigest(e.Digest)
	if err != nil {
		return nil, err
	}
	resp, err := f.do(ctx, request{url: u, limit: f.finder.Limits.BundleBytes})
	if err != nil {
		return nil, err
	}
	if skill.Sum(resp.body) != digest {
		return nil, errDigest
	}
	resp.redirects = slices.Concat(idx.redirects, resp.redirects)
	return f.finder.Bytes(source, e.Name+extension, resp.body, indexedOrigin(source, u, resp)), nil
}

func (f *fetcher) indexedFiles(ctx context.Context, source string, idx *response, e indexEntry) (iter.Seq[item], error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()

	folder := idx.url.ResolveReference(&url.URL{Path: e.Name + "/"})
	origin := indexedOrigin(source, folder, idx)
	var files []skill.File
	var size int64
	for _, name := range e.Files {
		if err := errors.Join(fileset.CheckPath(name), fileset.CheckTotals(len(e.Files), size, f.finder.Limits)); err != nil {
			return nil, fmt.Errorf("the index lists files that cannot be read: %w", err)
		}
		resp, err := f.do(ctx, request{url: folder.ResolveReference(&url.URL{Path: name}), limit: f.finder.Limits.FileBytes})
		if err != nil {
			return nil, err
		}
		if len(origin.Redirects) < maxRedirects {
			origin.Redirects = slices.Concat(origin.Redirects, resp.redirects)
		}
		files, size = append(files, skill.File{Path: name, Data: resp.body}), size+int64(len(resp.body))
	}
	return f.finder.Files(source, e.Name, files, origin), nil
}

// indexedOrigin is [originOf] for an entry of an index, whose name the site chose.
func indexedOrigin(source string, u *url.URL, resp *response) skill.Origin {
	origin := originOf(source, u, resp)
	origin.Named, _, _ = strings.Cut(source, "#")
	return origin
}
