package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A gate answers within its deadline, because a hook that times out fails open.
const (
	gateDeadline    = 20 * time.Second
	hookTimeout     = 30 * time.Second
	maxRequestBytes = 16 << 20
)

// Gates returns the hosts that have a gate.
func Gates() []Name { return []Name{OpenClaw, Claude, Opencode} }

// A Gate tells a host whether a skill may be used.
type Gate struct {
	Machine
	// Own is the policy's list of the user's own unsigned skills.
	Own []string
	// Verify checks that dir, which may be a link, holds a cleared skill of that
	// name, or else of the folder's name.
	Verify func(dir, name string) error
}

// A Refusal is a gate's reason for saying no. It is written for the agent.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Answer reads one request in a host's protocol and replies, with the exit
// code that the host expects. Whatever goes wrong is a refusal, be it in open,
// a crash or the deadline.
func Answer(ctx context.Context, host Name, open func() (*Gate, error), stdin io.Reader, stdout, stderr io.Writer) (exitCode int) {
	ctx, cancel := context.WithTimeout(ctx, gateDeadline)
	defer cancel()

	decided := make(chan error, 1)
	go func() {
		defer func() {
			if recover() != nil {
				decided <- errors.New("crashed")
			}
		}()
		decided <- decide(host, open, io.LimitReader(stdin, maxRequestBytes))
	}()
	var err error
	select {
	case err = <-decided:
	case <-ctx.Done():
		err = Refusal("skillcdr could not check this skill in time")
	}

	// Other errors can name a skill's files, and so carry its author's words.
	refusal, ok := errors.AsType[Refusal](err)
	if err != nil && !ok {
		refusal = Refusal(fmt.Sprintf("skillcdr could not check this skill; the user can run `skillcdr gate %s --print-config` to test the set-up", host))
	}
	if host == OpenClaw {
		return answerOpenClaw(stdout, refusal)
	}
	if refusal != "" {
		_, _ = fmt.Fprintln(stderr, refusal) // the exit code refuses even if this is lost
		return 2
	}
	return 0 // in silence: an explicit "allow" would skip the host's own prompt
}

// Config returns the set-up that makes a host ask command, which is the gate's
// program and arguments, and says where that set-up belongs.
func Config(host Name, command []string) (config []byte, where string, err error) {
	switch host {
	case OpenClaw:
		config, err = marshal(openClawHook(command))
		return config, "merge this into openclaw.json", err
	case Claude:
		config, err = marshal(claudeHook(command))
		return config, "merge this into Claude Code's user or managed settings.json", err
	}
	config, err = opencodePlugin(command)
	return config, "save this as ~/.config/opencode/plugins/skillcdr.js", err
}

// Unlisted returns what a host would load that the gate would refuse, in the
// form that [Gate.Own] takes.
func (g *Gate) Unlisted(host Name) ([]string, error) {
	skills, err := findSkills(g.folders(host))
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, s := range skills {
		paths = append(paths, s.root)
	}
	if host == Claude {
		for _, config := range g.claudeConfigs() {
			commands, err := claudeCommands(config)
			if err != nil {
				return nil, err
			}
			paths = append(paths, commands...)
		}
		paths = append(paths, g.claudePlugins("*")...)
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), g.admits), nil
}

func decide(host Name, open func() (*Gate, error), request io.Reader) error {
	g, err := open()
	if err != nil {
		return err
	}
	switch host {
	case OpenClaw:
		return handle(request, g.openClaw)
	case Claude:
		return handle(request, g.claude)
	}
	return handle(request, g.opencode)
}

func handle[Request any](r io.Reader, judge func(Request) error) error {
	var request Request
	if err := json.NewDecoder(r).Decode(&request); err != nil {
		return errRequest
	}
	return judge(request)
}

const errRequest Refusal = "skillcdr does not understand this request"

// admitAll refuses unless every place that a host might load a name from is
// admitted, so that no order of precedence needs to be guessed.
func (g *Gate) admitAll(host Name, paths []string) error {
	if len(paths) == 0 {
		return Refusal("skillcdr cannot find this skill, so it cannot verify it; if it is the user's own or the host's, the user can list it under own_skills in the policy")
	}
	for _, path := range paths {
		if !g.admits(path) {
			return unverified(host, "SOURCE")
		}
	}
	return nil
}

func (g *Gate) admits(path string) bool { return g.isOwn(path) || g.Verify(path, "") == nil }

func (g *Gate) isOwn(path string) bool {
	return slices.ContainsFunc(g.ownPaths(), func(own string) bool { return resolve(own) == resolve(path) })
}

func (g *Gate) ownPaths() []string {
	var paths []string
	for _, own := range g.Own {
		if name, ok := strings.CutPrefix(own, "~/"); ok {
			paths = append(paths, g.home(name))
		} else if filepath.IsAbs(own) {
			paths = append(paths, own)
		}
	}
	return paths
}

// unseen is like admitAll for a name that is in none of the host's folders: the
// policy may list it by name, or in a folder that the host was told of.
func (g *Gate) unseen(host Name, name string) error {
	if slices.Contains(g.Own, name) {
		return nil
	}
	return g.admitAll(host, slices.DeleteFunc(g.ownPaths(), func(path string) bool { return filepath.Base(path) != name }))
}

func unverified(host Name, source string) Refusal {
	return Refusal(fmt.Sprintf("skillcdr refuses this skill because it has no valid clearance; the user can install a vetted copy with `skillcdr vet %s --agent %s`", source, host))
}

// An object is a part of a host's configuration.
type object = map[string]any

func marshal(v any) ([]byte, error) {
	data, err := json.MarshalIndent(v, "", "  ")
	return append(data, '\n'), err
}
