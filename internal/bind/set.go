package bind

// MaxSet bounds a Set, so that long chains of metrics cost linear time.
const MaxSet = 128

// A Set is a sorted list of indexes, which is never changed once made.
type Set []int32

// An Arena holds the memory of sets. Truncating it frees them all.
type Arena []int32

// Of returns the set of one index.
func (a *Arena) Of(index int) Set {
	*a = append(*a, int32(index))
	return Set((*a)[len(*a)-1:])
}

// Union returns the first MaxSet members of x and y together.
func (a *Arena) Union(x, y Set) Set {
	if len(y) == 0 || len(x) == len(y) && &x[0] == &y[0] {
		return x
	}
	if len(x) == 0 {
		return y
	}
	return a.merge(x, y)
}

func (a *Arena) merge(x, y Set) Set {
	start := len(*a)
	for len(x)+len(y) > 0 && len(*a)-start < MaxSet {
		if len(x) == 0 || len(y) > 0 && y[0] < x[0] {
			x, y = y, x
		}
		if len(y) > 0 && y[0] == x[0] {
			y = y[1:]
		}
		*a, x = append(*a, x[0]), x[1:]
	}
	return Set((*a)[start:])
}
