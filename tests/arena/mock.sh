#!/bin/sh
# A UGI engine for 5x5 Gomoku that plays the first free point.
# Usage: mock.sh [FAULT [FILE]]. The fault strikes at its second move of a game; with a FILE, only
# while that does not exist. Faults that leave processes behind write their ids to the FILE.
fault=${1-} file=${2-}

strike() {
    [ -n "$file" ] && { [ -e "$file" ] && return; echo $$ >"$file"; }
    case $fault in
        crash) echo "out of luck" >&2; exit 3 ;;
        orphan) sleep 600 & exit 3 ;;
        mute) exec sleep 600 >&- ;;
        hang) trap '' HUP INT TERM; sleep 600 & echo $! >>"${file:-/dev/null}"; wait ;;
        slow) sleep 1 ;;
        taken) echo "bestmove a1" ;;
        nonsense) printf 'bestmove \377\033[2J\n' ;;
        flood) yes "info string $(printf '%0200d' 0)" ;;
        flood-stderr) yes "$(printf '%0200d' 0)" >&2 ;;
        endless-line) tr '\0' x </dev/zero ;;
    esac
}

[ "$fault" = stillborn ] && { printf 'no weights file\ngiving up\n' >&2; exit 1; }
games=0
while read -r command words; do
    case $command in
        ugi) printf '\357\273\277id name mock\r\nugiok\r\n' ;;
        isready) echo readyok ;;
        uginewgame)
            moves=0 games=$((games + 1))
            [ "$fault" = one-game ] && [ "$games" = 2 ] && exit ;;
        position) played=" $words " ;;
        go)
            moves=$((moves + 1))
            [ "$fault" = dawdle ] && sleep 0.01
            [ "$moves" = 2 ] && strike
            for point in a1 b1 c1 d1 e1 a2 b2 c2 d2 e2 a3 b3 c3 d3 e3 a4 b4 c4 d4 e4 a5 b5 c5 d5 e5; do
                case $played in *" $point "*) ;; *) break ;; esac
            done
            printf 'info depth 1 score cp %s\nbestmove %s\n' "$moves" "$point" ;;
        quit) exit ;;
    esac
done
