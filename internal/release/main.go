// Release builds the archives of a release, with their checksums. Run it in the root of a clone:
//
//	go run ./internal/release [-out dist] [linux/amd64 ...]
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"debug/buildinfo"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const program = "./cmd/assent"

var everyTarget = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64"}

func main() {
	out := flag.String("out", "dist", "the folder for the archives")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = everyTarget
	}
	if err := release(context.Background(), *out, targets); err != nil {
		log.Fatal(err)
	}
}

func release(ctx context.Context, out string, targets []string) error {
	if err := os.MkdirAll(out, 0o750); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, name := range targets {
		system, architecture, _ := strings.Cut(name, "/")
		file, content, err := target{system, architecture}.archive(ctx)
		if err == nil {
			err = os.WriteFile(filepath.Join(out, file), content, 0o644) //nolint:gosec // it is to be published
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(content), file)
		fmt.Println(filepath.Join(out, file))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o644) //nolint:gosec // it is to be published
}

type target struct{ system, architecture string }

// goTool runs the go command for the target, and returns what it prints.
func (t target) goTool(ctx context.Context, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "go", args...) //nolint:gosec // the arguments are this program's own
	command.Env, command.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.system, "GOARCH="+t.architecture), os.Stderr
	printed, err := command.Output()
	return strings.TrimSpace(string(printed)), err
}

// archive holds one folder, which has its name. The version in that is the one that Go takes from git.
func (t target) archive(ctx context.Context) (name string, content []byte, _ error) {
	stage, err := os.MkdirTemp("", "assent-release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage) //nolint:errcheck // the archive stands
	folder := filepath.Join(stage, "assent")
	binary := filepath.Join(folder, "assent")
	if t.system == "windows" {
		binary += ".exe"
	}
	if _, err := t.goTool(ctx, "build", "-trimpath", "-buildvcs=true", "-ldflags=-s -w", "-o", binary, program); err != nil {
		return "", nil, err
	}
	built, err := buildinfo.ReadFile(binary)
	if err != nil {
		return "", nil, err
	}
	name = strings.Join([]string{"assent", strings.Trim(built.Main.Version, "()"), t.system, t.architecture}, "_")
	if err := errors.Join(t.furnish(ctx, folder), os.Rename(folder, filepath.Join(stage, name))); err != nil {
		return "", nil, err
	}
	var packed bytes.Buffer
	if t.system == "windows" {
		zipped := zip.NewWriter(&packed)
		err = errors.Join(zipped.AddFS(os.DirFS(stage)), zipped.Close())
		return name + ".zip", packed.Bytes(), err
	}
	compressed := gzip.NewWriter(&packed)
	tarred := tar.NewWriter(compressed)
	err = errors.Join(tarred.AddFS(os.DirFS(stage)), tarred.Close(), compressed.Close())
	return name + ".tar.gz", packed.Bytes(), err
}

// furnish adds the manual, the examples and the notices. Only what git tracks is taken, so that no stray database goes out.
func (t target) furnish(ctx context.Context, folder string) error {
	tracked, err := exec.CommandContext(ctx, "git", "ls-files", "-z", "LICENSE", "README*", "CHANGELOG.md", "docs", "examples").Output()
	if err != nil {
		return fmt.Errorf("listing the files of the clone: %w", err)
	}
	for file := range strings.SplitSeq(strings.TrimSuffix(string(tracked), "\x00"), "\x00") {
		content, err := os.ReadFile(file) //nolint:gosec // git named it
		if err == nil {
			err = write(filepath.Join(folder, file), content)
		}
		if err != nil {
			return err
		}
	}
	text, err := t.notices(ctx)
	if err != nil {
		return err
	}
	return write(filepath.Join(folder, "THIRD-PARTY-NOTICES.md"), text)
}

//nolint:gosec // the files are to be published
func write(path string, content []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644))
}
