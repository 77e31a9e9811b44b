// Command dist builds the release archives and their checksums. The same source,
// version and Go release give the same bytes. Run it from the module's root:
//
//	go run ./cmd/internal/dist -version v1.0.0 linux/amd64 windows/arm64
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/acreplay/acreplay/internal/atomicfile"
)

var (
	allTargets = []string{"darwin/amd64", "darwin/arm64", "linux/amd64", "linux/arm64", "windows/amd64", "windows/arm64"}
	// A version becomes part of file names and of a linker flag.
	validVersion = regexp.MustCompile(`^[\w.+-]+$`)
)

func main() {
	version := flag.String("version", "devel", "what the program calls itself")
	out := flag.String("out", "dist", "the `directory` for the archives")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = allTargets
	}
	if err := release(*version, *out, targets); err != nil {
		fmt.Fprintf(os.Stderr, "dist: %v\n", err)
		os.Exit(1)
	}
}

func release(version, out string, targets []string) error {
	if !validVersion.MatchString(version) {
		return fmt.Errorf("the version is %q: want letters, digits and ._+-", version)
	}
	docs, err := documents(os.DirFS("."))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, target := range targets {
		system, arch, ok := strings.Cut(target, "/")
		if !ok {
			return fmt.Errorf("the target is %q: want one such as linux/amd64", target)
		}
		program, err := build(version, system, arch)
		if err != nil {
			return fmt.Errorf("build for %s: %w", target, err)
		}
		name, archive, err := pack(version, system, arch, program, docs)
		if err != nil {
			return fmt.Errorf("pack for %s: %w", target, err)
		}
		if err := atomicfile.WriteFile(filepath.Join(out, name), archive); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(out, name))
	}
	return atomicfile.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes())
}

// documents returns what every archive holds beside the program.
func documents(source fs.FS) ([]member, error) {
	names := []string{"LICENSE", "README.md"}
	err := fs.WalkDir(source, "docs", func(page string, _ fs.DirEntry, err error) error {
		if ext := path.Ext(page); ext == ".md" || ext == ".png" {
			names = append(names, page)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	members := make([]member, len(names))
	for i, name := range names {
		data, err := fs.ReadFile(source, name)
		if err != nil {
			return nil, err
		}
		members[i] = member{name, 0o644, data}
	}
	return members, nil
}

// build returns a static program that holds no trace of this machine or checkout.
func build(version, system, arch string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "acreplay-dist")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // a leftover does no harm
	program := filepath.Join(dir, "program")
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -X main.stampedVersion="+version, "-o", program, "./cmd/acreplay")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch, "GOAMD64=v1", "GOARM64=v8.0")
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, err
	}
	return os.ReadFile(program)
}
