package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

// paceCollector lets the heap grow between collections by two fifths, plus a fixed
// amount for each core. Go's default doubles it, which for a batch of small
// skills means a collection every few of them, and for a large one a peak of
// twice what is needed. GOGC and GOMEMLIMIT override this.
var paceCollector = sync.OnceValue(func() (ballast []byte) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	const percent, perCore, maxCores = 40, 32 << 20, 8
	debug.SetGCPercent(percent)
	// The runtime has no setting for the fixed amount. It counts the ballast as
	// live, and since nothing touches it, the system gives it no memory.
	return make([]byte, perCore/percent*100*min(runtime.GOMAXPROCS(0), maxCores))
})
