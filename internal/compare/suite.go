package compare

import "example.com/metricc.git/counts"

func (f *filePair) isSuite() bool { return false }

func (f *filePair) hasFailed([]counts.Label) bool { return false }
