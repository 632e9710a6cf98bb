package watch

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// changeTime returns when a file or its metadata last changed. Unlike the time
// of modification, a program that copies files cannot set it.
func changeTime(info fs.FileInfo) int64 { return info.Sys().(*syscall.Stat_t).Ctim.Nano() }

// openForWriting asks for a read lease, which the kernel refuses while any
// process can write the file. It tells only the file's owner and root.
func openForWriting(root *os.Root, name string) bool {
	file, err := root.OpenFile(name, readFlags, 0)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // which ends the lease
	var on unix.Statfs_t
	if unix.Fstatfs(int(file.Fd()), &on) != nil {
		return false
	}
	switch uint32(on.Type) {
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC:
		return false // these refuse in the same way whenever their server has not delegated the file
	}
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN)
}
