package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"strings"
	"time"
)

// modified is the time of every member, so that an archive does not depend on when it was made.
var modified = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// member is one file of an archive.
type member struct {
	name string
	mode fs.FileMode
	data []byte
}

// pack returns the archive for one target, which unpacks to one directory.
func pack(version, system, arch string, program []byte, docs []member) (name string, archive []byte, err error) {
	dir := strings.Join([]string{"acreplay", version, system, arch}, "-")
	programName, ext, write := "acreplay", ".tar.gz", writeTarGz
	if system == "windows" {
		programName, ext, write = "acreplay.exe", ".zip", writeZip
	}
	var out bytes.Buffer
	err = write(&out, dir, append([]member{{programName, 0o755, program}}, docs...))
	return dir + ext, out.Bytes(), err
}

func writeTarGz(out io.Writer, dir string, members []member) error {
	packed := gzip.NewWriter(out)
	archive := tar.NewWriter(packed)
	for _, m := range members {
		header := &tar.Header{Name: dir + "/" + m.name, Mode: int64(m.mode), Size: int64(len(m.data)), ModTime: modified}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(m.data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), packed.Close())
}

func writeZip(out io.Writer, dir string, members []member) error {
	archive := zip.NewWriter(out)
	for _, m := range members {
		header := &zip.FileHeader{Name: dir + "/" + m.name, Method: zip.Deflate, Modified: modified}
		header.SetMode(m.mode)
		file, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := file.Write(m.data); err != nil {
			return err
		}
	}
	return archive.Close()
}
