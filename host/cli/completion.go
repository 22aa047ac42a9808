package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/framework/network"
)

// bashCompletion asks the program for commands and flags, and leaves the rest to
// the shell's file names. It passes on no typed word but the commands, so nothing can run.
const bashCompletion = `_coterie() {
  local word=${COMP_WORDS[COMP_CWORD]} asked=() choice
  (( COMP_CWORD > 1 )) && asked=("${COMP_WORDS[1]}")
  [[ $COMP_CWORD -gt 2 && ${COMP_WORDS[1]} == plugin ]] && asked+=("${COMP_WORDS[2]}")
  [[ $word == -* ]] && asked+=(-)
  COMPREPLY=()
  while IFS= read -r choice; do
    [[ $choice == "$word"* ]] && COMPREPLY+=("$choice")
  done < <(SHELL=bash coterie "${asked[@]}" ` + completionFlag + ` 2>/dev/null)
  return 0
}
complete -o default -F _coterie coterie
`

func (a *app) completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", Usage: "print the completion script for bash, zsh or fish", ArgsUsage: "SHELL",
		Description: "In bash or zsh: source <(coterie completion bash). In fish: coterie completion fish | source",
		Action: func(c *cli.Context) error {
			shell, err := onlyArgument(c)
			script := bashCompletion
			switch {
			case err != nil:
			case shell == "zsh":
				script = "autoload -U +X compinit bashcompinit && compinit && bashcompinit\n" + script
			case shell == "fish":
				script, err = c.App.ToFishCompletion()
			case shell != "bash":
				err = network.Refuse("no completion for %q; the choices are bash, zsh and fish", shell)
			}
			if err == nil {
				_, err = fmt.Fprint(a.stdout, script)
			}
			return err
		},
	}
}
