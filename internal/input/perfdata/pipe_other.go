//go:build !linux

package perfdata

import "os"

func widePipe() (r, w *os.File, err error) { return os.Pipe() }
