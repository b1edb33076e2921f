# shellcheck shell=bash
# Completion for emberscope. It asks the program, so it knows the options of whichever is installed.

# usage: _emberscope_ask ARGUMENT…
_emberscope_ask() {
  LC_ALL=C "${COMP_WORDS[0]/#\~/$HOME}" "$@" 2>&1 </dev/null
}

_emberscope() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local commands command=() options words
  commands=$(_emberscope_ask --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
  if ((COMP_CWORD > 1)) && [[ $'\n'$commands$'\n' == *$'\n'${COMP_WORDS[1]}$'\n'* ]]; then
    command=("${COMP_WORDS[1]}")
  fi
  # A line each, such as "--to=FORMAT" or "--json".
  options=$(_emberscope_ask "${command[@]}" --help-all | sed -nE 's/^  (-., )?(--[^ ]+).*/\2/p')

  # Bash makes three words of "--to=svg".
  if [[ $word == = ]]; then
    word=
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  COMPREPLY=()
  if [[ $previous == --* && $options == *"$previous="* ]]; then
    [[ $options != *"$previous=FILE"* ]] || return 0
    # An option with a fixed set of values names them when it is given a wrong one.
    words=$(_emberscope_ask "${command[@]}" "$previous=?" --help | sed -n 's/.*one of: \(.*\)\.$/\1/p')
    words=${words//,/}
    compopt +o default 2>/dev/null
  elif [[ $word == -* ]]; then
    words=$(cut -d= -f1 <<<"$options")
    ((COMP_CWORD > 1)) || words+=' --version'
  elif ((COMP_CWORD == 1)); then
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -f -- "$word")
    words=$commands
  else
    return 0
  fi
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _emberscope emberscope
