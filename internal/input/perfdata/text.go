package perfdata

import (
	"fmt"
	"os"
	"os/exec"

	"example.com/metricc.git/internal/input/perfscript"
	"example.com/metricc.git/internal/profile"
)

// A Text says how to turn a recording into text that package perfscript reads to the same costs, on any machine.
type Text struct {
	Command *exec.Cmd // prints the text; it has not been started
	End     string    // is to follow what perf prints; it has the number of lost samples, of which perf shows only some
}

// TextOf returns the text of a recording that has the detail of a request.
// It may change the recording, and so must be called only once for it.
func TextOf(recording *os.File, request *profile.Request) (Text, error) {
	data, err := findData(recording)
	if err != nil {
		return Text{}, err
	}
	text := Text{Command: scriptCommand(recording, request)}
	if needsCallSites(request) {
		isDone, err := data.moveToCalls(recording)
		if err != nil {
			return Text{}, err
		}
		if isDone {
			text.End = perfscript.CallSitesComment + "\n"
		}
	}
	lost := data.survey().lost
	if lost > 0 {
		text.End += fmt.Sprintf("perf 0/0 PERF_RECORD_LOST lost %d\n", lost)
	}
	return text, nil
}
