package early

import "runtime"

const size = 64 << 20

// ballast is never touched, so it is not resident. It puts off each collection by its size.
var ballast []byte

// makeRoom prepares the heap of a process that may live only milliseconds.
// Page faults and early collections would take two fifths of such a run.
func makeRoom() {
	room := make([]byte, size)
	ballast = make([]byte, size)
	if adviseHuge(room) {
		runtime.GC() // Frees the room, for everything that is allocated next.
	}
	runtime.KeepAlive(ballast)
}
