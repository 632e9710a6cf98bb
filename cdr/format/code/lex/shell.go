package lex

import (
	"cmp"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// Shell returns the comments, strings and here-documents of a script that was
// parsed into file. Code lies between them.
func Shell(file *syntax.File, src string) []Token {
	type span struct {
		kind                   Kind
		flags                  Flags
		start, end, open, shut int
	}
	var (
		spans []span
		flags = []Flags{0} // for each node that the walk is in
	)
	add := func(kind Kind, f Flags, n syntax.Node, open, shut int) {
		spans = append(spans, span{kind, f, int(n.Pos().Offset()), int(n.End().Offset()), open, shut})
	}
	addLiterals := func(f Flags, parts []syntax.WordPart) {
		for _, part := range parts {
			if _, ok := part.(*syntax.Lit); ok {
				add(String, f, part, 0, 0)
			}
		}
	}
	syntax.Walk(file, func(n syntax.Node) bool {
		f := flags[len(flags)-1]
		switch n := n.(type) {
		case nil:
			flags = flags[:len(flags)-1]
			return true
		case *syntax.Comment:
			add(Comment, 0, n, 1, 0)
		case *syntax.SglQuoted:
			if n.Dollar {
				add(String, f, n, 2, 1)
			} else {
				add(String, f|Raw, n, 1, 1)
			}
		case *syntax.DblQuoted:
			addLiterals(f, n.Parts)
		case *syntax.Redirect:
			f = Verbatim
			if n.Hdoc != nil {
				addLiterals(Raw|Verbatim, n.Hdoc.Parts)
			}
		case *syntax.CmdSubst:
			if n.Backquotes {
				f = Verbatim
			}
		case *syntax.ParamExp, *syntax.ArithmExp, *syntax.ArithmCmd:
			f = Verbatim
		}
		flags = append(flags, f)
		return true
	})
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })

	s := scanner{src: src, tokens: make([]Token, 0, len(spans)), line: 1}
	for _, sp := range spans {
		// Offsets are only approximate within backquotes.
		if sp.start < s.pos || sp.end > len(src) || sp.end-sp.start < sp.open+sp.shut || sp.kind == Comment && src[sp.start] != '#' {
			continue
		}
		s.pos = sp.end
		s.addQuoted(sp.kind, sp.flags, sp.start, sp.open, sp.shut)
	}
	return s.tokens
}
