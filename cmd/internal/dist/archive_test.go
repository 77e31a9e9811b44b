package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func packed(t *testing.T, system string) (string, *bytes.Reader) {
	docs, err := documents(fstest.MapFS{"LICENSE": {}, "README.md": {}, "docs/manual/ci.md": {}, "docs/docs_test.go": {}})
	require.NoError(t, err)
	name, archive, err := pack("v1", system, "arm64", []byte("program"), docs)
	require.NoError(t, err)
	return name, bytes.NewReader(archive)
}

func TestWindowsGetsAZipWithAnExe(t *testing.T) {
	name, data := packed(t, "windows")
	assert.Equal(t, "acreplay-v1-windows-arm64.zip", name)
	archive, err := zip.NewReader(data, data.Size())
	require.NoError(t, err)
	program, err := fs.ReadFile(archive, "acreplay-v1-windows-arm64/acreplay.exe")
	require.NoError(t, err)
	assert.Equal(t, "program", string(program))
	assert.Len(t, archive.File, 4)
}

func TestOthersGetATarWithAnExecutable(t *testing.T) {
	name, data := packed(t, "darwin")
	assert.Equal(t, "acreplay-v1-darwin-arm64.tar.gz", name)
	unpacked, err := gzip.NewReader(data)
	require.NoError(t, err)
	archive, modes := tar.NewReader(unpacked), map[string]int64{}
	for header, err := archive.Next(); err != io.EOF; header, err = archive.Next() {
		require.NoError(t, err)
		modes[header.Name] = header.Mode
	}
	const dir = "acreplay-v1-darwin-arm64/"
	assert.Equal(t, map[string]int64{dir + "acreplay": 0o755, dir + "LICENSE": 0o644, dir + "README.md": 0o644, dir + "docs/manual/ci.md": 0o644}, modes)
}

func TestBadArgumentsAreRefused(t *testing.T) {
	t.Chdir("../../..")
	assert.ErrorContains(t, release("../v1", t.TempDir(), allTargets), `the version is "../v1"`)
	assert.ErrorContains(t, release("v1", t.TempDir(), []string{"linux"}), `the target is "linux"`)
}
