package main

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/skillcdr/skillcdr/quarantine"
	"github.com/skillcdr/skillcdr/skill"
)

// ledger times commands on a full ledger, against one that holds a single page
// of the list and, for audit, one a tenth of the size.
func (b *bench) ledger() error {
	const page, full = 50, 100_000
	dir := b.path("ledger-skill")
	if err := (shape{file: "SKILL.md", unit: sentence + "\n\n", size: typicalSize}).write(dir, 1); err != nil {
		return err
	}
	list, vet, audit := map[int]cost{}, map[int]cost{}, map[int]cost{}
	for _, n := range []int{page, full / 10, full} {
		state := "ledger-" + strconv.Itoa(n)
		err := fill(b.path(state), n)
		if err != nil {
			return err
		}
		if list[n], err = b.skillcdr(state, "quarantine", "list").median(quickRuns); err != nil {
			return err
		}
		if vet[n], err = median(quickRuns, func(i int) (cost, error) { return b.vetAfresh(state, dir, i) }); err != nil {
			return err
		}
		if audit[n], err = b.skillcdr(state, "audit", "--quiet").median(3); err != nil {
			return err
		}
	}
	heading(fmt.Sprintf("A ledger of %d skills.", full), "Work", "Wall time", "Against", "Ratio", "Target")
	compare("`quarantine list`", list[full].wall, fmt.Sprint(page, " skills"), list[page].wall, 2)
	compare("`vet` of one skill", vet[full].wall, fmt.Sprint(page, " skills"), vet[page].wall, 2)
	compare("`audit`", audit[full].wall, fmt.Sprint(full/10, " skills"), audit[full/10].wall, 12)
	return nil
}

// fill records decisions on n held skills.
func fill(state string, n int) error {
	store, err := quarantine.Open(state)
	if err != nil {
		return err
	}
	return errors.Join(store.Exclusively(func() error {
		for i := range n {
			name := "skill-" + strconv.Itoa(i)
			if err := store.Decide(&quarantine.Case{
				Status: quarantine.Waiting, Decided: time.Now(), Origin: skill.Origin{Source: "https://example.com/" + name},
				Result: &skill.Result{Name: name, Digest: skill.Sum([]byte(name)), Verdict: skill.Held},
			}); err != nil {
				return err
			}
		}
		return nil
	}), store.Close())
}
