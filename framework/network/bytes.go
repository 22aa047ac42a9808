package network

import "unsafe"

// BytesOf is the memory of an array, without a copy. Every supported system is little-endian.
func BytesOf[T any](values []T) []byte {
	var value T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(value)))
}
