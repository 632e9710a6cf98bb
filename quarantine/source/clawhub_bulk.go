package source

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/skillcdr/skillcdr/internal/archive"
	"github.com/skillcdr/skillcdr/internal/fileset"
	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

const (
	listingPageSize = 200
	exportPageSize  = 50 // of at most 250, as a page is held in memory
	exportMetadata  = "_export_skill_meta.json"
)

// paged yields the items of each page until one gives no next cursor. A short
// or empty page is not the end.
func paged(a address, page func(cursor string) (items iter.Seq[item], next string, err error)) iter.Seq[item] {
	return func(yield func(item) bool) {
		seen := map[string]bool{}
		for cursor := ""; !seen[cursor]; {
			seen[cursor] = true
			items, next, err := page(cursor)
			if err != nil {
				yield(quarantine.Failed(a.String(), fmt.Errorf("page %d: %w", len(seen), explainHub(err))))
				return
			}
			for it := range items {
				if !yield(it) {
					return
				}
			}
			if cursor = next; cursor == "" {
				return
			}
		}
		yield(quarantine.Failed(a.String(), errors.New("ClawHub's pages go round in a circle")))
	}
}

func pageQuery(size int, cursor string) url.Values {
	query := url.Values{"limit": {strconv.Itoa(size)}}
	if cursor != "" {
		query.Set("cursor", cursor)
	}
	return query
}

// listingPage fetches the skills of one page. A listing need not name owners,
// so a slug that several use stands for all their skills; shared holds the
// slugs that have been dealt with in that way.
func (f *fetcher) listingPage(ctx context.Context, cursor string, shared *sync.Map) (iter.Seq[item], string, error) {
	type entry struct{ Slug, OwnerHandle string }
	var page struct {
		Items      []entry
		NextCursor string
	}
	query := pageQuery(listingPageSize, cursor)
	query.Set("sort", "createdAt") // the only order that an update does not disturb
	if _, err := f.getJSON(ctx, f.api(query, "skills"), &page); err != nil {
		return nil, "", err
	}
	var distinct []entry
	for _, e := range page.Items {
		if !slices.Contains(distinct, e) {
			distinct = append(distinct, e)
		}
	}
	return each(distinct, func(e entry) iter.Seq[item] {
		a := hubSkill{owner: strings.ToLower(e.OwnerHandle), slug: e.Slug}
		if !isName(a.slug) {
			return one(quarantine.Failed(hubListing{}.String(), errors.New("a listed skill has an invalid slug")))
		}
		a, err := f.resolveHub(ctx, a)
		if err == nil {
			return one(f.resolvedSkill(ctx, a))
		}
		ambiguous, _ := errors.AsType[ambiguousError](explainHub(err))
		if len(ambiguous.choices) == 0 {
			return one(quarantine.Failed(a.String(), explainHub(err)))
		}
		if _, done := shared.LoadOrStore(a.slug, true); done {
			ambiguous.choices = nil
		}
		return each(ambiguous.choices, func(a hubSkill) iter.Seq[item] { return one(f.hubSkill(ctx, a)) })
	}), page.NextCursor, nil
}

type exported struct{ Publisher, Slug, SourceRef, Version string }

func (f *fetcher) exportPage(ctx context.Context, since, until time.Time, cursor string) (iter.Seq[item], string, error) {
	query := pageQuery(exportPageSize, cursor)
	query.Set("startDate", strconv.FormatInt(since.UnixMilli(), 10))
	query.Set("endDate", strconv.FormatInt(until.UnixMilli(), 10))
	u := f.api(query, "skills", "export")
	resp, err := f.download(ctx, u)
	if err != nil {
		return nil, "", err
	}
	entries, unsafe, err := archive.List(resp.body, listLimits(f.finder.Limits))
	if err != nil {
		return nil, "", err
	}
	var skills, faulty []exported
	if err := errors.Join(readJSON(entries, "_manifest.json", &skills), readJSON(entries, "_errors.json", &faulty)); err != nil {
		return nil, "", err
	}
	next := ""
	if resp.header.Get("X-Has-More") == "true" {
		next = resp.header.Get("X-Next-Cursor")
	}
	if skills == nil || next == "" && resp.header.Get("X-Has-More") == "true" {
		return nil, "", errors.New("the export lacks its manifest or its next cursor")
	}

	hasSlug := func(list []exported, slug string) bool {
		return slices.ContainsFunc(list, func(e exported) bool { return e.Slug == slug })
	}
	all := slices.Clone(skills)
	for _, e := range faulty {
		if !hasSlug(all, e.Slug) {
			all = append(all, e)
		}
	}
	return each(all, func(e exported) iter.Seq[item] {
		a, folder := hubSkill{strings.ToLower(e.Publisher), e.Slug, e.Version}, e.Publisher+"/"+e.Slug
		switch {
		case !a.valid():
			return one(quarantine.Failed(hubExport{}.String(), fmt.Errorf("ClawHub could not export %.64q", e.Slug)))
		case e.SourceRef == handoffRef, hasSlug(faulty, e.Slug), slices.ContainsFunc(unsafe, inFolder(folder)):
			return one(f.hubSkill(ctx, a)) // the page does not hold the whole skill
		}
		own := slices.DeleteFunc(within(entries, folder), func(e fileset.Entry) bool {
			return e.Path == exportMetadata || e.Path == hubMetadata
		})
		return one(item{Source: a.String(), Origin: f.hubOrigin(a, u, resp), Load: func(context.Context) (*skill.Bundle, error) {
			files, omitted := fileset.Read(own, f.finder.Limits)
			return skill.NewBundle(a.slug, files, omitted), nil
		}})
	}), next, nil
}

// readJSON decodes the member with a name, if there is one.
func readJSON(entries []fileset.Entry, name string, v any) error {
	i := slices.IndexFunc(entries, func(e fileset.Entry) bool { return e.Path == name })
	if i < 0 {
		return nil
	}
	if !entries[i].Mode.IsRegular() || entries[i].Size > maxDocumentBytes {
		return fmt.Errorf("%s is too large or no plain file", name)
	}
	data, err := entries[i].Read()
	if err != nil {
		return err
	}
	return json.Unmarshal(data, v)
}
