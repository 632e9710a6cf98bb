package main

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"strconv"

	"github.com/skillcdr/skillcdr"
	"github.com/skillcdr/skillcdr/policy"
	"github.com/skillcdr/skillcdr/quarantine"
)

// digest prints what a change that is only about speed must leave as it is.
func (b *bench) digest() error {
	heading("Every result and rebuilt byte of the corpus.", "Jobs", "SHA-256")
	digests := map[string]bool{}
	for _, jobs := range []int{2, 7} {
		digest, err := digestOf(b.corpus, jobs)
		if err != nil {
			return err
		}
		row(strconv.Itoa(jobs), digest)
		digests[digest] = true
	}
	if len(digests) > 1 {
		return errors.New("the results depend on the number of jobs")
	}
	return nil
}

func digestOf(corpus string, jobs int) (string, error) {
	pipeline, err := skillcdr.New(policy.Default())
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	out := json.NewEncoder(hash)
	finder := quarantine.Finder{Limits: pipeline.Policy().Limits}
	for r, err := range pipeline.Scan(context.Background(), finder.Path(corpus), jobs, skillcdr.Circumstances{}) {
		if err != nil {
			return "", err
		}
		r.Source = "" // where the corpus lies does not matter
		record := []any{r}
		if r.Rebuilt != nil {
			record = append(record, r.Rebuilt.Digest())
		}
		if err := out.Encode(record); err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
