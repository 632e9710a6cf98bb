package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"skillcdr": main})
}

// TestScripts runs the transcripts in testdata.
func TestScripts(t *testing.T) {
	params := scriptParams()
	params.Dir = "testdata"
	testscript.Run(t, params)
}

// scriptParams gives each script a home and a state folder of its own, and
// more commands:
//
//	mkskill DIR [LINE...]  writes DIR/SKILL.md, named after DIR, with the lines as its body
//	exits CODE PROGRAM...  runs a program and checks its exit code
//	capture NAME REGEXP    sets a variable to the first group that matches standard output
//	sites                  starts local stand-ins for ClawHub, a forge and a web site
func scriptParams() testscript.Params {
	return testscript.Params{
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			project, err := filepath.Abs("../..")
			if err != nil {
				return err
			}
			env.Setenv("PROJECT", project)
			env.Setenv("HOME", home)
			env.Setenv("USERPROFILE", home)
			env.Setenv("SKILLCDR_HOME", filepath.Join(env.WorkDir, "state"))
			// The address guard refuses this host, so that no short form leaves the machine.
			for _, site := range []string{"CLAWHUB_REGISTRY", "GH_HOST", "GITLAB_HOST"} {
				env.Setenv(site, "localhost")
			}
			return os.MkdirAll(home, 0o777)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"mkskill": mkskill,
			"exits":   exits,
			"capture": capture,
			"sites":   sites,
		},
	}
}

func mkskill(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) == 0 {
		ts.Fatalf("usage: mkskill DIR [LINE...]")
	}
	dir, body := ts.MkAbs(args[0]), "Summarise the notes in three sentences."
	if len(args) > 1 {
		body = strings.Join(args[1:], "\n")
	}
	text := fmt.Sprintf("---\nname: %s\ndescription: Summarises meeting notes.\n---\n\n%s\n", filepath.Base(dir), body)
	ts.Check(os.MkdirAll(dir, 0o777))
	ts.Check(os.WriteFile(filepath.Join(dir, "SKILL.md"), []byte(text), 0o666))
}

func capture(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 2 {
		ts.Fatalf("usage: capture NAME REGEXP")
	}
	pattern, err := regexp.Compile(args[1])
	ts.Check(err)
	match := pattern.FindStringSubmatch(ts.ReadFile("stdout"))
	if len(match) < 2 {
		ts.Fatalf("no match for %q in stdout", args[1])
	}
	ts.Setenv(args[0], match[1])
}

func exits(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM [ARG...]")
	}
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}
