package eventname

import "strings"

// SortScope returns one spelling for the scopes that have the same modifiers, such as :u:k, :ku and :uk.
func SortScope(scope string) string {
	if len(scope) < 2 {
		return scope
	}
	var sorted strings.Builder
	for _, letter := range scopeModifiers {
		if strings.ContainsRune(scope, letter) {
			sorted.WriteRune(letter)
		}
	}
	return sorted.String()
}

// IsHiddenByScope reports whether the event happens only in the kernel, and the scope leaves the kernel out.
func IsHiddenByScope(event, scope string) bool {
	return isOfScheduler(event) && strings.ContainsAny(scope, "uh") && !strings.Contains(scope, "k")
}

// HiddenByScopeMessage is the caveat on a count for which [IsHiddenByScope] is true.
func HiddenByScopeMessage(event string) string {
	return event + " happen in the kernel, so a count of user mode (:u) is 0 for any program; " +
		"count them as root, or with kernel.perf_event_paranoid at 1 or less"
}
