package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// registerChoice adds a flag that takes one of a few words, which the help
// lists and the shell completes. The default is what value already holds.
func registerChoice[T ~string](cmd *cobra.Command, value *T, name, usage string, choices ...T) {
	c := &choiceValue[T]{value: value}
	for _, choice := range choices {
		c.words = append(c.words, string(choice))
	}
	cmd.Flags().Var(c, name, usage+": "+strings.Join(c.words, ", "))
	// This fails only for a flag that is missing or registered twice.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.words, cobra.ShellCompDirectiveNoFileComp))
}

type choiceValue[T ~string] struct {
	value *T
	words []string
}

func (c *choiceValue[T]) Type() string   { return "string" }
func (c *choiceValue[T]) String() string { return string(*c.value) }

func (c *choiceValue[T]) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return errors.New("use one of " + strings.Join(c.words, ", "))
	}
	*c.value = T(word)
	return nil
}
