#compdef emberscope
# Completion for emberscope. It asks the program, so it knows the options of whichever is installed.

local program=${(Q)words[1]/#\~/$HOME} line option value help action
local -a commands command specs match mbegin mend

# An option with a fixed set of values names them when it is given a wrong one.
_emberscope_values() {
  local option=$argv[-1] expl
  local answer=$(LC_ALL=C $program $command "$option=?" --help 2>&1 </dev/null)
  [[ $answer =~ $'one of: ([^\n]*)\\.' ]] || { _message value; return 1 }
  _wanted values expl value compadd -- ${(s:, :)match[1]}
}

for line in ${(f)"$(LC_ALL=C $program --help 2>/dev/null)"}; do
  [[ $line =~ '^  ([a-z]+)  +(.*)' ]] && commands+=("$match[1]:$match[2]")
done

if (( CURRENT > 2 && ${commands[(I)${(b)words[2]}:*]} )); then
  command=($words[2])
  shift words
  (( CURRENT-- ))
elif (( CURRENT == 2 )); then
  specs=('--version[Show the version]')
  [[ $PREFIX == -* ]] || _describe command commands
fi

for line in ${(f)"$(LC_ALL=C $program $command --help-all 2>/dev/null)"}; do
  [[ $line =~ '^  ((-.), )?(--[a-z-]+)(=([^ ]+))? +(.*)' ]] || continue
  option=$match[3] value=${match[5]//:/\\:} help="[${match[6]//\]/\\]}]"
  action="{_emberscope_values $option}"
  [[ $value == FILE ]] && action=_files
  specs+=("*$option${value:+=}$help${value:+:$value:$action}")
  [[ -n $match[2] ]] && specs+=("$match[2]$help${value:+:$value:$action}")
done

_arguments -S $specs '*:file:_files'
