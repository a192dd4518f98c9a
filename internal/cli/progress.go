package cli

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// A progress counts the bytes of the inputs.
type progress struct {
	read, size atomic.Int64
}

type countingReader struct {
	io.Reader
	*progress
}

func (r countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.read.Add(int64(n))
	return n, err
}

// showProgress keeps a status line on a terminal, from a second on and until stop is called.
func (a *app) showProgress(p *progress) (stop func()) {
	if terminalWidth(a.stderr) == 0 {
		return func() {}
	}
	stopped, ticker := make(chan struct{}), time.NewTicker(time.Second)
	go func() {
		for {
			select {
			case <-ticker.C:
				ticker.Reset(time.Second / 4)
				a.showStatus(p, stopped)
			case <-stopped:
				return
			}
		}
	}()
	return sync.OnceFunc(func() {
		a.mutex.Lock()
		defer a.mutex.Unlock()
		ticker.Stop()
		close(stopped)
		a.clearStatus()
	})
}

func (a *app) showStatus(p *progress, stopped chan struct{}) {
	const worthShowing = 1e6 // a slow pipe is not a long job
	read, size := p.read.Load(), p.size.Load()
	text := fmt.Sprintf("read %d MB", read/1e6)
	if size >= read && size > 0 {
		text += fmt.Sprintf(" of %d (%d%%)", size/1e6, 100*read/size)
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	select {
	case <-stopped:
	default:
		if read >= worthShowing {
			_, _ = fmt.Fprint(a.stderr, "\r\x1b[K", text)
			a.statusShown = true
		}
	}
}

// clearStatus needs the mutex.
func (a *app) clearStatus() {
	if a.statusShown {
		_, _ = fmt.Fprint(a.stderr, "\r\x1b[K")
		a.statusShown = false
	}
}
