#!/usr/bin/env -S zsh -f
# Types the words and Tab at a real zsh prompt, and prints what is offered, a line each.
# usage: complete.zsh WORD…
zmodload zsh/zpty || exit
mkdir -p functions
cp ${0:A:h}/../../data/completion/emberscope.zsh functions/_emberscope

cat >setup.zsh <<'END'
fpath=($PWD/functions $fpath)
autoload -U compinit && compinit -u
zstyle ':completion:*' verbose no
# Past a hundred offers, zsh would wait for leave to list them.
unsetopt auto_list
compadd() {
  local -a offers
  if [[ ${@[1,(i)(-|--)]} != *-[OAD]\ * ]]; then
    builtin compadd -O offers "$@"
    print -rl -- $offers >>offers
  fi
  builtin compadd "$@"
}
comppostfuncs=(exit)
END

: >offers
zpty shell "HOME=${(q)PWD} TERM=dumb zsh -fi"
zpty -w shell 'source ./setup.zsh; setopt zle'
zpty -w -n shell "emberscope $*"$'\t'
zpty -r shell >/dev/null
grep . offers
