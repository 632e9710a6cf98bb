//go:build !linux || race

package pool

// confine does nothing where there is no Landlock, or where the race detector
// needs more memory than any cap.
func confine(int64) (bool, error) { return false, nil }
