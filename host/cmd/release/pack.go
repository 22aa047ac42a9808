package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/coterie/coterie/framework/python"
)

// An entry is a file, in an archive or in the release.
type entry struct {
	name       string
	data       []byte
	executable bool
}

func (e entry) mode() fs.FileMode {
	if e.executable {
		return 0o755
	}
	return 0o644
}

// stamp is every entry's time, so that the same source gives the same bytes.
var stamp = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// collect reads the files at and below each root, with prefix before their names.
func collect(files fs.FS, prefix string, roots ...string) (entries []entry, err error) {
	for _, root := range roots {
		err = errors.Join(err, fs.WalkDir(files, root, func(name string, file fs.DirEntry, err error) error {
			if err != nil || file.IsDir() {
				return err
			}
			data, err := fs.ReadFile(files, name)
			entries = append(entries, entry{name: path.Join(prefix, name), data: data})
			return err
		}))
	}
	return entries, err
}

func (t target) archive(version string, binary entry) (entry, error) {
	stem := fmt.Sprintf("coterie-%s-%s-%s", version, t.os, t.arch)
	entries, err := collect(os.DirFS("."), stem, "README.md", "CHANGELOG.md", "LICENSE", "docs")
	if err != nil {
		return entry{}, err
	}
	binary.name = path.Join(stem, binary.name)
	if t.os == "windows" {
		return zipped(stem+".zip", append(entries, binary))
	}
	return tarred(stem+".tar.gz", append(entries, binary))
}

// wheel is the Python package with the binary inside, in the format of PEP 427.
func (t target) wheel(version string, binary entry) (entry, error) {
	info := "coterie-" + version + ".dist-info/"
	entries, errSource := collect(python.SDK, "", "coterie")
	licence, errLicence := collect(os.DirFS("."), info+"licenses", "LICENSE")
	project, errProject := os.ReadFile("framework/python/pyproject.toml")
	if err := errors.Join(errSource, errLicence, errProject); err != nil {
		return entry{}, err
	}
	metadata := "Metadata-Version: 2.4\nName: coterie\nVersion: " + version + "\nLicense-File: LICENSE\n"
	for _, field := range [][2]string{{"description", "Summary"}, {"license", "License-Expression"}, {"requires-python", "Requires-Python"}, {"dependencies", "Requires-Dist"}} {
		line := regexp.MustCompile(`(?m)^` + field[0] + ` = .*`).Find(project)
		for _, value := range regexp.MustCompile(`"([^"]*)"`).FindAllSubmatch(line, -1) {
			metadata += fmt.Sprintf("%s: %s\n", field[1], value[1])
		}
	}
	format := "Wheel-Version: 1.0\nGenerator: coterie\nRoot-Is-Purelib: false\n"
	for tag := range strings.SplitSeq(t.wheelTag, ".") {
		format += "Tag: py3-none-" + tag + "\n"
	}
	binary.name = "coterie/bin/" + binary.name
	entries = append(entries, binary, licence[0],
		entry{name: info + "METADATA", data: []byte(metadata)},
		entry{name: info + "WHEEL", data: []byte(format)},
		entry{name: info + "entry_points.txt", data: []byte("[console_scripts]\ncoterie = coterie.__main__:main\n")})
	var record []byte
	for _, e := range entries {
		digest := sha256.Sum256(e.data)
		record = fmt.Appendf(record, "%s,sha256=%s,%d\n", e.name, base64.RawURLEncoding.EncodeToString(digest[:]), len(e.data))
	}
	entries = append(entries, entry{name: info + "RECORD", data: append(record, info+"RECORD,,\n"...)})
	return zipped(fmt.Sprintf("coterie-%s-py3-none-%s.whl", version, t.wheelTag), entries)
}

func zipped(name string, entries []entry) (entry, error) {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name, Method: zip.Deflate, Modified: stamp}
		header.SetMode(e.mode())
		file, err := archive.CreateHeader(header)
		if err == nil {
			_, err = file.Write(e.data)
		}
		if err != nil {
			return entry{}, err
		}
	}
	err := archive.Close()
	return entry{name: name, data: buffer.Bytes()}, err
}

func tarred(name string, entries []entry) (entry, error) {
	var buffer bytes.Buffer
	compressor := gzip.NewWriter(&buffer)
	archive := tar.NewWriter(compressor)
	for _, e := range entries {
		err := archive.WriteHeader(&tar.Header{Name: e.name, Size: int64(len(e.data)), Mode: int64(e.mode()), ModTime: stamp})
		if err == nil {
			_, err = archive.Write(e.data)
		}
		if err != nil {
			return entry{}, err
		}
	}
	err := errors.Join(archive.Close(), compressor.Close())
	return entry{name: name, data: buffer.Bytes()}, err
}
