//go:build !race

package pool

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
)

// runtimeBytes allows for what the runtime maps and does not use.
const runtimeBytes = 256 << 20

// confine gives up all that a worker does not need, and reports whether the
// kernel now keeps it from the file system.
func confine(memory int64) (bool, error) {
	// When a container runs out of memory, a worker should go and not its parent.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0) // only a preference

	// This backs up watch, which a worker that is taken over could stop. It counts
	// memory that the runtime has given back, so it is set higher.
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_DATA, &limit); err != nil {
		return false, fmt.Errorf("capping memory: %w", err)
	}
	most := min(limit.Cur, uint64(2*memory+runtimeBytes))
	if err := syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: most, Max: most}); err != nil {
		return false, fmt.Errorf("capping memory: %w", err)
	}

	if err := landlock.V11.BestEffort().Restrict(); err != nil {
		return false, fmt.Errorf("entering Landlock: %w", err)
	}
	_, err := os.ReadDir("/") // a kernel without Landlock is no error above
	return errors.Is(err, fs.ErrPermission), nil
}
