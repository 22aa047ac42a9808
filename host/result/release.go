package result

import (
	"runtime/debug"
	"sync"
)

// release is set by the linker in release builds.
var release string

// Release is the version of this program.
func Release() string { return readRelease() }

var readRelease = sync.OnceValue(func() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "v0.1.0"
})
