package skill

import "testing"

func TestShellLevel(t *testing.T) {
	for name, tt := range map[string]struct {
		can  Capabilities
		want ShellLevel
	}{
		"prose":           {Capabilities{}, SplitShell},
		"commands":        {Capabilities{Programs: []string{"git"}, Scripts: []Invocation{{"python3", "a.py"}}}, SplitShell},
		"workspace":       {Capabilities{Reads: []string{"./a", Hole, "a/../b"}, Writes: []string{"/tmp/x", "/dev/null"}}, SplitShell},
		"web":             {Capabilities{Hosts: []string{"example.com"}}, SoftShell},
		"package":         {Capabilities{Packages: []string{"npm:left-pad"}}, SoftShell},
		"schedule":        {Capabilities{Persists: []string{"cron"}}, SoftShell},
		"unknown_program": {Capabilities{Programs: []string{Hole}}, SoftShell},
		"home":            {Capabilities{Reads: []string{"~/notes"}}, SoftShell},
		"above_home":      {Capabilities{Reads: []string{"~/../other"}}, SoftShell},
		"parent":          {Capabilities{Writes: []string{"a/../../b"}}, SoftShell},
		"through_tmp":     {Capabilities{Writes: []string{"/tmp/../etc/x"}}, SoftShell},
		"drive":           {Capabilities{Writes: []string{`C:\Users\x`}}, SoftShell},
	} {
		if got, why := tt.can.ShellLevel(); got != tt.want {
			t.Errorf("%s: level is %v (it %s), want %v", name, got, why, tt.want)
		}
	}
}

func TestShellLevelExceeds(t *testing.T) {
	if SoftShell.Exceeds(0) || SplitShell.Exceeds(SplitShell) || !SplitShell.Exceeds(HardShell) {
		t.Error("a level must exceed exactly the levels below it")
	}
}
