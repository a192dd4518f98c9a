// Command release builds an archive for each platform, with the command, its
// completions, its manual page and some samples. Run it at the top of the repository:
//
//	go run ./internal/release v1.0.0
//
// It gathers the files that all platforms share, cross-compiles the command for
// each platform, and packs each archive in memory. SHA256SUMS lists their checksums.
package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"example.com/metricc.git/internal/cli"
)

const (
	defaultPlatforms = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64"
	versionVariable  = "example.com/metricc.git/internal/cli.stampedVersion"
)

// completionFiles has the name of the completion script for each shell.
var completionFiles = map[string]string{
	"bash":       "metricc.bash",
	"zsh":        "_metricc",
	"fish":       "metricc.fish",
	"powershell": "metricc.ps1",
}

// copiedFiles has patterns for the files of the repository that go into each archive.
var copiedFiles = []string{
	"LICENSE", "*.md", "docs/*.*", "docs/*/*.md", "examples/*.*", "examples/tutorial/*.c", "catalog/*.json",
}

func main() {
	dir := flag.String("o", "dist", "the folder to write to")
	platforms := flag.String("platforms", defaultPlatforms, "what to build for")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: release [-o FOLDER] [-platforms LIST] VERSION")
	}
	if err := release(*dir, flag.Arg(0), strings.Split(*platforms, ",")); err != nil {
		log.Fatal(err)
	}
}

func release(dir, version string, platforms []string) error {
	shared, err := sharedFiles(version)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, folderMode); err != nil {
		return err
	}
	var checksums []byte
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		program, err := build(dir, version, system, arch)
		if err != nil {
			return err
		}
		format := formatFor(system)
		name := fmt.Sprintf("metricc-%s-%s-%s", version, system, arch)
		archive, err := format.archive(name, program, shared)
		if err != nil {
			return err
		}
		path := filepath.Join(dir, name+format.extension)
		if err := os.WriteFile(path, archive, fileMode); err != nil {
			return err
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(archive), name+format.extension)
		fmt.Println(path)
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), checksums, fileMode)
}

// sharedFiles returns the files that are the same on every platform, by their paths in an archive.
func sharedFiles(version string) (map[string][]byte, error) {
	files := map[string][]byte{"man/metricc.1": manual(cli.NewRoot(), version)}
	for shell, name := range completionFiles {
		var script bytes.Buffer
		exitCode := cli.Run(context.Background(), []string{"completion", shell}, nil, &script, os.Stderr)
		if exitCode != 0 {
			return nil, fmt.Errorf("cannot write the completion for %s", shell)
		}
		files["completions/"+name] = script.Bytes()
	}
	for _, pattern := range copiedFiles {
		paths, err := filepath.Glob(pattern)
		if err != nil || paths == nil {
			return nil, fmt.Errorf("found no %s; run this at the top of the repository", pattern)
		}
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			files[filepath.ToSlash(path)] = data
		}
	}
	return files, nil
}

// build compiles the command for a platform, and returns the executable. It uses dir for a temporary file.
func build(dir, version, system, arch string) ([]byte, error) {
	path := filepath.Join(dir, "metricc.tmp")
	linkerFlags := "-s -w -X " + versionVariable + "=" + version
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags", linkerFlags, "-o", path, "./cmd/metricc")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, err
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return program, os.Remove(path)
}
