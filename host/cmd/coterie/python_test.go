package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/coterie/coterie/host/testenv"
)

// pythonEnvironment lets COTERIE_PYTHON, as "python", import the package from this repository.
func pythonEnvironment() []string {
	path := os.Getenv("PATH")
	if python := os.Getenv("COTERIE_PYTHON"); python != "" {
		path = filepath.Dir(binary) + string(os.PathListSeparator) + filepath.Dir(python) + string(os.PathListSeparator) + path
	}
	return append(os.Environ(), "PATH="+path, "PYTHONPATH="+filepath.Join(repository, "framework", "python"), "PYTHONDONTWRITEBYTECODE=1")
}

func TestPythonPackage(t *testing.T) {
	t.Parallel()
	command := newUser(t).command(testenv.Python(t), "-m", "pytest", "-q", "-p", "no:cacheprovider", filepath.Join(repository, "framework", "python", "tests"))
	command.Env = pythonEnvironment()
	t.Log(mustSucceed(t, command))
}
