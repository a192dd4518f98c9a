package cli

import (
	"io"

	"github.com/spf13/cobra"

	"example.com/metricc.git/internal/measure"
	"example.com/metricc.git/internal/phrase/hint"
)

type eventsFlags struct {
	jobFlags
	perGroup bool
	allCPUs  bool
}

func (a *app) newEvents() *cobra.Command {
	f := &eventsFlags{}
	cmd := &cobra.Command{
		Use:   "events [FILE…] [-- COMMAND…]",
		Short: "Print the command that counts the events that metrics need",
		Long: `Print the command that counts the events that the metrics need, in a few groups that each fit the
CPU's counters. With -c host it is planned for this machine's processor, SMT, NMI watchdog and
permissions. Otherwise it suits any machine with the catalog's processor.

Given a file of counts, say which metrics it gives, and which further events would add the most.`,
		Example: `  metricc events -c host -- ./prog
  metricc events -c ivybridge -g topdown -- ./prog arg
  metricc events -c zen4 -m ipc,l2_load_mpki --format json
  metricc events -c ivybridge counts.csv`,
		RunE: func(cmd *cobra.Command, args []string) error {
			dash := cmd.ArgsLenAtDash()
			if dash < 0 {
				return a.events(f, args, nil)
			}
			return a.events(f, args[:dash], args[dash:])
		},
	}
	cmd.Flags().SortFlags = false
	f.catalog.register(cmd)
	f.catalog.registerLevel(cmd)
	cmd.Flags().BoolVar(&f.perGroup, "run-per-group", false,
		"run the program once for each group, so that no count is multiplexed")
	cmd.Flags().BoolVar(&f.allCPUs, "all-cpus", false, "count on the whole machine, as uncore events need")
	f.registerCounts(cmd)
	f.registerReading(cmd)
	f.output.register(cmd, "text", "json")
	return cmd
}

func (a *app) events(f *eventsFlags, paths, workload []string) error {
	r, err := a.parse(&f.jobFlags, paths)
	if err != nil {
		return err
	}
	plan, ok, err := measure.Plan(measure.Spec{
		Source:   r.source,
		Select:   r.opts,
		Level:    f.catalog.level,
		Workload: workload,
		PerGroup: f.perGroup,
		AllCPUs:  f.allCPUs,
	})
	if err == nil && !ok {
		a.console.Remark(a.typed.Advise("not all that was asked for can be planned", hint.Catalogs))
	}
	if err != nil || plan == nil {
		return answer(false, err)
	}
	if f.output.isJSON() {
		return answer(ok, a.writeText(&f.output, jsonLines(plan)))
	}
	for _, advice := range plan.Advice {
		a.console.Remark(advice)
	}
	return answer(ok, a.write(&f.output, func(out output) error {
		_, err := io.WriteString(out, plan.Text(out.Width))
		return err
	}))
}
