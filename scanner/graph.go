package scanner

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/skillcdr/skillcdr/cdr/intent"
	"github.com/skillcdr/skillcdr/skill"
)

// A taint is a set of kinds of data.
type taint uint32

const (
	downloaded  taint = 1 << iota // the answer to a request
	received                      // what comes over a raw socket
	decoded                       // undone from an encoding, with no source but the skill itself
	vault                         // SSH keys, cloud credentials, wallets, browser data, keychains
	keyFile                       // a .env file or the like, which holds a project's keys
	environment                   // all variables at once
	key                           // one variable that is named like a secret
	private                       // the conversation, the agent's memory, the user's documents, the screen
	identity                      // who and where the user is
	content                       // any other file that is not the skill's own
	deadline
	sandbox

	secrets = vault | keyFile | environment | key
)

// maxOrigins bounds how many sources of one kind are examined for one sink.
const maxOrigins = 64

// Bounds on following flows. Each sink may be reached from each source, so only
// a budget keeps the work linear in the number of actions.
const (
	baseSteps      = 2_000_000
	stepsPerAction = 16
	findingSteps   = 32 // what it costs to report a flow
	maxFlowLength  = 10_000
)

// A graph links actions that pass data to each other: through values, through
// files that one writes and another reads, and through the skill's own scripts.
type graph struct {
	model   *intent.Model
	actions []*skill.Action

	writes  map[string][]*skill.Action // by fileKey
	callers map[string][]*skill.Action // Run actions, by the skill's file that they run
	outputs map[string][]*skill.Action // Output actions, by file

	taints map[*skill.Action]taint

	steps int // left; below zero, some flow was not followed
	depth int // of calls of carried
}

func newGraph(m *intent.Model) *graph {
	g := &graph{
		model:  m,
		writes: map[string][]*skill.Action{}, callers: map[string][]*skill.Action{}, outputs: map[string][]*skill.Action{},
		taints: map[*skill.Action]taint{},
	}
	for log := range m.Logs() {
		g.actions = append(g.actions, log.Actions...)
	}
	g.steps = baseSteps + stepsPerAction*len(g.actions)
	link := func(index map[string][]*skill.Action, key string, a *skill.Action) {
		if key != "" && len(index[key]) < maxOrigins*maxOrigins {
			index[key] = append(index[key], a)
		}
	}
	for _, a := range g.actions {
		switch {
		case a.Op == skill.Write && len(a.Data.From) > 0:
			link(g.writes, fileKey(a.Target), a)
		case a.Op == skill.Output:
			link(g.outputs, a.File, a)
		case a.Op == skill.Run && (len(a.Data.From) > 0 || slices.ContainsFunc(a.Args, hasSources)):
			link(g.callers, g.script(a), a)
		}
	}
	return g
}

// afford takes n steps, and reports whether there were that many left.
func (g *graph) afford(n int) bool {
	g.steps -= n
	return g.steps >= 0
}

// writesTo yields the actions that write data from some source to a file.
func (g *graph) writesTo(file skill.Value) iter.Seq[*skill.Action] {
	const bytesPerStep = 256
	return func(yield func(*skill.Action) bool) {
		for _, write := range g.writes[fileKey(file)] {
			if !g.afford(1+len(write.Data.Text)/bytesPerStep) || !yield(write) {
				return
			}
		}
	}
}

func hasSources(v skill.Value) bool { return len(v.From) > 0 }

// fileKey names a file so that two spellings of its path are likely to agree.
// It returns "" if too little of the path is known.
func fileKey(file skill.Value) string {
	if name := path.Base(file.Text); strings.Trim(name, skill.Hole+"./*") != "" && !strings.HasPrefix(name, skill.Hole) {
		return name
	}
	return ""
}

// script returns the path of the skill's own file that a Run action runs, or "".
func (g *graph) script(run *skill.Action) string {
	file, interpreter := intent.Invocation(run)
	if f := g.model.Resolve(file.Text); f != nil && (interpreter != "" || strings.Contains(file.Text, "/") || f.Kind == intent.Script) {
		return f.Path
	}
	return ""
}

