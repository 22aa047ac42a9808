package launch

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/coterie/coterie/framework"
)

// The user's list is a folder with a file for each plugin, so that changes
// need no lock and a damaged file costs one plugin.
const (
	listFolder  = "plugins"
	listVersion = 1
)

type listing struct {
	Version int `json:"version"`
	*Plugin
}

// home is a path within the user's private folder for Coterie.
func home(names ...string) (string, error) {
	dir := os.Getenv("COTERIE_HOME")
	if dir == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return "", framework.Refuse("no folder for plugins: %w; set COTERIE_HOME", err)
		}
		dir = filepath.Join(config, "coterie")
	}
	if !filepath.IsAbs(dir) {
		return "", framework.Refuse("the folder for plugins is %q, which depends on the current folder; set COTERIE_HOME to an absolute path", dir)
	}
	return filepath.Join(dir, filepath.Join(names...)), nil
}

// readList gives the plugins that it can read, beside an error for the rest.
func readList() (plugins []*Plugin, err error) {
	dir, err := home(listFolder)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if name, isListing := strings.CutSuffix(entry.Name(), ".json"); isListing && name != "" {
			plugin, fault := readListing(filepath.Join(dir, entry.Name()), name)
			if fault != nil {
				err = errors.Join(err, framework.Refuse("%s: %w", filepath.Join(dir, entry.Name()), fault))
				continue
			}
			plugins = append(plugins, plugin)
		}
	}
	return plugins, err
}

func readListing(path, name string) (*Plugin, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	stored := listing{Plugin: &Plugin{}}
	err = json.Unmarshal(text, &stored)
	switch {
	case stored.Version > listVersion:
		return nil, fmt.Errorf("version %d is from a later Coterie; upgrade this one", stored.Version)
	case err == nil && (stored.Version < 1 || stored.Name != name || !filepath.IsAbs(stored.Path) || stored.isPython() && !filepath.IsAbs(stored.Python)):
		err = errors.New("it needs a version, its file's name and absolute paths")
	case err == nil:
		err = validateComponents(stored.Components)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; run \"coterie plugin remove %s\", and add it again", err, name)
	}
	return stored.Plugin, nil
}

func (p *Plugin) save() error {
	text, err := json.MarshalIndent(listing{listVersion, p}, "", "  ")
	if err != nil {
		return err
	}
	_, err = writePrivate(text, listFolder, p.Name+".json")
	return err
}

// writePrivate replaces a file in the user's private folder, all at once.
func writePrivate(content []byte, names ...string) (path string, err error) {
	if path, err = home(names...); err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".partial-")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err = cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return "", err
	}
	return path, os.Rename(file.Name(), path)
}

// Unpack gives a script that the binary holds a place in the user's private folder, from which it can be added.
func Unpack(scripts fs.FS, name string) (path string, err error) {
	script, err := fs.ReadFile(scripts, name)
	if err != nil {
		return "", err
	}
	return writePrivate(script, "scripts", name)
}

// ErrNotAdded is wrapped by the error for a plugin that is not on the user's list.
var ErrNotAdded = errors.New("no such plugin")

// Remove takes a plugin off the user's list, and leaves its files alone.
func Remove(name string) error {
	path, err := home(listFolder, name+".json")
	if err != nil {
		return err
	}
	if err = fs.ErrNotExist; filepath.Base(name) == name {
		err = os.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return framework.Refuse("%w: %q", ErrNotAdded, name)
	}
	return err
}
