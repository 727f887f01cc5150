"""Talks to a Tristone process through pipes, for the scripts beside this file."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

DEFAULT_BINARY = "target/release/tristone"


@dataclass
class Verdict:
    """What a search ended with."""

    move: str
    mate: int | None
    """The plies to a proven win, or to a loss if negative."""
    is_proven: bool
    milliseconds: int


def word_after(key: str, line: str) -> str | None:
    words = line.split()
    return words[words.index(key) + 1] if key in words[:-1] else None


class Engine:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.process = process

    def send(self, command: str) -> None:
        print(command, file=self.process.stdin, flush=True)

    def ask(self, command: str, last: str = "status ") -> list[str]:
        """Sends a command, and returns its reply up to the line that starts with `last`."""
        self.send(command)
        reply = []
        for line in self.process.stdout or []:
            if line.startswith("error "):
                raise SystemExit(f"{command}: {line.strip()}")
            reply.append(line.rstrip())
            if line.startswith(last):
                return reply
        raise SystemExit(f"the engine ended during {command}")

    def status_after(self, command: str) -> dict[str, str]:
        words = self.ask(command)[-1].split()
        return dict(zip(words[1::2], words[2::2], strict=True))

    def set_up(self, game: str, fen: str | None, moves: list[str]) -> dict[str, str]:
        """Starts afresh from a position, and returns its status."""
        self.ask(f"newgame {game}")
        start = f"fen {fen}" if fen else "startpos"
        self.send(" ".join(["position", start, *(["moves", *moves] if moves else [])]))
        return self.status_after("status")

    def search(self, limits: str) -> Verdict:
        reply = self.ask(f"go {limits}", "bestmove ")
        info = next(line for line in reversed(reply) if " score " in line)
        mate = word_after("mate", info)
        return Verdict(
            move=reply[-1].split()[1],
            mate=None if mate is None else int(mate),
            is_proven=mate is not None or " exact " in info or " proven " in info,
            milliseconds=int(word_after("time", info) or 0),
        )


@contextmanager
def running(*command: str, env: dict[str, str] | None = None) -> Iterator[Engine]:
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8", env=env)
    except OSError as error:
        raise SystemExit(f"cannot run {command[0]}: {error.strerror}. Build it first.") from None
    with process:
        yield Engine(process)
