# Completion for bash, and for zsh after bashcompinit. The choices come from the program, so they stay up to date.
_mipfold() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices
  if ((COMP_CWORD == 1)); then
    choices=$("$1" --help | sed -n '/^Subcommands/,/^$/s/^  \([a-z]\+\).*/\1/p')' --help --version'
  elif [[ $before == -s || $before == --strategy ]]; then
    choices=$("$1" list | grep -oE '^  ((frag|compute|cl|gl|cpu)\.[a-z]+|auto)')
  elif [[ $before == --format ]]; then
    choices=$("$1" list | sed '1,/^Formats/d')
  elif [[ $before == --late ]]; then
    choices=$(seq 0 7)
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -E '^  -' | cut -c-30 | grep -oE -- '--[a-z-]+')
  elif [[ $before == --* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE -- "$before [a-z0-9-]+(\|[a-z0-9-]+)+" | cut -d ' ' -f 2 | tr '|' ' ')
  fi
  mapfile -t COMPREPLY < <(compgen -W "${choices:-}" -- "$word")
}
complete -o default -F _mipfold mipfold
