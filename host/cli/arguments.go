package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/manifest"
)

// completionFlag is what the shell's completion script adds to a command line.
const completionFlag = "--generate-bash-completion"

// flagsFirst moves a command's flags before its other arguments, since the
// library stops reading flags at the first file name.
func flagsFirst(command *cli.Command, args []string) ([]string, error) {
	if len(args) > 0 {
		if sub := command.Command(args[0]); sub != nil {
			rest, err := flagsFirst(sub, args[1:])
			return append(args[:1:1], rest...), err
		}
	}
	if command.Action == nil || command.Name == "" || slices.Contains(args, completionFlag) {
		return args, nil
	}
	takesValue := map[string]bool{"help": false, "h": false}
	var known []string
	for _, flag := range command.Flags {
		known = append(known, flag.Names()[0])
		for _, name := range flag.Names() {
			takesValue[name] = flag.(cli.DocGenerationFlag).TakesValue()
		}
	}
	var flags, others []string
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		needsValue, isFlag := takesValue[name]
		switch {
		case arg == "--":
			others, i = append(others, args[i+1:]...), len(args)
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			others = append(others, arg)
		case !isFlag && takesValue[arg[1:2]] && strings.Trim(arg[2:], "0123456789") == "":
			flags = append(flags, arg[:2], arg[2:])
		case !isFlag:
			return nil, network.Refuse("%s has no flag %s; %s", command.Name, arg, manifest.Suggest(name, known))
		case needsValue && !hasValue && i+1 == len(args):
			return nil, network.Refuse("%s needs a value", arg)
		case needsValue && !hasValue:
			flags, i = append(flags, arg, args[i+1]), i+1
		default:
			flags = append(flags, arg)
		}
	}
	return slices.Concat(flags, []string{"--"}, others), nil
}
