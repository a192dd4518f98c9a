package selection

import "slices"

// ShowOwnCounters shows those of a suite's own counters that some sample has,
// unless the user chose the metrics. It must not be called after Need.
func (s *Selection) ShowOwnCounters(names []string) error {
	if s.Chosen {
		return nil
	}
	for _, name := range names {
		isGiven := slices.ContainsFunc(s.Lists, func(events []string) bool { return slices.Contains(events, name) })
		if !isGiven {
			continue
		}
		if err := s.Show(name); err != nil {
			return err
		}
	}
	return nil
}
