package perfdata

import (
	"os"

	"golang.org/x/sys/unix"
)

// widePipe returns a pipe that holds what perf writes during a [patientReader]'s pause.
// Unlike that of os.Pipe, it is not polled, which would wake this program for each write.
func widePipe() (r, w *os.File, err error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return nil, nil, os.NewSyscallError("pipe2", err)
	}
	const size = 1 << 20
	_, _ = unix.FcntlInt(uintptr(ends[0]), unix.F_SETPIPE_SZ, size) // a narrow one is only slower
	return os.NewFile(uintptr(ends[0]), "perf script"), os.NewFile(uintptr(ends[1]), "perf script"), nil
}
