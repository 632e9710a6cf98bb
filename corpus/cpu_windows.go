package corpus

import (
	"time"

	"golang.org/x/sys/windows"
)

// cpuTime returns the user and system time that the process has used. Its
// origin is arbitrary, so only a difference has meaning.
func cpuTime() time.Duration {
	var created, exited, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user) // fails only on a bad handle
	return time.Duration(kernel.Nanoseconds() + user.Nanoseconds())
}
