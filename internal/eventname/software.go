package eventname

// WallTime is the event that holds elapsed time, in seconds.
const WallTime = "duration_time"

// The CPU time of a program that perf stat ran, as the kernel reports it when the program ends.
const (
	UserTime   = "user_time"
	SystemTime = "system_time"
)

// IsRunTime reports whether the event is one of the times that perf measures for a whole run.
func IsRunTime(event string) bool {
	return event == WallTime || event == UserTime || event == SystemTime
}

// IsClock reports whether the event is one of perf's CPU clocks. They ignore
// modifiers such as :u, and run on every kind of core.
func IsClock(event string) bool { return event == "task-clock" || event == "cpu-clock" }

// IsSoftware reports whether Linux or perf counts the event without a hardware counter.
func IsSoftware(event string) bool {
	switch event {
	case "page-faults", "faults", "minor-faults", "major-faults", "alignment-faults", "emulation-faults":
		return true
	}
	return isOfScheduler(event) || IsClock(event) || IsRunTime(event)
}

// isOfScheduler reports whether the event counts what the kernel's scheduler does.
func isOfScheduler(event string) bool {
	switch event {
	case "context-switches", "cs", "cpu-migrations", "migrations", "cgroup-switches":
		return true
	}
	return false
}
