package cmdline

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A singleValue is a flag that takes one value. If it is given twice the last one wins, and the user is told.
type singleValue struct {
	pflag.Value
	flag   *pflag.Flag
	remark func(string)
}

func (v *singleValue) Set(value string) error {
	if v.flag.Changed && value != v.String() {
		v.remark(fmt.Sprintf("--%s takes one value, so %q is used and %q is ignored", v.flag.Name, value, v.String()))
	}
	return v.Value.Set(value)
}

// RemarkRepeats makes a verb say so when a second -c, -o or the like replaces the first.
func RemarkRepeats(verb *cobra.Command, remark func(string)) *cobra.Command {
	verb.Flags().VisitAll(func(flag *pflag.Flag) {
		kind := flag.Value.Type()
		if kind == "string" || kind == "int" {
			flag.Value = &singleValue{Value: flag.Value, flag: flag, remark: remark}
		}
	})
	return verb
}
