// Package list has the operations on lists of names that the package slices lacks.
package list

import (
	"slices"
	"strings"
)

// Distinct returns the names without repeats, in the order in which they first come.
func Distinct(names []string) []string {
	var distinct []string
	seen := map[string]bool{}
	for _, name := range names {
		if !seen[name] {
			seen[name] = true
			distinct = append(distinct, name)
		}
	}
	return distinct
}

// Without returns a new list of the names that are not among the unwanted ones.
func Without(names, unwanted []string) []string {
	isUnwanted := Set(unwanted)
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return isUnwanted[name] })
}

// Set returns a map that is true for each of the names.
func Set(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// FindFold returns the name as the list spells it: the same if the list has that, or else in another letter case.
func FindFold(names []string, name string) (spelling string, found bool) {
	if slices.Contains(names, name) {
		return name, true
	}
	for _, other := range names {
		if strings.EqualFold(other, name) {
			return other, true
		}
	}
	return "", false
}

// ContainsFold reports whether the list has the name, in any letter case.
func ContainsFold(names []string, name string) bool {
	_, found := FindFold(names, name)
	return found
}

// Same reports whether a and b are one list in memory, which is how samples say that they have the same events.
func Same(a, b []string) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0])
}

// Key returns text that is equal only for equal lists.
func Key(names []string) string { return strings.Join(names, "\x00") }

// Widened returns the items with zero values after them, up to a length.
func Widened[S ~[]T, T any](items S, length int) S {
	if len(items) >= length {
		return items
	}
	return append(items, make(S, length-len(items))...)
}

// OrEmpty returns a list that JSON writes as [] and not as null.
func OrEmpty[T any](items []T) []T { return append([]T{}, items...) }

// Pick returns a new list of the items at the indexes. It returns nil if all is nil.
func Pick[T any](all []T, indexes []int) []T {
	if all == nil {
		return nil
	}
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = all[index]
	}
	return picked
}
