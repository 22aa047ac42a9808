package study

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/zeebo/blake3"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/manifest"
)

// An input is a file as it was when the study was planned.
type input struct {
	path, digest string
	info         fs.FileInfo
}

// inputs holds them by path.
type inputs map[string]*input

func (all inputs) open(ctx context.Context, path string) (*input, error) {
	if known := all[path]; known != nil {
		return known, nil
	}
	info, err := os.Stat(path)
	if path == manifest.StandardInput || err == nil && !info.Mode().IsRegular() {
		return nil, network.Refuse("%s: a study reads its data more than once, so it needs an ordinary file", path)
	} else if err != nil {
		return nil, network.Refuse("%w", err)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, network.Refuse("%w", err)
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })()
	hash := blake3.New()
	if _, err := io.Copy(hash, file); err != nil {
		return nil, err
	}
	all[path] = &input{path, hex.EncodeToString(hash.Sum(nil)), info}
	return all[path], nil
}

// identity leaves out the folder, so that a project can move. The name stays, since it picks the format.
func (in *input) identity() string { return in.digest + " " + filepath.Base(in.path) }

// unchanged keeps results on new data from being stored under the old digest.
func (in *input) unchanged() error {
	if now, err := os.Stat(in.path); err != nil || now.Size() != in.info.Size() || !now.ModTime().Equal(in.info.ModTime()) {
		return fmt.Errorf("%s changed while the study ran; run the same command again", in.path)
	}
	return nil
}

// digestOf is 96 bits that stand for some JSON values.
func digestOf(values ...any) (string, error) {
	text, err := json.Marshal(values)
	sum := blake3.Sum256(text)
	return hex.EncodeToString(sum[:12]), err
}
