#!/usr/bin/env bash
# Prints what bash offers for the last word, a line each.
# usage: complete.bash WORD…
# shellcheck source=data/completion/emberscope.bash
source "$(dirname "$0")/../../data/completion/emberscope.bash"

# Bash splits words at "=".
COMP_WORDS=(emberscope)
for word; do
  if [[ $word == *=* ]]; then
    COMP_WORDS+=("${word%%=*}" "=")
    [[ $word == *= ]] || COMP_WORDS+=("${word#*=}")
  else
    COMP_WORDS+=("$word")
  fi
done
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_emberscope
printf '%s\n' "${COMPREPLY[@]}"
