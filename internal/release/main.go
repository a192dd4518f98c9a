// Command release builds an archive for each platform, with the command, its
// completions, its manual page and some samples. Run it at the top of the repository:
//
//	go run ./internal/release v1.0.0
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing/fstest"
	"time"

	"example.com/metricc.git/internal/cli"
)

func main() {
	dir := flag.String("o", "dist", "the folder to write to")
	platforms := flag.String("platforms", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64", "what to build for")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: release [-o FOLDER] [-platforms LIST] VERSION")
	}
	if err := release(*dir, flag.Arg(0), strings.Split(*platforms, ",")); err != nil {
		log.Fatal(err)
	}
}

func release(dir, version string, platforms []string) error {
	shared, err := sharedFiles(version)
	if err = cmp.Or(err, os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		program, ending, pack := "metricc", ".tar.gz", packTar
		if system == "windows" {
			program, ending, pack = "metricc.exe", ".zip", packZip
		}
		files := maps.Clone(shared)
		if files[program], err = build(dir, version, system, arch); err != nil {
			return err
		}
		name, tree := fmt.Sprintf("metricc-%s-%s-%s", version, system, arch), fstest.MapFS{}
		for path, data := range files {
			tree[name+"/"+path] = &fstest.MapFile{Data: data, Mode: map[bool]fs.FileMode{false: 0o644, true: 0o755}[path == program], ModTime: time.Now()}
			for parent := name + "/" + path; strings.Contains(parent, "/"); {
				parent = parent[:strings.LastIndexByte(parent, '/')]
				tree[parent] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: time.Now()}
			}
		}
		var archive bytes.Buffer
		if err := cmp.Or(pack(&archive, tree), os.WriteFile(filepath.Join(dir, name+ending), archive.Bytes(), 0o644)); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive.Bytes()), name+ending)
		fmt.Println(filepath.Join(dir, name+ending))
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), sums, 0o644)
}

func sharedFiles(version string) (map[string][]byte, error) {
	files := map[string][]byte{"man/metricc.1": manual(cli.NewRoot(), version)}
	for shell, name := range map[string]string{"bash": "metricc.bash", "zsh": "_metricc", "fish": "metricc.fish", "powershell": "metricc.ps1"} {
		var script bytes.Buffer
		if cli.Run(context.Background(), []string{"completion", shell}, nil, &script, os.Stderr) != 0 {
			return nil, fmt.Errorf("cannot write the completion for %s", shell)
		}
		files["completions/"+name] = script.Bytes()
	}
	for _, pattern := range []string{"LICENSE", "*.md", "docs/*.*", "docs/*/*.md", "examples/*.*", "catalog/*.json"} {
		paths, err := filepath.Glob(pattern)
		if err != nil || paths == nil {
			return nil, fmt.Errorf("found no %s; run this at the top of the repository", pattern)
		}
		for _, path := range paths {
			if files[filepath.ToSlash(path)], err = os.ReadFile(path); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

func build(dir, version, system, arch string) ([]byte, error) {
	path := filepath.Join(dir, "metricc.tmp")
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X example.com/metricc.git/internal/cli.stampedVersion="+version, "-o", path, "./cmd/metricc")
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, err
	}
	program, err := os.ReadFile(path)
	return program, cmp.Or(err, os.Remove(path))
}

func packTar(out *bytes.Buffer, files fs.FS) error {
	packed := gzip.NewWriter(out)
	archive := tar.NewWriter(packed)
	return cmp.Or(archive.AddFS(files), archive.Close(), packed.Close())
}

func packZip(out *bytes.Buffer, files fs.FS) error {
	archive := zip.NewWriter(out)
	return cmp.Or(archive.AddFS(files), archive.Close())
}
