package folded

import "math"

// The file does not say what its counts are. Most tools write numbers of samples, but stackcollapse-perf.pl writes sums
// of periods, and others write times. Only the number of samples gives an error, so it is judged from the counts.
const (
	// doubtfulMean is the mean count of a line from which the user is told that it was taken for samples.
	doubtfulMean = 500
	// tooLargeMean is the mean count of a line from which it is not taken for samples. At perf's usual
	// 4,000 samples a second, that would be over 10 s in each stack, but it is less than one period of a clock.
	tooLargeMean = 50_000
	// leastPeriod is the nanoseconds between samples at perf's highest frequency.
	leastPeriod = 10_000
	// leastLines is how many lines it takes for a common divisor to be more than chance.
	leastLines = 3
)

const ownProfileRemedy = "give metricc the profile that the stacks were made from"

// A countSurvey sums up the counts of the lines.
type countSurvey struct {
	lines        int // whose count is not 0
	total        float64
	divisor      uint64 // the greatest common one
	hasFractions bool
}

func (s *countSurvey) add(count float64) {
	if count == 0 {
		return
	}
	s.lines++
	s.total += count
	s.hasFractions = s.hasFractions || count != math.Trunc(count)
	for rest := uint64(count); rest > 0; {
		s.divisor, rest = rest, s.divisor%rest
	}
}

// period returns how much of a count one sample stands for, or 0 if that is not known. It warns of any doubt.
func (s *countSurvey) period(warn func(format string, args ...any)) float64 {
	mean := s.total / float64(max(s.lines, 1))
	switch {
	case s.hasFractions:
		return 0
	case mean < doubtfulMean:
		return 1
	case mean < tooLargeMean:
		warn("the counts are taken for numbers of samples; if they are times or sums of periods, " +
			"the standard errors are too small, so " + ownProfileRemedy)
		return 1
	case s.divisor >= leastPeriod && s.lines >= leastLines:
		warn("every count is a multiple of %d, so the standard errors take that for the period of one sample",
			s.divisor)
		return float64(s.divisor)
	}
	warn("the counts are too large for numbers of samples, so they have no standard errors, " +
		"and a change cannot be told from noise; " + ownProfileRemedy)
	return 0
}
