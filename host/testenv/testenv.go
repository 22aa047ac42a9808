// Package testenv gives tests what lies outside them: programs, public data, and events in other processes.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Need is an environment variable's value. It skips the test without one.
func Need(t testing.TB, variable string) string {
	t.Helper()
	value := os.Getenv(variable)
	if value == "" {
		t.Skipf("%s is not set", variable)
	}
	return value
}

// Python is the interpreter that has the tests' packages.
func Python(t testing.TB) string {
	t.Helper()
	return Need(t, "COTERIE_PYTHON")
}

// Public is the path of a public data file.
func Public(t testing.TB, name string) string {
	t.Helper()
	return filepath.Join(Need(t, "COTERIE_DATA"), name)
}

// Eventually waits for a condition that must come true, long enough for a loaded machine.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}
