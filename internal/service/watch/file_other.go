//go:build !linux

package watch

import (
	"io/fs"
	"os"
)

func changeTime(info fs.FileInfo) int64 { return info.ModTime().UnixNano() }

func openForWriting(*os.Root, string) bool { return false }
