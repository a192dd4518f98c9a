package catalogs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"example.com/metricc.git/internal/importer"
)

// perfListTimeout limits the wait for perf, which usually answers in a fraction of a second.
const perfListTimeout = 10 * time.Second

// importPerfList returns the text of a catalog for the metrics that the perf on PATH has for this machine.
// It fails if there is no perf, if that has no `list -j`, as before 6.2, or if it lists no metric.
func importPerfList() (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), perfListTimeout)
	defer cancel()

	// Some metrics use deprecated events. Naming the sections leaves out the tracepoints, which are slow to list.
	perf := exec.CommandContext(ctx, "perf", "list", "-j", "--deprecated", "hw", "sw", "cache", "pmu", "metric")
	perf.Env = append(os.Environ(), "LC_ALL=C") // a decimal comma would make the JSON invalid
	perf.WaitDelay = time.Second
	output := &limitedBuffer{limit: importer.MaxFileSize}
	perf.Stdout = output
	err := perf.Run()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("perf is not installed")
	case ctx.Err() != nil:
		return "", fmt.Errorf("`perf list -j` took longer than the limit of %v", perfListTimeout)
	case output.overflowed: // err may say only that perf wrote to a closed pipe
		return "", fmt.Errorf("`perf list -j` printed more than the limit of %d MiB", output.limit>>20)
	case err != nil:
		return "", fmt.Errorf("`perf list -j` failed (%w); it needs perf 6.2 or later", err)
	}
	result, err := importer.ImportStream(importer.Perf, &output.content, "perf list -j", HostName)
	if err != nil {
		return "", err
	}
	return result.TOML, nil
}

// A limitedBuffer refuses to grow beyond its limit, in bytes.
type limitedBuffer struct {
	content    bytes.Buffer
	limit      int
	overflowed bool
}

func (b *limitedBuffer) Write(data []byte) (int, error) {
	if b.content.Len()+len(data) > b.limit {
		b.overflowed = true
		return 0, io.ErrShortWrite
	}
	return b.content.Write(data)
}
