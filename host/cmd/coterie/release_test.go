package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/coterie/coterie/host/testenv"
)

// worksAlone runs the main jobs with a binary that has only itself.
func (u user) worksAlone(program string) {
	u.Helper()
	u.write("g.edges", twoCliques(letters...))
	for _, job := range [][2]string{{"demo", "certified"}, {"detect g.edges", "Found 2 communities"}} {
		if got := mustSucceed(u.T, u.command(program, strings.Fields(job[0])...)); !strings.Contains(got, job[1]) {
			u.Errorf("%s %s printed\n%s", program, job[0], got)
		}
	}
}

func TestReleaseWorksOutsideTheCheckout(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" {
		t.Skip("builds and unpacks a Linux release")
	}
	u := newUser(t)
	build := u.command("go", "run", "./host/cmd/release", "-version", "v1.2.3", "-only", "linux/"+runtime.GOARCH, "-o", u.dir)
	build.Dir = repository
	mustSucceed(t, build)
	mustSucceed(t, u.command("sha256sum", "--check", "SHA256SUMS"))

	stem := "coterie-1.2.3-linux-" + runtime.GOARCH
	mustSucceed(t, u.command("tar", "xf", stem+".tar.gz"))
	u.worksAlone(u.path(stem + "/coterie"))
	if got := mustSucceed(t, u.command(u.path(stem+"/coterie"), "--version")); !strings.Contains(got, "v1.2.3") {
		t.Errorf("got %q", got)
	}

	wheels, _ := filepath.Glob(u.path("*.whl"))
	mustSucceed(t, u.command(testenv.Python(t), "-m", "venv", "--without-pip", "--system-site-packages", "env"))
	mustSucceed(t, u.command(u.path("env/bin/python"), "-m", "pip", "install", "--no-index", wheels[0]))
	u.worksAlone(u.path("env/bin/coterie"))
	notebook := u.command(u.path("env/bin/python"), "-c", "import coterie; r = coterie.detect('g.edges'); print(r.coterie, r.communities)")
	if got := mustSucceed(t, notebook); got != "v1.2.3 2\n" {
		t.Errorf("got %q", got)
	}
}

// go install takes only what git would hold, and refuses a module that has a replace directive.
func TestGoInstallFromGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil || testing.Short() {
		t.Skip("installs from a git repository")
	}
	u := newUser(t)
	name := strings.TrimSuffix(module, "/")
	cache, proxy, _ := strings.Cut(strings.TrimSpace(mustSucceed(t, u.command("go", "env", "GOMODCACHE", "GOPROXY"))), "\n")
	mustSucceed(t, u.command("git", "init", "--quiet", "--bare", "origin"))
	for _, args := range []string{"add --all", "commit --quiet --no-verify --no-gpg-sign --message=release", "tag --no-sign v0.0.1"} {
		git := []string{"--git-dir", u.path("origin"), "--work-tree", repository, "-c", "user.name=test", "-c", "user.email=test@example.org"}
		mustSucceed(t, u.command("git", append(git, strings.Fields(args)...)...))
	}
	install := u.command("go", "install", "-trimpath", "-modcacherw", module+"host/cmd/coterie@v0.0.1")
	install.Env = append(os.Environ(), "GOBIN="+u.dir, "CGO_ENABLED=0", "GOPRIVATE="+name, "GOSUMDB=off",
		"GOMODCACHE="+u.path("modules"), "GOPROXY=file://"+filepath.Join(cache, "cache", "download")+","+proxy,
		"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+u.path("origin")+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+name)
	mustSucceed(t, install)
	u.worksAlone(u.path("coterie"))
}
