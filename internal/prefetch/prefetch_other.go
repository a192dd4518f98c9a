//go:build !amd64 || purego

package prefetch

func prefetch[T any]([]T, bool) {}
