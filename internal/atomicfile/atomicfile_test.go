package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func holds(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, want, string(got))
}

func TestThePathChangesOnlyAtCommit(t *testing.T) {
	for want, commit := range map[string]bool{"new": true, "old": false} {
		dir := t.TempDir()
		path := filepath.Join(dir, "file")
		require.NoError(t, WriteFile(path, []byte("old")))
		f, err := Create(path)
		require.NoError(t, err)
		_, err = f.Write([]byte("new"))
		require.NoError(t, err)
		holds(t, path, "old")
		if commit {
			require.NoError(t, f.Commit())
		}
		f.Abort()
		require.ErrorIs(t, f.Commit(), fs.ErrClosed)
		holds(t, path, want)
		entries, err := os.ReadDir(dir)
		require.NoError(t, err)
		assert.Len(t, entries, 1, "no temporary file stays")
	}
}

func TestErrorsNameThePath(t *testing.T) {
	dir := t.TempDir()
	require.EqualError(t, WriteFile(dir, nil), dir+": is a directory")
	missing := filepath.Join(dir, "missing")
	path := filepath.Join(missing, "file")
	require.EqualError(t, WriteFile(path, nil), path+": directory "+missing+": file does not exist")
	assert.NoDirExists(t, missing)
}

func TestLinksAndPermissionsSurvive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and Unix permissions")
	}
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	require.NoError(t, os.WriteFile(target, []byte("old"), 0o600))
	require.NoError(t, os.Symlink(target, link))
	require.NoError(t, WriteFile(link, []byte("new")))
	holds(t, target, "new")
	info, err := os.Stat(target)
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o600), info.Mode())
}
