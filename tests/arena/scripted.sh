#!/bin/sh
# An engine of any protocol that follows a script. Each argument is PATTERN=>REPLY, and the first
# pattern that matches a line answers it. A pattern that starts with 1: answers only once.
spent=
while read -r line; do
    case $line in quit | END) exit ;; esac
    index=0
    for rule; do
        index=$((index + 1)) pattern=${rule%%=>*}
        case "$spent " in *" $index "*) continue ;; esac
        # shellcheck disable=SC2254 # The pattern is meant as one.
        case $line in
            ${pattern#1:})
                case $pattern in 1:*) spent="$spent $index" ;; esac
                printf '%b\n' "${rule#*=>}"
                break ;;
        esac
    done
done