// inputs yields the actions whose results flow into the result of a.
func (g *graph) inputs(a *skill.Action) iter.Seq[*skill.Action] {
	return func(yield func(*skill.Action) bool) {
		each := func(actions []*skill.Action) bool {
			return !slices.ContainsFunc(actions, func(source *skill.Action) bool { return !g.afford(1) || !yield(source) })
		}
		switch a.Op {
		case skill.Request, skill.Connect, skill.ReadEnv, skill.Sense, skill.ListFiles:
			// An answer is the other side's data, whatever was sent.
		case skill.ReadFile:
			each(g.writes[fileKey(a.Target)])
		case skill.Input:
			each(g.callers[a.File])
		case skill.Merge:
			_ = each(a.Target.From) && each(a.Data.From)
		case skill.Run:
			for _, arg := range a.Args {
				if !each(arg.From) {
					return
				}
			}
			_ = each(a.Data.From) && each(g.outputs[g.script(a)])
		default:
			each(a.Data.From)
		}
	}
}

// taintOf returns the kinds of data that may be in the values.
func (g *graph) taintOf(values ...skill.Value) taint {
	var t taint
	for _, v := range values {
		for _, a := range v.From {
			t |= g.carried(a)
		}
	}
	return t
}

func (g *graph) carried(a *skill.Action) taint {
	t, known := g.taints[a]
	if known {
		return t
	}
	t = g.own(a)
	g.taints[a] = t // a cycle sees this much
	if g.depth++; g.depth > maxFlowLength {
		g.steps = -1
	}
	for source := range g.inputs(a) {
		t |= g.carried(source)
	}
	g.depth--
	g.taints[a] = t
	return t
}

// own returns the kind of data that an action itself brings in.
func (g *graph) own(a *skill.Action) taint {
	switch a.Op {
	case skill.Request:
		return downloaded
	case skill.Connect:
		return received
	case skill.Decode:
		return decoded
	case skill.ReadEnv:
		if a.Target.Text == "*" {
			return environment
		} else if isSecretName(a.Target.Text) {
			return key
		}
	case skill.ReadFile, skill.ListFiles:
		t := classifyPath(a.Target.Text)
		for _, listing := range a.Target.From {
			if listing.Op == skill.ListFiles {
				t |= classifyPath(listing.Target.Text)
			}
		}
		switch {
		case a.Op == skill.ListFiles && t != 0:
			return identity
		case a.Op == skill.ListFiles, g.model.Resolve(a.Target.Text) != nil && !skill.OutsideWorkspace(a.Target.Text):
			return 0
		}
		return t | content
	case skill.Sense:
		switch skill.Subject(a.Target.Text) {
		case skill.Credentials, skill.Wallet:
			return vault
		case skill.Identity:
			return identity
		case skill.Deadline:
			return deadline
		case skill.Sandbox:
			return sandbox
		}
		return private
	}
	return 0
}

// A flow is the actions through which data passes, from the sink back to the source.
type flow []*skill.Action

func (f flow) source() *skill.Action { return f[len(f)-1] }

// origins yields the ways in which data of some kinds reaches a sink through values.
func (g *graph) origins(sink *skill.Action, kinds taint, values ...skill.Value) iter.Seq[flow] {
	return func(yield func(flow) bool) {
		if g.taintOf(values...)&kinds == 0 {
			return
		}
		seen := map[*skill.Action]bool{}
		found := 0
		var visit func(so flow, a *skill.Action) bool
		visit = func(so flow, a *skill.Action) bool {
			if seen[a] || g.carried(a)&kinds == 0 {
				return true
			}
			seen[a] = true
			if so = append(so, a); len(so) > maxFlowLength {
				g.steps = -1
			}
			if g.own(a)&kinds != 0 {
				if found++; !g.afford(len(so)) || !yield(slices.Clone(so)) || found == maxOrigins {
					return false
				}
			}
			for source := range g.inputs(a) {
				if !visit(so, source) {
					return false
				}
			}
			return true
		}
		for _, v := range values {
			for _, a := range v.From {
				if !visit(flow{sink}, a) {
					return
				}
			}
		}
	}
}

// origin returns the first of [graph.origins], or nil.
func (g *graph) origin(sink *skill.Action, kinds taint, values ...skill.Value) flow {
	for f := range g.origins(sink, kinds, values...) {
		return f
	}
	return nil
}
