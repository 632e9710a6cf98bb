// Package sourcetest provides local stand-ins for the servers that skills come
// from, written from their documented behaviour.
package sourcetest

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/skillcdr/skillcdr/skill"
)

// Files maps paths to contents.
type Files map[string]string

// Zip returns the files as an archive.
func (f Files) Zip() []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		member, _ := w.Create(name) // writing to memory does not fail
		_, _ = member.Write([]byte(f[name]))
	}
	_ = w.Close()
	return out.Bytes()
}

// Manifest returns a harmless SKILL.md.
func Manifest(name, body string) string {
	return fmt.Sprintf("---\nname: %s\ndescription: Summarises meeting notes.\n---\n\n%s\n", name, body)
}

// A Release is one version of a skill on a [Hub].
type Release struct {
	Owner, Slug, Version string
	Tag                  string
	Files                Files
	Served               Files             // if set, what downloads hold in place of Files
	Handoff              map[string]string // if set, the answer to a download
	Status               int               // if set, the status of a download
	Suspicious, Malware  bool
}

// A Hub serves ClawHub's API. A skill's last release is its latest.
type Hub struct {
	Releases []Release
	Token    string // that an export needs
}

// pageSize is small, so that every listing has pages.
const pageSize = 2

type object = map[string]any

func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/v1/skills", h.list)
	mux.HandleFunc("GET /api/v1/skills/export", h.export)
	mux.HandleFunc("GET /api/v1/skills/{slug}", h.release(h.describe))
	mux.HandleFunc("GET /api/v1/skills/{slug}/versions/{version}", h.release(version))
	mux.HandleFunc("GET /api/v1/download", h.release(download))
	mux.ServeHTTP(w, r)
}

// release finds the release that a request names.
func (h *Hub) release(serve func(http.ResponseWriter, Release)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		slug, wanted := r.PathValue("slug")+r.FormValue("slug"), r.PathValue("version")+r.FormValue("version")
		byOwner := map[string]Release{}
		for _, rel := range h.Releases {
			if owner := r.FormValue("ownerHandle"); rel.Slug == slug && (owner == "" || owner == rel.Owner) && (wanted == "" || wanted == rel.Version) {
				byOwner[rel.Owner] = rel
			}
		}
		switch owners := slices.Sorted(maps.Keys(byOwner)); len(owners) {
		case 0:
			http.Error(w, "Skill not found", http.StatusNotFound)
		case 1:
			serve(w, byOwner[owners[0]])
		default:
			var matches []object
			for _, owner := range owners {
				matches = append(matches, object{"ownerHandle": owner, "slug": slug, "ref": "@" + owner + "/" + slug, "url": "/" + owner + "/" + slug})
			}
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusConflict)
			reply(w, object{"code": "AMBIGUOUS_SKILL_SLUG", "message": "Ambiguous slug", "slug": slug, "matches": matches})
		}
	}
}

func (h *Hub) summary(rel Release) object {
	tags := object{"latest": rel.Version}
	for _, other := range h.Releases {
		if other.Owner == rel.Owner && other.Slug == rel.Slug && other.Tag != "" {
			tags[other.Tag] = other.Version
		}
	}
	return object{"slug": rel.Slug, "displayName": rel.Slug, "tags": tags, "stats": object{}, "createdAt": 0, "updatedAt": 0}
}

func (h *Hub) describe(w http.ResponseWriter, rel Release) {
	answer := object{"skill": h.summary(rel), "latestVersion": nil, "owner": object{"handle": rel.Owner}, "moderation": nil}
	if rel.Version != "" {
		answer["latestVersion"] = object{"version": rel.Version, "createdAt": 0, "changelog": ""}
	}
	if rel.Suspicious || rel.Malware {
		answer["moderation"] = object{"isSuspicious": rel.Suspicious, "isMalwareBlocked": rel.Malware}
	}
	reply(w, answer)
}

func version(w http.ResponseWriter, rel Release) {
	var files []object
	for name, text := range rel.Files {
		files = append(files, object{"path": name, "size": len(text), "sha256": skill.Sum([]byte(text))})
	}
	reply(w, object{
		"skill":   object{"slug": rel.Slug, "displayName": rel.Slug},
		"version": object{"version": rel.Version, "createdAt": 0, "changelog": "", "files": files},
	})
}

func download(w http.ResponseWriter, rel Release) {
	switch {
	case rel.Status != 0:
		http.Error(w, "Unavailable", rel.Status)
	case rel.Handoff != nil:
		reply(w, rel.Handoff)
	default:
		files := maps.Clone(rel.served())
		files["_meta.json"] = `{"slug":"` + rel.Slug + `"}`
		w.Header().Set("Content-Type", "application/zip")
		_, _ = w.Write(files.Zip())
	}
}

func (rel Release) served() Files {
	if rel.Served != nil {
		return rel.Served
	}
	return rel.Files
}

// page returns the latest releases at a request's cursor, and the next cursor.
func (h *Hub) page(r *http.Request) (page []Release, next string) {
	var latest []Release
	for _, rel := range h.Releases {
		latest = append(slices.DeleteFunc(latest, func(old Release) bool { return old.Owner == rel.Owner && old.Slug == rel.Slug }), rel)
	}
	start, _ := strconv.Atoi(r.FormValue("cursor"))
	if start+pageSize < len(latest) {
		return latest[start : start+pageSize], strconv.Itoa(start + pageSize)
	}
	return latest[start:], ""
}

func (h *Hub) list(w http.ResponseWriter, r *http.Request) {
	page, next := h.page(r)
	items := []object{}
	for _, rel := range page {
		items = append(items, h.summary(rel))
	}
	answer := object{"items": items, "nextCursor": nil}
	if next != "" {
		answer["nextCursor"] = next
	}
	reply(w, answer)
}

func (h *Hub) export(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "Bearer "+h.Token {
		http.Error(w, "Unauthorized", http.StatusUnauthorized)
		return
	}
	page, next := h.page(r)
	files, manifest, faults := Files{}, []object{}, []object{}
	for _, rel := range page {
		if rel.Status != 0 || len(rel.served()) < len(rel.Files) {
			faults = append(faults, object{"slug": rel.Slug, "error": "not available"})
		}
		if rel.Status != 0 {
			continue
		}
		folder := rel.Owner + "/" + rel.Slug + "/"
		entry := object{"publisher": rel.Owner, "slug": rel.Slug, "version": rel.Version, "sourceRef": "public-clawhub"}
		if rel.Handoff != nil {
			entry["version"], entry["sourceRef"], files[folder+"_source_handoff.json"] = nil, "public-github", encode(rel.Handoff)
		}
		for name, text := range rel.served() {
			files[folder+name] = text
		}
		files[folder+"_export_skill_meta.json"] = encode(entry)
		manifest = append(manifest, entry)
	}
	if files["_manifest.json"] = encode(manifest); len(faults) > 0 {
		files["_errors.json"] = encode(faults)
	}
	w.Header().Set("X-Next-Cursor", next)
	w.Header().Set("X-Has-More", strconv.FormatBool(next != ""))
	_, _ = w.Write(files.Zip())
}

func reply(w http.ResponseWriter, v any) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write([]byte(encode(v)))
}

func encode(v any) string {
	data, _ := json.Marshal(v) // only maps, lists and scalars come here
	return string(data)
}
