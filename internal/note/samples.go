package note

import "strconv"

// leastSamples is how many samples of a profile it takes for a share or a ratio to mean something.
// With 10 on each side, the standard error of a ratio is 45%.
const leastSamples = 10

// EnoughSamples reports whether a share or a ratio may rest on so many samples. It is false for NaN.
func EnoughSamples(samples float64) bool { return samples >= leastSamples }

// TooFewSamples returns the words for a message when there are not [EnoughSamples].
func TooFewSamples() string { return "fewer than " + strconv.Itoa(leastSamples) + " samples" }
