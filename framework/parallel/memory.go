package parallel

import "unsafe"

// Make is make([]T, n), on huge pages where the array is large and the system
// has them. They cost less to touch first and to read at random.
func Make[T any](n int) []T {
	s := make([]T, n)
	if bytes := n * int(unsafe.Sizeof(s[0])); bytes >= 2<<20 {
		adviseHuge(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), bytes))
	}
	return s
}
