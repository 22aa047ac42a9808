package launch

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/blake3"
)

// digest covers the names and contents of all the plugin's files.
func (p *Plugin) digest() (string, error) {
	return digestOf(os.DirFS(filepath.Dir(p.Path)), filepath.Base(p.Path))
}

// digestOf covers a file or a folder, but not its own name, so that a plugin may move.
func digestOf(files fs.FS, root string) (string, error) {
	d := digester{files, root, blake3.New()}
	if err := d.add(".", nil); err != nil {
		return "", err
	}
	return fmt.Sprintf("blake3:%x", d.hash.Sum(nil)), nil
}

type digester struct {
	files fs.FS
	root  string
	hash  *blake3.Hasher
}

// add follows links, but not into a folder above.
func (d digester) add(name string, above []fs.FileInfo) error {
	info, err := fs.Stat(d.files, path.Join(d.root, name))
	switch {
	case err != nil && len(above) > 0 && os.IsNotExist(err):
		return nil
	case err != nil:
		return err
	case info.Mode().IsRegular():
		return d.addFile(name, info.Size())
	case !info.IsDir() || slices.ContainsFunc(above, func(folder fs.FileInfo) bool { return os.SameFile(folder, info) }):
		return nil
	}
	entries, err := fs.ReadDir(d.files, path.Join(d.root, name))
	if err != nil || len(above) > 0 && isByproduct(path.Base(name), entries) {
		return err
	}
	for _, entry := range entries {
		if err := d.add(path.Join(name, entry.Name()), append(above, info)); err != nil {
			return err
		}
	}
	return nil
}

func (d digester) addFile(name string, size int64) error {
	file, err := d.files.Open(path.Join(d.root, name))
	if err != nil {
		return err
	}
	defer file.Close()
	fmt.Fprintf(d.hash, "%q %d\n", name, size)
	_, err = io.Copy(d.hash, file)
	return err
}

// isByproduct knows the folders that working on a plugin leaves in it: hidden ones, caches, environments and results.
func isByproduct(name string, entries []fs.DirEntry) bool {
	return strings.HasPrefix(name, ".") || name == "__pycache__" || slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return slices.Contains([]string{"pyvenv.cfg", "conda-meta", "result.json", "trials.csv"}, entry.Name())
	})
}
