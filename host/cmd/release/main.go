// Command release builds Coterie's archives and Python wheels. Run it at the
// top of the repository:
//
//	go run ./host/cmd/release [-version v0.1.0] [-only linux/amd64] [-o dist]
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/coterie/coterie/host/result"
)

// A target is a platform, and the tag under which pip accepts a wheel for it.
type target struct{ os, arch, wheelTag string }

// The binary links no C library, so one Linux wheel suits glibc and musl. Go 1.27 needs macOS 13.
var targets = []target{
	{"linux", "amd64", "manylinux_2_17_x86_64.musllinux_1_1_x86_64"},
	{"linux", "arm64", "manylinux_2_17_aarch64.musllinux_1_1_aarch64"},
	{"darwin", "amd64", "macosx_13_0_x86_64"},
	{"darwin", "arm64", "macosx_13_0_arm64"},
	{"windows", "amd64", "win_amd64"},
	{"windows", "arm64", "win_arm64"},
}

func main() {
	version := flag.String("version", result.Release(), "the release's version")
	only := flag.String("only", "", "build for this OS/ARCH alone")
	out := flag.String("o", "dist", "the folder to write")
	flag.Parse()
	log.SetFlags(0)
	if err := release(*version, *only, *out); err != nil {
		log.Fatal(err)
	}
}

func release(version, only, out string) error {
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var sums strings.Builder
	for _, t := range targets {
		if only != "" && only != t.os+"/"+t.arch {
			continue
		}
		binary, err := t.build(version)
		if err != nil {
			return err
		}
		for _, pack := range []func(string, entry) (entry, error){t.archive, t.wheel} {
			packed, err := pack(strings.TrimPrefix(version, "v"), binary)
			if err == nil {
				err = os.WriteFile(filepath.Join(out, packed.name), packed.data, 0o666)
			}
			if err != nil {
				return err
			}
			fmt.Println(filepath.Join(out, packed.name))
			fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(packed.data), packed.name)
		}
	}
	if sums.Len() == 0 {
		return fmt.Errorf("no release is built for %s", only)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o666)
}

func (t target) build(version string) (entry, error) {
	dir, err := os.MkdirTemp("", "coterie-release-")
	if err != nil {
		return entry{}, err
	}
	defer os.RemoveAll(dir)
	binary := entry{name: "coterie", executable: true}
	if t.os == "windows" {
		binary.name += ".exe"
	}
	build := exec.Command("go", "build", "-trimpath", "-o", filepath.Join(dir, binary.name),
		"-ldflags", "-s -w -X github.com/coterie/coterie/host/result.release="+version, "./host/cmd/coterie")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.os, "GOARCH="+t.arch), os.Stderr
	if err := build.Run(); err != nil {
		return entry{}, fmt.Errorf("building for %s/%s: %w", t.os, t.arch, err)
	}
	binary.data, err = os.ReadFile(filepath.Join(dir, binary.name))
	return binary, err
}
