# shellcheck shell=bash
# Completion of podfit for bash. The program itself says what may come next.

_podfit() {
  local line=${COMP_LINE:0:COMP_POINT} words answer candidate
  # COMP_WORDS is split at = and :, which flags and contexts hold. The mark keeps an empty last word.
  # shellcheck disable=SC2162
  read -a words <<<"${line//[\"\']/}."
  words[-1]=${words[-1]%.}
  mapfile -t answer < <("${1/#\~\//$HOME/}" __complete "${words[@]:1}" 2>/dev/null)
  COMPREPLY=()
  ((${#answer[@]} > 0)) || return 0
  case ${answer[-1]} in
    :0) compopt -o default ;;
    :16) compopt -o dirnames ;;
  esac

  # bash replaces only $2, which is what follows the last of those characters.
  local typed=${words[-1]} flag=
  [[ $typed != -*=* ]] || flag=${typed%%=*}=
  local kept=${typed%"${2//\\/}"}
  for candidate in "${answer[@]:0:${#answer[@]}-1}"; do
    candidate=$flag${candidate%%$'\t'*}
    candidate=${candidate#"$kept"}
    [[ $candidate != *[^[:alnum:]_,./:@-]* ]] || printf -v candidate %q "$candidate"
    COMPREPLY+=("$candidate")
  done
}

complete -F _podfit podfit
